"""Rare terms of a glossary, put in the place of other terms in confirmed segments.

Only the term itself is taught. The article before it is merely read and the rest of the sentence is
left off, so a wrong gender is never learned.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from foreword_models.matching.terms import Glossary, GlossaryEntry, term_key
from foreword_models.prediction.steering.spot import plain
from foreword_studies.training.example import Example
from foreword_studies.training.gathering.judge import Judge
from foreword_studies.training.gathering.material import Material, Term

RARE = 2
"""A term is rare if fewer confirmed segments have it."""
MOST_TERMS = 200
MOST_TEXTS = 10_000
"""Searched for terms. In a sample of a large memory some more terms seem rare, which is no harm."""
TRIED, KEPT = 4, 2
"""Segments, for each term."""
LONGEST_HOST = 200
SOUND = 0.8
"""The least weight of a segment that takes a term."""
WEIGHT = 0.5
_JOINS = re.compile(r"[\w-]")


class Slot(NamedTuple):
    host: Example
    source: tuple[int, int]
    start: int
    term: Term


def augment(
    material: Material, texts: list[Example], judge: Judge | None
) -> Iterator[tuple[Example, list[Term]]]:
    """Each with the terms that it draws on. Those that the jobs' sources have come first."""
    order = material.order
    terms = {term_key(t.source): replace(t, target=plain(t.target)) for t in material.terms}
    entries = (GlossaryEntry(term.source, (key,)) for key, term in terms.items())
    glossary = Glossary(entries, order.source_lang, order.target_lang)
    find = cache(glossary.find)
    used, slots = Counter[str](), defaultdict(list)
    for text in texts[:: len(texts) // MOST_TEXTS + 1] if terms else ():
        for hit, _ in find(text.source):
            term = terms[hit.targets[0]]
            start = _find_whole(term.target, text.chosen)
            used[hit.targets[0]] += start is not None
            is_exact = text.source[hit.start : hit.end] == term.source
            if start and is_exact and text.weight >= SOUND and len(text.source) <= LONGEST_HOST:
                slots[_shape(term)].append(Slot(text, (hit.start, hit.end), start, term))
    if not slots:
        return
    sources = (row.source for paper in material.documents for row in paper.segments)
    due = Counter(hit.targets[0] for source in sources for hit, _ in find(source))
    rare = [k for k, t in terms.items() if used[k] < RARE and t.source != t.target]
    rare = sorted((k for k in rare if _shape(terms[k]) in slots), key=lambda k: (-due[k], k))
    for key in rare[:MOST_TERMS]:
        term, fitting = terms[key], slots[_shape(terms[key])]
        tried = [s for s in Random(key).sample(fitting, min(TRIED, len(fitting))) if s.term != term]
        made = [(_filled(slot, term), [term, slot.term]) for slot in tried]
        if judge:
            made.sort(key=lambda it: -_fit(it[0], judge))
        yield from made[:KEPT]


def _find_whole(term: str, text: str) -> int | None:
    """With no pattern for each term, since compiling thousands would be most of the work."""
    start = -1
    while (start := text.find(term, start + 1)) >= 0:
        if not _JOINS.search(text[start - 1 : start] + text[start + len(term) :][:1]):
            return start
    return None


def _fit(example: Example, judge: Judge) -> float:
    """Of the term with the word before it, since the model knows which article it would take."""
    lead, space, article = example.before.rpartition(" ")
    return judge.likelihood(example.source, lead, space + article + example.chosen)


def _shape(term: Term) -> tuple[bool, ...]:
    """What articles go by, as far as spelling shows it: a first vowel, a capital, a plural."""
    first = [unicodedata.normalize("NFD", side)[:1] for side in (term.source, term.target)]
    vowels = (letter.lower() in "aeiou" for letter in first)
    return *vowels, first[0].isupper(), re.search(r"[^sui]s$", term.source) is not None


def _filled(slot: Slot, term: Term) -> Example:
    host, (start, end) = slot.host, slot.source
    before = host.chosen[: slot.start].rstrip(" ")
    return replace(
        host,
        kind="augmented",
        source=host.source[:start] + term.source + host.source[end:],
        before=before,
        chosen=host.chosen[len(before) : slot.start] + term.target,
        ends=False,
        weight=host.weight * WEIGHT,
    )
