"""Which words of a source a translation's words render."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from foreword_models.engines.engine import Engine
from foreword_models.engines.translator import TranslatorEngine
from foreword_models.words import LETTER

Span = tuple[int, int]
Matrix = NDArray[np.float32]

_UNIT = re.compile(rf"{LETTER}+(?:['\u2019](?={LETTER}))?|\S")
LINKED = 0.2


@dataclass(frozen=True)
class Alignment:
    """Its units are punctuation marks and words, parted at hyphens and after apostrophes."""

    source: list[Span]
    target: list[Span]
    strengths: Matrix
    """From 0 to 1, with a row for each unit of the target and a column for each of the source."""

    def links(self) -> list[tuple[Span, Span]]:
        """Pairs of a source unit and a target unit, in the target's order."""
        found = np.argwhere(self.strengths >= LINKED).tolist()
        return [(self.source[column], self.target[row]) for row, column in found]

    def target_of(self, start: int, end: int) -> Span | None:
        """The stretch of the target that renders this stretch of the source."""
        found = [target for source, target in self.links() if source[0] < end and start < source[1]]
        return (found[0][0], found[-1][1]) if found else None


def units(text: str) -> list[Span]:
    return [found.span() for found in _UNIT.finditer(text)]


def align(engine: Engine | None, prompt: str, source: str, target: str) -> Alignment:
    """Both texts are plain, and the target may be unfinished.

    It calls a model that aligns, once, so run it on a worker. Otherwise it goes by spelling and
    position.
    """
    columns, rows = units(source), units(target)
    if not (columns and rows):
        return Alignment(columns, rows, np.zeros((len(rows), len(columns)), np.float32))
    if isinstance(engine, TranslatorEngine) and engine.card.aligns:
        path = engine.vocabulary.encode(target)
        tokens, attention = engine.attention(prompt + source, path)
        shifted = [(start + len(prompt), end + len(prompt)) for start, end in columns]
        by_source = attention @ _membership(tokens, prompt + source, shifted)
        weights = _membership(engine.vocabulary.names(path), target, rows).T @ by_source
    else:
        words = ([text[a:b].lower() for a, b in units(text)] for text in (target, source))
        likeness = cdist(*words, scorer=Indel.normalized_similarity)
        apart = np.subtract.outer(np.arange(len(rows)), np.arange(len(columns)))
        weights = np.exp(6 * likeness**2 - np.abs(apart) / 2)
    weights = weights / (weights.sum(1, keepdims=True) + 1e-9)
    return Alignment(columns, rows, weights**2 / (weights.sum(0) + 1e-9))


def _membership(tokens: list[str], text: str, spans: list[Span]) -> Matrix:
    """A row for each token, which is shared out among the spans that it overlaps."""
    token_at = np.repeat(np.arange(len(tokens)), [len(token) for token in tokens])
    span_at = np.full(len(text), len(spans))
    for place, (start, end) in enumerate(spans):
        span_at[start:end] = place
    shares = np.zeros((len(tokens), len(spans) + 1), np.float32)
    # Tokenizers normalise, so the tokens need not spell the text exactly.
    for block in Indel.opcodes("".join(tokens).replace("\u2581", " "), text):
        if block.tag == "equal":
            owners = token_at[block.src_start : block.src_end]
            shares[owners, span_at[block.dest_start : block.dest_end]] = 1
    shares = shares[:, :-1]
    shares /= np.maximum(shares.sum(1, keepdims=True), 1)
    return shares
