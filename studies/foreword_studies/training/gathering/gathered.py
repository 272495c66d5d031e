"""What is asked for, and what comes back."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from foreword_models.learning.pieces import sentences
from foreword_models.words import WORD
from foreword_studies.training.example import Example, Kind, place_of

TELLING_WORDS = 6
"""A sentence of so many words is not repeated by chance."""
Way = Literal["taken", "draft", "flag", "comment", "rule"]


class Order(Struct, frozen=True):
    """Whoever orders has checked that these may be learned from."""

    documents: list[str]
    collections: list[str] = []
    source_lang: str = ""
    target_lang: str = ""
    """Both are empty for writing."""
    model_folder: str = ""
    """The untrained model's, converted. Without it, contributors are judged on less evidence."""


class Correction(Struct, frozen=True):
    """After `before`, the person wanted these words for those. Neither has spaces around it."""

    way: Way
    unwanted: str
    wanted: str
    """Empty if they named nothing better, or only deleted."""
    source_words: str
    """Those that are being rendered. Empty in writing, and where that is not clear."""
    source: str
    before: str
    person: str
    document: str
    segment: int
    weight: float


class Contributor(Struct, frozen=True):
    person: str
    examples: int
    trust: float
    """From 0 to 1. It is a factor in each of their weights."""
    weight: float
    """The mean of their examples'."""
    reasons: list[str]
    """In plain sentences, which quote nobody's text."""


class Gathered(Struct, frozen=True):
    examples: list[Example]
    corrections: list[Correction]
    contributors: list[Contributor]
    documents: list[str]
    collections: list[str]
    """With `documents`, all whose text or log is drawn on."""

    @property
    def counts(self) -> Counter[Kind]:
        return Counter(example.kind for example in self.examples)


def without(examples: list[Example], held_out: Iterable[Example]) -> list[Example]:
    """All that neither comes from these texts' segments or passages, nor repeats one."""
    marks = {mark for example in held_out for mark in _marks(example)}
    twins = {place_of(each) for each in examples if not marks.isdisjoint(_marks(each))}
    return [example for example in examples if place_of(example) not in twins]


def _marks(example: Example) -> Iterator[object]:
    """Texts that share one are the same, or share a sentence, but for case, marks and digits."""
    yield place_of(example)
    for side, text in enumerate((example.source, example.before + example.chosen)):
        if text and (not side or example.kind in ("text", "augmented")):
            yield side, _words(text) or text
        parts = map(_words, sentences(text))
        yield from ((side, words) for words in parts if len(words) >= TELLING_WORDS)


def _words(text: str) -> tuple[str, ...]:
    words = WORD.findall(text.casefold().replace("\u2019", "'"))
    return tuple(word for word in words if not word.isdigit())
