"""Krippendorff's alpha, from each item's counts, with no table of coincidences."""

import math
from collections.abc import Callable, Mapping
from itertools import compress

import numpy as np

from foreword_models.aggregation.arrays import (
    Codes,
    Flags,
    Numbers,
    encode,
    joined,
    run_starts,
    sums,
)
from foreword_models.aggregation.errors import AggregationError
from foreword_models.aggregation.intervals import RESAMPLES, Estimate, bootstrap
from foreword_models.aggregation.methods import Level
from foreword_models.aggregation.votes import Votes

RATIO_VALUES = 2000
MANY_ITEMS = 500
Disagreement = Callable[[Numbers], tuple[Numbers, float]]
"""From each value's count to the summed distances of ordered pairs: in each item, and in all."""


def alpha(
    votes: Votes,
    level: Level = "nominal",
    values: Mapping[str, float] | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
    groups: Mapping[str, str] | None = None,
) -> Estimate:
    """With an interval over the items that have two ratings or more. None without variation.

    Except at the nominal level, labels are numbers, or `values` gives them theirs. Where items
    are not independent, `groups` gives each its group, and whole groups are drawn.
    """
    cells, copies = votes.cells, (votes.per_item > 1).astype(np.int64)
    group = np.arange(len(copies)) if groups is None else _groups(votes, groups, copies > 0)
    if resamples and len(votes.items) > MANY_ITEMS:
        copies = _alike_together(votes, group, copies)
    paired = copies > 0
    kept = paired[cells.item]
    item, ratings = (np.cumsum(paired) - 1)[cells.item[kept]], votes.per_item[paired]
    count, value = cells.votes[kept].astype(np.float64), cells.label[kept]
    if level == "nominal":
        disagreement = _nominal(item, count, ratings)
    else:
        points, value = np.unique(_numbers(votes, level, values)[value], return_inverse=True)
        if level == "ratio":
            disagreement = _ratio(item, count, value, points)
        else:
            disagreement = _squared(item, count, ratings, value, points, level == "ordinal")

    def statistic(drawn: Numbers) -> float:
        totals = sums(value, count * drawn[item])
        if np.count_nonzero(totals) < 2:
            return math.nan
        within, overall = disagreement(totals)
        return float(1 - (totals.sum() - 1) * (drawn * within / (ratings - 1)).sum() / overall)

    if groups is None:
        return bootstrap(statistic, copies[paired], resamples, seed)
    _, first, group = np.unique(group[paired], return_index=True, return_inverse=True)
    return bootstrap(lambda drawn: statistic(drawn[group]), copies[paired][first], resamples, seed)


def _groups(votes: Votes, groups: Mapping[str, str], paired: Flags) -> Codes:
    group = np.zeros(len(paired), np.int64)
    group[paired] = encode([groups[name] for name in compress(votes.items, paired.tolist())])[1]
    return group


def _alike_together(votes: Votes, group: Codes, copies: Codes) -> Codes:
    """One group stands for all whose items have the same counts, which a 64-bit hash tells."""
    cells, random = votes.cells, np.random.default_rng(0)
    marks = random.integers(2**62, size=len(votes.labels))
    hashes = np.add.reduceat(marks[cells.label] * cells.votes, run_starts(cells.item))
    kinds, kind = np.unique(hashes, return_inverse=True)
    of_groups = np.zeros(group.max() + 1, np.int64)
    np.add.at(of_groups, group, random.integers(2**62, size=len(kinds))[kind] * copies)
    _, first, counts = np.unique(of_groups, return_index=True, return_counts=True)
    together = np.zeros_like(of_groups)
    together[first] = counts
    return together[group] * copies


def _nominal(item: Codes, count: Numbers, ratings: Codes) -> Disagreement:
    within = ratings**2 - sums(item, count**2)
    return lambda totals: (within, totals.sum() ** 2 - np.square(totals).sum())


def _squared(
    item: Codes, count: Numbers, ratings: Codes, value: Codes, points: Numbers, by_rank: bool
) -> Disagreement:
    """The ordinal distance is the interval distance between middle ranks."""

    def within(places: Numbers) -> Numbers:
        given = places[value]
        means = sums(item, count * given) / ratings
        return 2 * ratings * sums(item, count * (given - means[item]) ** 2)

    fixed = within(points)

    def disagreement(totals: Numbers) -> tuple[Numbers, float]:
        places = totals.cumsum() - totals / 2 if by_rank else points
        spread = (totals * (places - (totals * places).sum() / totals.sum()) ** 2).sum()
        return within(places) if by_rank else fixed, 2 * totals.sum() * spread

    return disagreement


def _ratio(item: Codes, count: Numbers, value: Codes, points: Numbers) -> Disagreement:
    if len(points) > RATIO_VALUES or (points < 0).any():
        raise AggregationError(
            f"Alpha at the ratio level takes up to {RATIO_VALUES:,} different values, none of "
            "them negative. Round them, or use the interval level."
        )
    together = np.add.outer(points, points)
    distance = (np.subtract.outer(points, points) / np.where(together > 0, together, 1)) ** 2
    one, other = joined(item, item)
    within = sums(item[one], count[one] * count[other] * distance[value[one], value[other]])
    return lambda totals: (within, float(totals @ distance @ totals))


def _numbers(votes: Votes, level: Level, values: Mapping[str, float] | None) -> Numbers:
    def number(label: str) -> float:
        try:
            found = float(label) if values is None else values[label]
        except (KeyError, ValueError):
            found = math.nan
        if not abs(found) < 1e100:
            raise AggregationError(
                f"Alpha at the {level} level needs a number for each label, and “{label}” has "
                "none. Give the labels' order, or use the nominal level."
            )
        return found

    return np.array([number(label) for label in votes.labels], np.float64)
