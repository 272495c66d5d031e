"""Majority, soft and weighted votes."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from foreword_models.aggregation.arrays import Flags, Numbers, sums
from foreword_models.aggregation.consensus import Consensus, normalised
from foreword_models.aggregation.errors import AggregationError
from foreword_models.aggregation.votes import Votes

BORROWED_ANSWERS = 2
"""A rater's accuracy starts from so many answers of the average rater's."""


def majority(votes: Votes) -> Consensus:
    cells = votes.cells
    return Consensus(votes, cells.item, cells.label, cells.votes / votes.per_item[cells.item])


soft = majority
"""The naive soft vote is the majority's `shares`."""


def weighted(
    votes: Votes,
    weights: Mapping[str, float] | None = None,
    truth: Mapping[str, str] | None = None,
) -> Consensus:
    """By the raters' weights, or else their accuracy on the items in `truth`, or else their
    agreement with the majority."""
    if weights is not None:
        weight = _given(votes, weights)
    elif truth is not None:
        known = votes.for_items(truth, votes.labels)[votes.item]
        weight = _accuracy(votes, known != -1, known == votes.label)
    else:
        plain = majority(votes)
        # An item that one person decides, or the alphabet, says nothing of anybody.
        telling = ((votes.per_item > 1) & ~plain.tied)[votes.item]
        weight = _accuracy(votes, telling, plain.winner[votes.item] == votes.label)
    return replace(tally(votes, weight), weight=weight)


def tally(votes: Votes, weight: Numbers) -> Consensus:
    cells = votes.cells
    support = sums(cells.of_vote, weight[votes.rater])
    weightless = (sums(cells.item, support) == 0)[cells.item]
    support[weightless] = cells.votes[weightless]
    return Consensus(votes, cells.item, cells.label, normalised(cells.item, support))


def _accuracy(votes: Votes, asked: Flags, right: Flags) -> Numbers:
    answered, correct = sums(votes.rater, asked), sums(votes.rater, asked & right)
    average = (correct.sum() + 1) / (answered.sum() + 2)
    accuracy: Numbers = (correct + BORROWED_ANSWERS * average) / (answered + BORROWED_ANSWERS)
    return accuracy


def _given(votes: Votes, weights: Mapping[str, float]) -> Numbers:
    for rater in votes.raters:
        if not 0 <= weights.get(rater, -1) <= 1e100:
            raise AggregationError(f"The rater “{rater}” needs a weight of 0 or more.")
    return np.array([weights[rater] for rater in votes.raters], np.float64)
