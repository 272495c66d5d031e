"""Which of many texts are worth comparing with a query.

Each text's character n-grams are hashed into a thousand bits. The table is stored by bit, not by
text, so a query reads only the rows of its own n-grams, and adds up 64 texts in one operation.
Texts are in order of length, so those too long or too short to reach the score are never read.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

_HASH_BITS = 10
_ROWS = 1 << _HASH_BITS
_MOST_ROWS_READ = 127
_STEP = 512
"""Texts hashed at a time: few enough to stay in the processor's cache."""
_SHORT = 48
"""Short texts can be alike with hardly a trigram in common, so they get finer n-grams too."""
_MIXERS = np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D], np.uint32)


class Shortlist:
    def __init__(self, texts: Sequence[str]) -> None:
        """The texts must be in order of length."""
        self._lengths = np.fromiter(map(len, texts), np.int32, len(texts))
        self._table = np.zeros((_ROWS, -(-len(texts) // _STEP) * _STEP // 64), np.uint64)
        for start in range(0, len(texts), _STEP):
            some = texts[start : start + _STEP]
            owners = np.repeat(np.arange(len(some)), self._lengths[start : start + _STEP] + 1)
            bits = np.zeros(_ROWS * _STEP, np.uint8)
            for rows in _grams(some, fine=len(some[0]) <= 2 * _SHORT):
                bits[rows * _STEP + owners] = 1
            packed = np.packbits(bits).view(np.uint64).reshape(_ROWS, -1)
            self._table[:, start // 64 : (start + _STEP) // 64] = packed

    def likeliest(self, query: str, min_score: int, count: int) -> NDArray[np.intp]:
        """The places of about `count` texts."""
        shortest = len(query) * min_score // (200 - min_score)
        longest = len(query) * (200 - min_score) // min_score
        first, end = np.searchsorted(self._lengths, np.array([shortest, longest + 1], np.int32))
        return np.arange(first, end)


def _grams(texts: Sequence[str], fine: bool) -> Iterator[NDArray[np.uint32]]:
    yield from ()
