"""Who gave which item which label."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from typing import NamedTuple, Self

import numpy as np

from foreword_models.aggregation.arrays import Codes, encode, run_starts
from foreword_models.aggregation.errors import AggregationError

VOTES = 2_000_000
_BITS = VOTES.bit_length()  # So a vote's three codes fit one integer, which sorts quickly.
_MASK = (1 << _BITS) - 1


class Cells(NamedTuple):
    """Each label that an item was given, once, by item and then label."""

    item: Codes
    label: Codes
    votes: Codes
    of_vote: Codes


class Votes:
    """The names are sorted, and so are the votes: by item, label and rater. A repeat counts.

    `item`, `rater` and `label` hold each vote's places in `items`, `raters` and `labels`.
    """

    def __init__(self, items: Sequence[str], raters: Sequence[str], labels: Sequence[str]) -> None:
        if len(items) > VOTES:
            raise AggregationError(f"There are {len(items):,} labels. The limit is {VOTES:,}.")
        if not len(items) == len(raters) == len(labels):
            raise ValueError("Each vote needs an item, a rater and a label.")
        self.items, item = encode(items)
        self.labels, label = encode(labels)
        self._keys, self._rater_texts = item << _BITS | label, tuple(raters)
        ordered = np.sort(self._keys)
        self.item: Codes = ordered >> _BITS
        self.label: Codes = ordered & _MASK

    @classmethod
    def of(cls, rows: Iterable[tuple[str, str, str]]) -> Self:
        """From rows of item, rater and label."""
        kept = list(rows)
        return cls(*([row[place] for row in kept] for place in range(3)))

    @classmethod
    def from_columns(
        cls, items: Sequence[str], raters: Sequence[str], labels: Sequence[str]
    ) -> Self:
        return cls(items, raters, labels)

    @property
    def raters(self) -> list[str]:
        return self._who[0]

    @property
    def rater(self) -> Codes:
        return self._who[1]

    @cached_property
    def _who(self) -> tuple[list[str], Codes]:
        """Worked out late, since a plain vote and alpha never ask."""
        names, rater = encode(self._rater_texts)
        return names, np.sort(self._keys << _BITS | rater) & _MASK

    def __len__(self) -> int:
        return len(self.item)

    @cached_property
    def cells(self) -> Cells:
        starts = run_starts(self.item << _BITS | self.label)
        votes = np.diff(starts, append=len(self))
        of_vote = np.repeat(np.arange(len(starts)), votes)
        return Cells(self.item[starts], self.label[starts], votes, of_vote)

    @cached_property
    def per_item(self) -> Codes:
        return np.bincount(self.item)

    @cached_property
    def per_rater(self) -> Codes:
        return np.bincount(self.rater)

    def for_items(self, given: Mapping[str, str], among: list[str]) -> Codes:
        """The place in `among` of what each item is given: -1 for nothing, -2 for a stranger."""
        places = {None: -1} | {name: place for place, name in enumerate(among)}
        found = map(places.get, map(given.get, self.items), repeat(-2))
        return np.fromiter(found, np.int64, len(self.items))
