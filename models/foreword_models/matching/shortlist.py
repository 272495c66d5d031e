"""Which of many texts are worth comparing with a query: those that share its pairs of characters.

Triples would miss more among short texts, which can be alike with hardly one in common.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from foreword_models.matching.bit_table import (
    STEP,
    BitTable,
    Numbers,
    code_points,
    column_sums,
    combined,
)

_MOST_ROWS_READ = 127
_SAMPLING = 16
_WEIGHT = 2000
"""Small enough to keep a likeness within 16 bits."""


class Shortlist:
    def __init__(self, texts: Sequence[str]) -> None:
        """The texts must be in order of length, so that those out of reach can be passed over."""
        self._table = BitTable(len(texts), hash_bits=10)
        self._lengths = np.zeros(len(texts), np.int32)
        self._weights = np.zeros(len(texts), np.uint16)
        for start in range(0, len(texts), STEP):
            some = texts[start : start + STEP]
            sizes = self._table.enter(start, _pairs(some), [len(text) + 1 for text in some])
            self._lengths[start : start + STEP] = list(map(len, some))
            self._weights[start : start + STEP] = _WEIGHT / np.sqrt(sizes[: len(some)])
        self._commonness = np.bitwise_count(self._table.bits).sum(1)

    def likeliest(self, query: str, min_score: int, count: int) -> NDArray[np.intp]:
        """The places of at most `count` texts: those whose bits have the highest cosine."""
        shortest = len(query) * min_score // (200 - min_score)
        longest = len(query) * (200 - min_score) // min_score
        first, end = np.searchsorted(self._lengths, np.array([shortest, longest + 1], np.int32))
        if end - first <= count:
            return np.arange(first, end)
        rows = np.unique(self._table.rows(_pairs([query])))
        rarest = rows[np.argsort(self._commonness[rows])[:_MOST_ROWS_READ]]
        shared = column_sums(self._table.bits[rarest, first // 64 : -(-end // 64)])
        likeness = shared[first % 64 :][: end - first] * self._weights[first:end]
        return np.asarray(first + _highest(likeness, count))


def _pairs(texts: Sequence[str]) -> Numbers:
    """As if a space stood at both ends of every text."""
    characters = code_points(f" {' '.join(texts)} ")
    return combined(characters[:-1], characters[1:])


def _highest(values: NDArray[np.uint16], count: int) -> NDArray[np.intp]:
    """A sample sets a bar that about twice as many pass, which saves ranking them all."""
    sample = np.sort(values[::_SAMPLING])
    places = np.flatnonzero(values >= max(1, sample[-2 * count // _SAMPLING :][0]))
    if len(places) <= count:
        return places
    return places[np.argpartition(values[places], -count)[-count:]]
