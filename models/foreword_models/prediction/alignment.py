"""Which words of a source a translation's words render.

The constants were chosen with `python run.py benchmark alignment --tuning`.
"""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from foreword_models.engines.engine import Engine
from foreword_models.engines.translator import TranslatorEngine
from foreword_models.words import LETTER, Span

Matrix = NDArray[np.float32]

LINKED = 0.1
SHARPNESS = 1.5
UNALIGNED = 0.1
"""The weight of rendering no word at all."""
COGNATES = 0.6
"""Words at least this alike in spelling draw each other."""

_UNIT = re.compile(rf"{LETTER}+(?:['\u2019](?={LETTER}))?|\S")
_FULL_STOPS = tuple(".!?\u3002\u061f\u0964\uff01\uff1f")


@dataclass(frozen=True)
class Alignment:
    """Its units are punctuation marks and words, parted at hyphens and after apostrophes."""

    source: list[Span]
    target: list[Span]
    strengths: Matrix
    """From 0 to 1, with a row for each unit of the target and a column for each of the source."""
    finished: bool = False
    """The target looks like the whole translation."""

    def links(self) -> list[tuple[Span, Span]]:
        """Pairs of a source unit and a target unit, in the target's order."""
        found = np.argwhere(self.strengths >= LINKED).tolist()
        return [(self.source[column], self.target[row]) for row, column in found]

    def target_of(self, start: int, end: int) -> Span | None:
        """The stretch of the target that renders this stretch of the source."""
        found = [target for source, target in self.links() if source[0] < end and start < source[1]]
        return (found[0][0], found[-1][1]) if found else None

    def source_of(self, start: int, end: int) -> Span | None:
        """The one unit of the source that this stretch of the target renders most, if any."""
        rows = [first < end and start < last for first, last in self.target]
        # An article is linked as firmly as its noun, and says less.
        lengths = np.minimum([last - first for first, last in self.source], 5)
        links = self.strengths[rows].max(0, initial=0)
        best = np.where(links >= LINKED, links * lengths, 0)
        return self.source[int(best.argmax())] if best.any() else None


def units(text: str) -> list[Span]:
    return [found.span() for found in _UNIT.finditer(text)]


def align(engine: Engine | None, prompt: str, source: str, target: str) -> Alignment:
    """Both texts are plain, and the target may be unfinished.

    It calls a model that aligns, once, so run it on a worker. Otherwise it goes by spelling and
    position.
    """
    columns, rows = units(source), units(target)
    if not (columns and rows):
        empty = np.zeros((len(rows), len(columns)), np.float32)
        return Alignment(columns, rows, empty, finished=not columns)
    source_words = [source[start:end].lower() for start, end in columns]
    target_words = [target[start:end].lower() for start, end in rows]
    likeness = cdist(
        target_words, source_words, scorer=Indel.normalized_similarity, score_cutoff=COGNATES
    )
    if isinstance(engine, TranslatorEngine) and engine.card.aligns:
        path = engine.vocabulary.encode(target)
        tokens, attention, finished = engine.attention(prompt + source, path)
        shifted = [(start + len(prompt), end + len(prompt)) for start, end in columns]
        by_source = attention @ _membership(tokens, prompt + source, shifted)
        pieces = _membership(engine.vocabulary.names(path), target, rows)
        means = (pieces / np.maximum(pieces.sum(0), 1e-9)).T @ by_source
        weights = means**SHARPNESS * (1 + 2 * likeness)
    else:
        finished = _looks_finished(source_words, target_words)
        apart = _distances(source_words, target_words, finished)
        weights = 0.2 * np.exp(-2 * apart) + likeness**2 * np.exp(-apart / 4)
    return Alignment(columns, rows, strengths(weights), finished)


def strengths(weights: Matrix) -> Matrix:
    """Links, from how much each unit of a target draws each of the source."""
    return _mutual(weights * (1 + _support(_mutual(weights))))


def _mutual(weights: Matrix) -> Matrix:
    """A link is strong if it is a large share both of its row and of its column."""
    shares = weights / (weights.sum(1, keepdims=True) + UNALIGNED)
    return np.asarray(shares**2 / (shares.sum(0) + 1e-9), np.float32)


def _support(strengths: Matrix) -> Matrix:
    """Neighbours tend to stay neighbours, and more often in the same order."""
    around = np.pad(strengths, 1)
    support: Matrix = around[:-2, :-2] + around[2:, 2:]
    support += (around[:-2, 2:] + around[2:, :-2]) / 2
    return support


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


def _looks_finished(source: list[str], target: list[str]) -> bool:
    if source[-1] in _FULL_STOPS:
        return target[-1] in _FULL_STOPS and 2 * len(target) >= len(source)
    return len(target) >= len(source)


def _distances(source: list[str], target: list[str], finished: bool) -> Matrix:
    """How far each pair lies off a line that runs through the words which the texts share."""
    points = {-1: -1}
    # Short words are shared by chance, unless the texts are largely the same.
    alike = Indel.normalized_similarity(source, target) > 0.5
    for block in Indel.opcodes(target, source[: 2 * len(target) + 4]):
        for step in range(block.src_end - block.src_start if block.tag == "equal" else 0):
            word = target[block.src_start + step]
            if alike or len(word) > 3 or not word.isalpha():
                points[block.src_start + step] = block.dest_start + step
    last = max(points)
    reach = points[last] + len(target) - last
    points[len(target)] = len(source) if finished else min(reach, len(source))
    expected = np.interp(np.arange(len(target)), list(points), list(points.values()))
    return np.abs(np.subtract.outer(expected, np.arange(len(source))), dtype=np.float32)
