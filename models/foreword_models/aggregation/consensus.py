"""What a method makes of the votes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from foreword_models.aggregation.arrays import Codes, Flags, Numbers, run_starts, sums
from foreword_models.aggregation.votes import Votes

TIE = 1e-9
"""Shares that differ by less are equal but for rounding."""


class Verdict(NamedTuple):
    item: str
    label: str
    share: float
    tied: bool
    votes: int


@dataclass(frozen=True, eq=False)
class Consensus:
    """Each item's shares of the labels in question, by item and then label.

    Of tied labels, the first in the order of code points wins. Arrays for items and for raters
    are in the order of `votes.items` and `votes.raters`.
    """

    votes: Votes
    item: Codes
    label: Codes
    share: Numbers
    is_posterior: bool = False
    """Whether shares are a model's probabilities, which are overconfident, or parts of a vote."""
    settled: bool = True
    """False if the method was still moving at its last iteration."""
    weight: Numbers | None = None
    """Each rater's, in a weighted vote and Pl@ntNet's."""
    known_labels: Numbers | None = None
    """Each rater's count, from which Pl@ntNet's weight comes."""
    ability: Numbers | None = None
    """Each rater's, in GLAD."""
    difficulty: Numbers | None = None
    """Each item's, in GLAD."""
    confidence: Numbers | None = None
    """The weight behind each item's winner, in Pl@ntNet's."""
    valid: Flags | None = None
    """Each item's, in Pl@ntNet's."""
    prior: Numbers | None = None
    """Each label's, in Dawid-Skene."""
    log_likelihood: float | None = None

    @cached_property
    def top_share(self) -> Numbers:
        return np.maximum.reduceat(self.share, run_starts(self.item))

    @cached_property
    def leaders(self) -> Codes:
        """The places of each item's largest shares."""
        return np.flatnonzero(self.share >= self.top_share[self.item] - TIE)

    @cached_property
    def winner(self) -> Codes:
        return self.label[self.leaders[run_starts(self.item[self.leaders])]]

    @cached_property
    def tied(self) -> Flags:
        return np.bincount(self.item[self.leaders]) > 1

    def answers(self) -> dict[str, str]:
        return dict(zip(self.votes.items, self._winning_labels(), strict=True))

    def verdicts(self) -> list[Verdict]:
        numbers = (each.tolist() for each in (self.top_share, self.tied, self.votes.per_item))
        return list(map(Verdict, self.votes.items, self._winning_labels(), *numbers))

    def shares(self, least: float = 1e-6) -> Iterator[tuple[str, str, float]]:
        """Item, label and share."""
        items, labels, kept = self.votes.items, self.votes.labels, self.share >= least
        columns = (each[kept].tolist() for each in (self.item, self.label, self.share))
        return ((items[i], labels[k], share) for i, k, share in zip(*columns, strict=True))

    def ties(self) -> dict[str, list[str]]:
        """The leading labels of each item that has several."""
        found: dict[str, list[str]] = {}
        places = self.leaders[self.tied[self.item[self.leaders]]]
        for i, k in zip(self.item[places].tolist(), self.label[places].tolist(), strict=True):
            found.setdefault(self.votes.items[i], []).append(self.votes.labels[k])
        return found

    def _winning_labels(self) -> Iterator[str]:
        return map(self.votes.labels.__getitem__, self.winner.tolist())


def normalised(item: Codes, support: Numbers) -> Numbers:
    return support / sums(item, support)[item]


def every_cell(votes: Votes) -> tuple[Codes, Codes]:
    """The items and labels of a full table of shares, row by row."""
    items, labels = np.arange(len(votes.items)), np.arange(len(votes.labels))
    return np.repeat(items, len(labels)), np.tile(labels, len(items))
