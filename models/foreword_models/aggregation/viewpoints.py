"""The viewpoints that raters really hold, and a shortlist that keeps the best from each.

CrowDEA spreads items and raters over its map even where all agree. So two viewpoints stay apart
only if both sides keep to their own view in votes that had no part in placing them.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

from foreword_models.aggregation.crowdea import Fit, Floats, Numbers, Votes, fit

FOLDS, FOLD_RESTARTS = 5, 4
LEVEL = 0.01
LEAST_HOLDERS = 2
SHORTLIST = 5


class Viewpoint(NamedTuple):
    best: int
    holders: Numbers
    degrees: float
    """Its holders' mean direction."""


def degrees(vectors: Floats) -> Floats:
    return np.asarray(np.degrees(np.arctan2(vectors[..., 1], vectors[..., 0])))


def find_viewpoints(votes: Votes, fitted: Fit, seed: int = 0) -> list[Viewpoint]:
    """Raters with the same favourite hold one viewpoint. The most widely held comes first."""
    worth = fitted.tastes @ fitted.positions.T
    fans = np.bincount(worth.argmax(axis=1))
    candidates = np.flatnonzero(fans >= min(LEAST_HOLDERS, fans.max()))
    bests = candidates[degrees(fitted.positions[candidates]).argsort()].tolist()
    folds = _folds(votes, seed) if len(bests) > 1 else []
    while len(bests) > 1:
        doubts = [_doubt(folds, bests, sides) for sides in pairwise(range(len(bests)))]
        if max(doubts) < LEVEL:
            break
        # Of the two that are hardest to tell apart, the one that its holders would miss less goes.
        weakest = int(np.argmax(doubts))
        shorter = [bests[:n] + bests[n + 1 :] for n in (weakest, weakest + 1)]
        bests = max(shorter, key=lambda left: worth[:, left].max(axis=1).sum())
    held = worth[:, bests].argmax(axis=1)
    found = [
        Viewpoint(best, np.flatnonzero(held == n), float(degrees(fitted.tastes[held == n].sum(0))))
        for n, best in enumerate(bests)
    ]
    return sorted(found, key=lambda viewpoint: -len(viewpoint.holders))


def shortlist(bests: Sequence[int], scores: Floats) -> list[int]:
    """All of `bests`, and then the highest scores, up to five items or half of all."""
    size = max(len(bests), min(SHORTLIST, len(scores) // 2))
    return list(dict.fromkeys([*bests, *np.argsort(-scores, kind="stable").tolist()]))[:size]


class _Fold(NamedTuple):
    fitted: Fit
    unseen: Votes


def _folds(votes: Votes, seed: int) -> list[_Fold]:
    """A rater's votes on one pair stay together, since a repeat is no fresh evidence."""
    ends = np.sort([votes.winners, votes.losers], axis=0)
    meetings = (votes.raters * votes.item_count + ends[0]) * votes.item_count + ends[1]
    distinct, places = np.unique(meetings, return_inverse=True)
    # Dealt out in turn, so that no fold takes most of any rater's votes.
    order = distinct // votes.item_count**2 + np.random.default_rng(seed).random(len(distinct))
    fold = (order.argsort().argsort() % FOLDS)[places]
    return [
        _Fold(fit(votes.only(fold != n), 2, FOLD_RESTARTS, seed), votes.only(fold == n))
        for n in range(FOLDS)
    ]


def _doubt(folds: Sequence[_Fold], bests: list[int], sides: tuple[int, int]) -> float:
    """The larger p of two sign tests: on the pairs that the sides dispute, does each keep to its
    own? Raters who choose at random fail theirs, and so make no minority."""
    kept, disputed = np.zeros(2, int), np.zeros(2, int)
    for fitted, unseen in folds:
        held = (fitted.tastes @ fitted.positions[bests].T).argmax(axis=1)
        gaps = fitted.positions[unseen.winners] - fitted.positions[unseen.losers]
        leanings = np.array([gaps @ fitted.tastes[held == side].sum(axis=0) for side in sides])
        is_own: NDArray[np.bool_] = held[unseen.raters] == np.array(sides)[:, None]
        counted = is_own & (leanings.prod(axis=0) < 0)
        kept += (counted & (leanings > 0)).sum(axis=1)
        disputed += counted.sum(axis=1)
    return float(bdtrc(kept - 1, disputed, 0.5).max())
