"""Pl@ntNet's trust weighting (Lefort et al.): weight grows with the labels that one got right."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from foreword_models.aggregation.arrays import Codes, Numbers, distinct, sums
from foreword_models.aggregation.consensus import Consensus
from foreword_models.aggregation.votes import Votes
from foreword_models.aggregation.voting import tally

NEWCOMER = math.log(2.1)
CONFIDENCE = 2.0
SHARE = 0.7
VOTES_PER_AUTHORED = 10
ITERATIONS = 100


def trust(known_labels: Numbers) -> Numbers:
    return known_labels**0.5 - known_labels**0.2 + NEWCOMER


def plantnet(
    votes: Votes, authors: Mapping[str, str] | None = None, fixed: Mapping[str, float] | None = None
) -> Consensus:
    """`authors` names the rater who brought each item. They still need a vote on it.

    Raters in `fixed` keep the weight that it gives them.
    """
    by_author = votes.for_items(authors or {}, votes.raters)[votes.item] == votes.rater
    raters = len(votes.raters)
    pairs, pair_of_vote = distinct(votes.label * raters + votes.rater)

    rater_of_pair = pairs % raters

    def distinct_labels(places: Codes) -> Numbers:
        seen = np.zeros(len(pairs), np.bool_)
        seen[pair_of_vote[places]] = True
        return sums(rater_of_pair, seen, raters)

    held = np.array([(fixed or {}).get(rater, np.nan) for rater in votes.raters])
    known = np.zeros(raters)
    for _ in range(ITERATIONS):
        weight = np.where(np.isnan(held), trust(known), held)
        vote = tally(votes, weight)
        right = np.flatnonzero(vote.winner[votes.item] == votes.label)
        confidence = sums(votes.item[right], weight[votes.rater[right]])
        valid = (confidence > CONFIDENCE) & (vote.top_share > SHARE + 1e-12)
        authored = distinct_labels(right[by_author[right] & valid[votes.item[right]]])
        further = distinct_labels(right) - authored
        before, known = known, authored + np.round(further / VOTES_PER_AUTHORED)
        if settled := np.array_equal(trust(before), trust(known)):
            break
    return replace(
        vote, weight=weight, known_labels=known, confidence=confidence, valid=valid, settled=settled
    )
