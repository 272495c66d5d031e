"""Searching many pairs of texts for a phrase."""

from collections.abc import Iterator, Sequence

import numpy as np

from foreword_models.matching.bit_table import STEP, BitTable, Numbers, code_points, combined
from foreword_models.tags import without_tags

_FIRST_RARE_CHARACTER = 0x2000
"""From here on (symbols, kana, Han, Hangul) one character says as much as three letters."""


def folded(text: str) -> str:
    """Without the differences that nobody means to search by."""
    if text.isascii():
        return text.lower()
    text = without_tags(text).casefold().replace("\u2019", "'")
    return text.replace("\u00a0", " ").replace("\u202f", " ")


class Concordance:
    """Reads only the pairs that have the bit for every run of three characters in the phrase."""

    def __init__(self, sources: Sequence[str], targets: Sequence[str]) -> None:
        self._sources, self._targets = sources, targets
        self._table = BitTable(len(sources), hash_bits=9)
        for start in range(0, len(sources), STEP):
            sides = (map(folded, side[start : start + STEP]) for side in (sources, targets))
            pairs = list(map("\n".join, zip(*sides, strict=True)))
            self._table.enter(start, _runs("".join(pairs)), list(map(len, pairs)))

    def places(self, phrase: str) -> Iterator[int]:
        """Of the pairs that hold a folded phrase, the last first."""
        whole = code_points(phrase) >= _FIRST_RARE_CHARACTER
        whole[2:] = True
        rows = np.unique(self._table.rows(_runs(phrase)[whole]))
        bits = np.bitwise_and.reduce(self._table.bits[rows])
        likely = np.unpackbits(bits.view(np.uint8), count=len(self._sources)).view(bool)
        for place in map(int, np.flatnonzero(likely)[::-1]):
            if phrase in folded(self._sources[place]) or phrase in folded(self._targets[place]):
                yield place


def _runs(text: str) -> Numbers:
    """For each character, the run that ends with it."""
    characters = code_points(f"  {text}")
    last = characters[2:]
    triples = combined(combined(characters[:-2], characters[1:-1]), last)
    return np.where(last >= _FIRST_RARE_CHARACTER, last, triples)
