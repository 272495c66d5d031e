"""How much a translation memory and a glossary help."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

import click
from babel.messages.pofile import read_po

from foreword_models.matching.memory import TranslationMemory
from foreword_models.matching.terms import Glossary, GlossaryEntry
from foreword_models.prediction.request import Request
from foreword_models.words import WORD, inside_word
from foreword_studies.simulation.direct import decision, suggester_for
from foreword_studies.simulation.typist import plain
from tests.benchmarks.direct import Typing, run, type_out
from tests.benchmarks.peers import TUNING
from tests.benchmarks.texts import DATA, half, spread

LONGEST = 400
SENTENCE_WORDS = 6
"""A shorter source counts as a label, where the changed word is most of the work."""
_MARKED = re.compile(r'<g id="(\d+)">(.*?)</g>')


def lines(name):
    return (DATA / "translation" / name).read_text("utf-8").strip().split("\n")


def line_pairs(stem, language):
    sides = (lines(f"{stem}.{side}") for side in ("en", language))
    clean = ([plain(re.sub("</?g.*?>", "", re.sub("<x.*?>", " ", t))) for t in s] for s in sides)
    return list(zip(*clean, strict=True))


def software_pairs(language):
    with (DATA / f"translation/software/wagtail-admin.{language}.po").open("rb") as file:
        pairs = [(entry.id, entry.string) for entry in read_po(file) if isinstance(entry.id, str)]
    return [(plain(a), plain(b)) for a, b in pairs if a and b and not re.search("[%<{\n]", a)]


def near_repeats(pairs, tuning):
    """As in a job: a segment's memory is all that comes before it in the file."""
    memory, found = TranslationMemory(), []
    for place, (source, target) in enumerate(pairs):
        matches = tuple(match for _, match in memory.matches(source, 3))
        near = matches and matches[0].score < 100 and len(target) <= LONGEST
        found.append((source, target, matches) if near else None)
        memory.put(place, source, target)
    return half(list(filter(None, found)), tuning)


@click.command()
@click.option("--segments", default=40, help="From each text.")
@click.option("--scope", "scopes", multiple=True, default=["phrase", "adaptive"])
@TUNING
def memory(segments, scopes, tuning):
    """Keys on segments with a match of 70% to 99%, with that memory and without."""
    corpora = {
        ("eurlex", "fr"): line_pairs("tagged/test-eurlex", "fr"),
        ("eurlex", "de"): line_pairs("tagged/test-eurlex", "de"),
        ("recommendations", "fr"): line_pairs("tagged/dev-glossary", "fr"),
        ("recommendations", "de"): line_pairs("tagged/dev-glossary", "de"),
        ("medical", "fr"): line_pairs("medical/medical", "fr"),
        ("software", "fr"): software_pairs("fr"),
        ("software", "de"): software_pairs("de"),
        ("software", "ro"): software_pairs("ro"),
    }

    async def measure(model):
        for scope in scopes:
            keys = defaultdict(Counter)
            for (name, language), pairs in corpora.items():
                tasks = spread(near_repeats(pairs, tuning), segments)
                runs = defaultdict(Typing)
                for source, target, matches in tasks:
                    bare = Request(source, "", "", scope, target_lang=language)
                    for way, helper, request in (
                        ("model", model, bare),
                        ("both", model, replace(bare, matches=matches)),
                        ("memory", None, replace(bare, matches=matches)),
                    ):
                        earlier = runs[way].keys
                        with suggester_for(helper, language) as suggester:
                            await type_out(suggester, request, target, runs[way])
                        short = len(source.split()) < SENTENCE_WORDS
                        for group in ("all", "labels" if short else "sentences"):
                            keys[group][way] += runs[way].keys - earlier
                fewer = 1 - runs["both"].keys / runs["model"].keys
                print(f"{scope}, {name} en-{language}, {len(tasks)} segments: {fewer:.1%} fewer")
                print(*(f"  {way}: {typing}" for way, typing in runs.items()), sep="\n")
            for group, counts in keys.items():
                fewer = 1 - counts["both"] / counts["model"]
                print(f"{scope}, {group}: {fewer:.1%} fewer than {counts['model']} keys")

    run(measure)


def unmarked(line):
    """The text, and by its number the place of each marked term."""
    text, spans = "", {}
    for before, number, term in zip(
        *[iter([*_MARKED.split(plain(line)), "", ""])] * 3, strict=True
    ):
        text += before
        if term:
            spans[number] = (len(text), len(text + term))
        text += term
    return text, spans


def marked_sentences(language):
    sides = (map(unmarked, lines(f"tagged/dev-glossary.{side}")) for side in ("en", language))
    return [
        (source, target, [(source[slice(*ours[n])], *theirs[n]) for n in ours if n in theirs])
        for (source, ours), (target, theirs) in zip(*sides, strict=True)
    ]


def odd(term):
    """A word that no model would write."""
    return ("Z" if term[0].isupper() else "z") + "o" + term[::-1].lower().replace(" ", "")[:7] + "k"


def with_odd_terms(source, target, marks):
    moved = []
    for word, start, end in sorted(marks, key=lambda mark: -mark[1]):
        if target[start - 1 : start] in ("", " "):
            term = odd(target[start:end])
            target, shift = target[:start] + term + target[end:], len(term) - (end - start)
            moved = [(word, start, start + len(term))] + [
                (other, a + shift, b + shift) for other, a, b in moved
            ]
    return source, target, moved


def glossary_of(sentences, language):
    targets = defaultdict(Counter)
    for _, target, marks in sentences:
        for word, start, end in marks:
            opens = not WORD.search(target[:start]) and word[0].isupper() and language != "de"
            term = target[start:end]
            targets[word.lower()][term[0].lower() + term[1:] if opens else term] += 1
    entries = (
        GlossaryEntry(word, tuple(term for term, _ in counts.most_common()))
        for word, counts in targets.items()
    )
    return Glossary(entries, "en", language)


def wrong_pushes(seen, target, found):
    """Places where grey text begins with a term that the translator did not write there."""
    terms = {term.lower() for each in found for term in each.targets}
    places = set()
    for position, grey in seen:
        text = target[:position] + grey
        word = next((w for w in WORD.finditer(text) if w.end() > position), None)
        if word and word[0].lower() in terms and not target.startswith(word[0], word.start()):
            places.add(word.start())
    return len(places)


async def place_terms(model, language, tasks):
    """Each task is a request, its reference and the marks in that."""
    right, asked = Counter(), Counter()
    for request, target, marks in tasks:
        with suggester_for(model, language) as suggester:
            for _, start, end in marks:
                for place, before in _carets(target[:start]):
                    said = await decision(suggester, replace(request, before=before))
                    text = before + said.text
                    whole = not inside_word(text, end) or inside_word(target, end)
                    asked[place] += 1
                    right[place] += text[:end] == target[:end] and whole
    return ", ".join(f"{right[p] / asked[p]:.1%} of {asked[p]} {p}" for p in asked)


async def type_with_terms(model, language, tasks, steered):
    typing, wrong = Typing(), 0
    for request, target, _ in tasks:
        with suggester_for(model, language) as suggester:
            asking = request if steered else replace(request, terms=())
            seen = await type_out(suggester, asking, target, typing)
        wrong += wrong_pushes(seen, target, request.terms)
    words = sum(len(WORD.findall(target)) for _, target, _ in tasks)
    return f"a term at a wrong place at {wrong} of {words} words; {typing}"


@click.command()
@click.option("--glossary", type=click.Choice(["all", "own", "odd"]), default="all")
@click.option("--language", "languages", multiple=True, default=["fr", "de"])
@click.option("--sentences", default=143)
@click.option("--typed", default=12, help="Sentences that are also typed whole.")
@click.option("--alone", is_flag=True, help="Leave out the run without a glossary.")
@TUNING
def terms(glossary, languages, sentences, typed, alone, tuning):
    """How often a marked term is suggested at its place.

    The glossary is all the marked terms, which the translators did not always follow; each
    sentence's own; or those replaced by odd words, in the reference too.
    """

    async def measure(model):
        for language in languages:
            marked = marked_sentences(language)
            whole, tasks = glossary_of(marked, language), []
            for sentence in spread(half(marked, tuning), sentences):
                source, target, marks = with_odd_terms(*sentence) if glossary == "odd" else sentence
                own = glossary_of([(source, target, marks)], language)
                found = tuple(
                    term for term, _ in (whole if glossary == "all" else own).find(source)
                )
                request = Request(source, "", "", "phrase", terms=found, target_lang=language)
                tasks.append((request, target, marks))
            bare = [(replace(request, terms=()), *rest) for request, *rest in tasks]
            for steered in (True,) if alone else (False, True):
                right = await place_terms(model, language, tasks if steered else bare)
                print(f"en-{language}, {'with' if steered else 'no'} glossary: right {right}")
                if typed:
                    print(
                        " ", await type_with_terms(model, language, spread(tasks, typed), steered)
                    )

    run(measure)


def _carets(before):
    return [("at the term", before)] + [("before its space", before[:-1])] * before.endswith(" ")
