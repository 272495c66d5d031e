"""How each rater's labels stand to the consensus, to their peers and to known answers."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from foreword_models.aggregation.arrays import (
    Codes,
    Numbers,
    distinct,
    joined,
    optional,
    ratio,
    sums,
)
from foreword_models.aggregation.consensus import Consensus, normalised
from foreword_models.aggregation.votes import Votes

TRACE = 1e-4
MET = 0.1
"""A rater has met a true label if their items hold this much of it."""


class Confusion(NamedTuple):
    rater: str
    truth: str
    label: str
    votes: float
    share: float
    """Of the rater's votes on items with this truth."""


class Reliability(NamedTuple):
    rater: str
    votes: int
    agreement: float
    """The share of their votes that are for the consensus."""
    peer_agreement: float | None
    """The share of other people's votes on their items that are the same as theirs."""
    informativeness: float | None
    """Raykar and Yu's: 0 if their answers ignore the truth, and 1 if they reveal it."""
    known: int
    accuracy: float | None
    """On the `known` answers."""
    ability: float | None
    weight: float | None


def confusions(consensus: Consensus) -> list[Confusion]:
    """Those that occur, by rater, truth and label."""
    raters, labels = consensus.votes.raters, consensus.votes.labels
    columns = (each.tolist() for each in _confusions(consensus))
    return [
        Confusion(raters[rater], labels[truth], labels[label], votes, share)
        for rater, truth, label, votes, share in zip(*columns, strict=True)
    ]


def reliability(consensus: Consensus, truth: Mapping[str, str] | None = None) -> list[Reliability]:
    votes = consensus.votes
    known = votes.for_items(truth or {}, votes.labels)[votes.item]
    asked = sums(votes.rater, known != -1)
    agreeing = sums(votes.rater, consensus.winner[votes.item] == votes.label)
    nothing = np.full(len(votes.raters), np.nan)
    columns = (
        votes.per_rater.tolist(),
        (agreeing / votes.per_rater).tolist(),
        optional(_peer_agreement(votes)),
        optional(_informativeness(consensus)),
        asked.astype(int).tolist(),
        optional(ratio(sums(votes.rater, known == votes.label), asked)),
        optional(nothing if consensus.ability is None else consensus.ability),
        optional(nothing if consensus.weight is None else consensus.weight),
    )
    return list(map(Reliability, votes.raters, *columns))


def _confusions(consensus: Consensus) -> tuple[Codes, Codes, Codes, Numbers, Numbers]:
    """Against the posterior where there is one, and else the winners, with ties shared out."""
    votes, labels = consensus.votes, len(consensus.votes.labels)
    held = np.flatnonzero(consensus.share > TRACE) if consensus.is_posterior else consensus.leaders
    belief = normalised(consensus.item[held], consensus.share[held])
    vote, place = joined(votes.item, consensus.item[held])
    keys = (votes.rater[vote] * labels + consensus.label[held][place]) * labels + votes.label[vote]
    entries, entry = distinct(keys)
    counts = sums(entry, belief[place])
    _, row = distinct(entries // labels)
    totals = sums(row, counts)[row]
    met = totals >= MET
    entries, counts, totals = entries[met], counts[met], totals[met]
    return (
        entries // labels**2,
        entries // labels % labels,
        entries % labels,
        counts,
        counts / totals,
    )


def _informativeness(consensus: Consensus) -> Numbers:
    """The mean squared distance between the rows of their confusions, without forming pairs."""
    raters, labels = len(consensus.votes.raters), len(consensus.votes.labels)
    rater, _, label, _, share = _confusions(consensus)
    rows = np.round(sums(rater, share, raters))
    columns, column = distinct(rater * labels + label)
    crossed = sums(columns // labels, sums(column, share) ** 2, raters)
    return ratio(rows * sums(rater, share**2, raters) - crossed, rows * (rows - 1)).clip(0, 1)


def _peer_agreement(votes: Votes) -> Numbers:
    def from_others(group: Codes) -> Numbers:
        keys = group * len(votes.raters) + votes.rater
        _, own, repeats = np.unique(keys, return_inverse=True, return_counts=True)
        return sums(votes.rater, np.bincount(group)[group] - repeats[own])

    return ratio(from_others(votes.cells.of_vote), from_others(votes.item))
