"""How far the raters of each item are from one mind."""

import math
from typing import NamedTuple

import numpy as np

from foreword_models.aggregation.arrays import run_starts, sums
from foreword_models.aggregation.votes import Votes
from foreword_models.aggregation.voting import majority


class Ambiguity(NamedTuple):
    item: str
    votes: int
    entropy: float
    """From 0, where all agree, to 1, where the votes are spread evenly over all labels."""
    margin: float
    """The largest share less the second."""
    counts: dict[str, int]
    """The most frequent first."""


def ambiguity(votes: Votes, options: int = 0) -> list[Ambiguity]:
    """The most ambiguous first. `options` counts the labels on offer, if some were never used."""
    cells, share = votes.cells, majority(votes).share
    most = math.log(max(options, len(votes.labels), 2))
    entropy = np.abs(sums(cells.item, share * np.log(share)) / most).round(12)
    order = np.lexsort((-cells.votes, cells.item))
    starts, ranked = run_starts(cells.item), np.append(share[order], 0)
    margin = ranked[starts] - np.where(np.bincount(cells.item) > 1, ranked[starts + 1], 0)
    counts: list[dict[str, int]] = [{} for _ in votes.items]
    for item, label, count in zip(*(each[order].tolist() for each in cells[:3]), strict=True):
        counts[item][votes.labels[label]] = count
    numbers = (each.tolist() for each in (votes.per_item, entropy, margin))
    found = map(Ambiguity, votes.items, *numbers, counts)
    return sorted(found, key=lambda each: (-each.entropy, each.margin, -each.votes))
