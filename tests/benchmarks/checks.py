"""How often the checks and the speller warn of published translations, and of planted faults."""

import random
import re
import time
from collections import Counter
from pathlib import Path

import click

from foreword.formats.content import Languages
from foreword.formats.term_tables import read_csv
from foreword.quality.checks import check
from foreword.quality.spelling import speller_for
from foreword_models.matching.terms import Glossary, GlossaryEntry
from foreword_models.tags import TAG, tag_character, tag_kind, tag_number, without_tags
from foreword_models.words import WORD
from tests.benchmarks.peers import TUNING
from tests.benchmarks.references import FOLDER, lines, references, tagged
from tests.benchmarks.texts import half

NUMBER = re.compile(r"(?<![\w.,:-])[0-9]+(?:[.,][0-9]+)*")


def findings(reference, target=None, glossary=None):
    source, own, tags, language = reference
    terms = [term for term, _ in glossary.find(source)] if glossary else ()
    uses = glossary and glossary.uses
    return check(source, own if target is None else target, tags, terms, uses, "en", language)


def planted(reference, chance):
    """Each fault that the segment has room for, with its name."""
    source, target = reference[:2]
    digits = {re.sub(r"\D", "", number) for number in NUMBER.findall(source)}
    if shared := [n for n in NUMBER.finditer(target) if re.sub(r"\D", "", n[0]) in digits]:
        number = chance.choice(shared)
        at = chance.choice([at for at in range(*number.span()) if target[at].isdigit()])
        other = chance.choice([digit for digit in "123456789" if digit != target[at]])
        yield "a digit changed", target[:at] + other + target[at + 1 :]
        yield "a number dropped", target[: number.start()] + target[number.end() :]
    if tags := TAG.findall(target):
        tag = chance.choice(tags)
        kind = "placeholder" if tag_kind(tag) == "placeholder" else "tag"
        yield f"a {kind} dropped", target.replace(tag, "")
    if opening := next((tag for tag in tags if tag_kind(tag) == "open"), None):
        closing = tag_character("close", tag_number(opening))
        yield "a tag repeated", target + closing
        yield "a pair reversed", target.translate({ord(opening): closing, ord(closing): opening})
    if source != target:
        yield "the source left as it is", source
    yield "emptied", " "


@click.command()
@TUNING
@click.option("--show", is_flag=True, help="Print each warning about a published translation.")
def checks(tuning, show):
    """Warnings about published translations, and planted faults that are found."""
    chance, tried, found = random.Random(0), Counter(), Counter()
    for name, segments in references(tuning):
        began = time.process_time()
        results = [findings(segment) for segment in segments]
        each = (time.process_time() - began) / len(segments) * 1000
        print(f"{name}: {sum(map(bool, results))} of {len(segments)} warned of, {each:.2f} ms each")
        for segment, result in zip(segments, results, strict=True):
            if result and show:
                print(f"  {result}\n    {segment.source}\n    {segment.target}")
            for fault, target in () if result else planted(segment, chance):
                tried[fault] += 1
                found[fault] += bool(findings(segment, target))
    for fault, count in tried.items():
        print(f"{fault}: {found[fault]} of {count} found ({found[fault] / count:.1%})")
    _terms(tuning, show)
    _spelling(tuning, chance, show)


def _terms(tuning, show):
    """Each tagged segment's own terms are its glossary. The medical one was made separately."""
    for language in ("de", "fr"):
        pairs = zip(
            lines("tagged/dev-glossary.en"), lines(f"tagged/dev-glossary.{language}"), strict=True
        )
        segments = half([tagged(*pair, language) for pair in pairs], tuning)
        warned = found = 0
        for segment in segments:
            terms = [
                [
                    re.search(f"{tag}(.*?){tag_character('close', tag_number(tag))}", text)[1]
                    for text in segment[:2]
                ]
                for tag in segment.tags
                if tag_kind(tag) == "open"
            ]
            entries = [GlossaryEntry(source, (without_tags(target),)) for source, target in terms]
            glossary = Glossary(entries, "en", language)
            warned += bool(findings(segment, None, glossary))
            found += bool(findings(segment, segment.target.replace(terms[0][1], "xyz"), glossary))
        print(
            f"terms {language}: {warned} of {len(segments)} warned of; one replaced: {found} found"
        )
    sides = {}
    for variant in read_csv((FOLDER / "terms/g_en_fr-FR.csv").read_bytes(), Languages("en", "fr")):
        sides.setdefault(variant.entry, {})[variant.lang[:2]] = variant.text
    glossary = Glossary([GlossaryEntry(e["en"], (e["fr"],)) for e in sides.values()], "en", "fr")
    segments = [s for s in dict(references(tuning))["medical fr"] if glossary.find(s.source)]
    warned = [(s, f) for s in segments for f in findings(s, None, glossary) if f.code == "terms"]
    total = sum(len({term[2:] for term, _ in glossary.find(s.source)}) for s in segments)
    print(f"medical fr with its glossary: {len(warned)} of {total} terms warned of")
    for segment, finding in warned if show else ():
        print(f"  {finding.message}\n    {segment.target}")


def _spelling(tuning, chance, show):
    for name, segments in references(tuning):
        if not (speller := speller_for(segments[0].language, Path("dictionaries"))):
            continue
        marked, words, tried, found = [], 0, 0, 0
        for source, target, *_ in segments:
            known = set(WORD.findall(source))
            spans = speller.misspelt(target, known)
            marked += [target[start:end] for start, end in spans]
            words += len(WORD.findall(target))
            if not spans and (long := list(re.finditer(r"\b\w[a-zäöüéè]{4,}\b", target))):
                word = chance.choice(long)
                at = chance.randrange(word.start() + 1, word.end() - 1)
                a, b = target[at : at + 2]
                slip = chance.choice([b, a + a + b, "x" + b, b + a if a != b else b])
                tried += 1
                found += bool(speller.misspelt(target[:at] + slip + target[at + 2 :], known))
        print(
            f"spelling {name}: {len(marked)} of {words} words marked ({len(marked) / words:.2%}); "
            f"{found} of {tried} typing slips found ({found / tried:.1%})"
        )
        if show:
            print(" ", *dict.fromkeys(marked))
