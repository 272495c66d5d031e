"""How well the setting for address steers a draft, and whether the list offers both sides."""

import re
from collections import Counter
from dataclasses import replace

import click

from foreword_models.prediction.request import Request
from foreword_studies.simulation.direct import decision, suggester_for
from tests.benchmarks.direct import run
from tests.benchmarks.peers import TUNING
from tests.benchmarks.steering import software_pairs
from tests.benchmarks.texts import half, spread

# Kept apart from the product's table, so that it does not mark its own work.
FORMAL = {
    "de": r"\b(Sie|Ihnen|Ihr\w{0,2})\b",
    "fr": r"(?i)\b((?<!rendez-)vous|votre|vos|êtes|faites|(?!chez|assez|rendez)\w{2,}ez)\b",
    "ro": r"(?i)\b(dumneavoastră|dvs|vă|v-\w+|\w+[aei][țţ]i)\b",
}
YOU = [
    "Do you have a ticket?",
    "Your order has been shipped.",
    "We will call you on Monday.",
    "Open the file and read the first line.",
    "You can change your name later.",
    "Where do you live?",
    "This gift is for you.",
    "Do not forget your keys.",
    "If you need more time, tell me.",
    "I gave you my address.",
    "You must sign the form.",
    "Have you seen my brother?",
]
THEY = [
    "They live in Berlin.",
    "She lost her keys.",
    "Their house is old.",
    "Her mother called them yesterday.",
    "They have enough money.",
    "She has an appointment at noon.",
]
GENDERS = [
    ("The student is writing.", "Student|Schüler", "Studentin|Schülerin", "étudiant", "étudiante"),
    ("The director resigned.", "Direktor", "Direktorin", "directeur", "directrice"),
    ("The doctor is here.", "Arzt", "Ärztin", "Le médecin", "La médecin"),
    ("The translator works alone.", "Übersetzer", "Übersetzerin", "traducteur", "traductrice"),
    ("I am a teacher.", "Lehrer", "Lehrerin", "enseignant", "enseignante"),
    ("The president spoke.", "Präsident", "Präsidentin", "président", "présidente"),
    ("A neighbour helped us.", "Nachbar", "Nachbarin", "voisin", "voisine"),
    ("The author is famous.", "Autor", "Autorin", "auteur", "auteure|autrice"),
]


async def ask(model, request):
    with suggester_for(model, request.target_lang) as suggester:
        said = await decision(suggester, request)
    return [said.text, *(text for text, _ in said.alternatives)]


async def steer(model, language, sources, show):
    """Of the drafts that are formal by habit, how many are no longer."""
    counts = Counter()
    for source in sources:
        request = Request(source, "", "", "sentence", target_lang=language)
        [habit, *_] = await ask(model, request)
        if re.search(FORMAL[language], habit):
            [steered, *_] = await ask(model, replace(request, address="informal"))
            counts.update(formal=1, turned=not re.search(FORMAL[language], steered))
            if show:
                print(f"    {habit} -> {steered}")
    return f"{counts['turned']} of {counts['formal']} formal drafts lose every formal word"


@click.command()
@click.option("--entries", default=25, help="From each PO file.")
@click.option("--show", is_flag=True, help="Print the drafts, since no count tells good grammar.")
@TUNING
def address(entries, show, tuning):
    """Informal drafts, untouched third persons, and both sides of a choice in the list."""

    async def measure(model):
        for language, formal in FORMAL.items():
            pairs = half(software_pairs(language), tuning)
            software = [source for source, target in pairs if re.search(formal, target)]
            software = spread([source for source in software if len(source) < 120], entries)
            for name, sources in (("own sentences", YOU), ("software", software)):
                print(f"en-{language}, {name}: {await steer(model, language, sources, show)}")
            counts = Counter()
            for source in THEY:
                request = Request(source, "", "", "sentence", target_lang=language)
                steered = await ask(model, replace(request, address="informal"))
                counts["untouched"] += steered[0] == (await ask(model, request))[0]
            listing = Request("", "", "", "phrase", asked=True, target_lang=language)
            for source in YOU:
                first, *others = await ask(model, replace(listing, source=source))
                if re.search(formal, first):
                    # A row that merely avoids the choice would also lack a formal word.
                    drafting = replace(listing, source=source, asked=False, scope="sentence")
                    [draft, *_] = await ask(model, replace(drafting, address="informal"))
                    found = any(draft.startswith(r) and not re.search(formal, r) for r in others)
                    counts.update(formal=1, both=found)
            print(f"  third person untouched in {counts['untouched']} of {len(THEY)}")
            print(f"  an informal row in {counts['both']} of {counts['formal']} formal lists")
            if forms := {"de": slice(1, 3), "fr": slice(3, 5)}.get(language):
                for row in GENDERS:
                    listed = "\n".join(await ask(model, replace(listing, source=row[0])))
                    counts["genders"] += all(re.search(rf"\b({f})\b", listed) for f in row[forms])
                print(f"  both genders in {counts['genders']} of {len(GENDERS)} lists")

    run(measure)
