"""CrowDEA (Baba, Li and Kashima 2020): items and raters on one map, fitted to pairwise votes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.floating]
Numbers = NDArray[np.intp]

ALPHA, STEPS, RATE, RESTARTS = 0.1, 300, 0.05, 10
_MOMENTUM, _MEMORY, _TINY = 0.9, 0.999, 1e-8


class Votes(NamedTuple):
    """Each distinct choice once. Items and raters are numbered from 0."""

    winners: Numbers
    losers: Numbers
    raters: Numbers
    counts: Numbers
    item_count: int
    rater_count: int

    @classmethod
    def of(cls, winners: ArrayLike, losers: ArrayLike, raters: ArrayLike) -> "Votes":
        triples = np.array([raters, winners, losers], np.intp)
        items, people = int(triples[1:].max()) + 1, int(triples[0].max()) + 1
        shape = (people, items, items)
        keys, counts = np.unique(np.ravel_multi_index(tuple(triples), shape), return_counts=True)
        by, better, worse = np.unravel_index(keys, shape)
        return cls(better, worse, by, counts, items, people)

    def only(self, kept: NDArray[np.bool_]) -> "Votes":
        columns = (self.winners[kept], self.losers[kept], self.raters[kept], self.counts[kept])
        return Votes(*columns, self.item_count, self.rater_count)


class Fit(NamedTuple):
    positions: Floats
    """Each item's x."""
    tastes: Floats
    """Each rater's viewpoint, w."""
    vantages: Floats
    """Each item's most favourable viewpoint, v."""
    loss: float

    @property
    def priorities(self) -> Floats:
        lead = len(self.positions) * self.positions - self.positions.sum(axis=0)
        return np.asarray((self.vantages * lead).sum(axis=1))


def fit(votes: Votes, dimensions: int = 2, restarts: int = RESTARTS, seed: int = 0) -> Fit:
    """The restart with the lowest loss."""
    objective = _Objective(votes)
    random = np.random.default_rng(seed)
    sizes = (votes.item_count, votes.rater_count, votes.item_count)
    # One array for all that is learned, with the restarts side by side in its last axis.
    # All starts close together, so that the votes and not the start decide how the map unfolds.
    learned = 1 + random.random((dimensions, sum(sizes), restarts), np.float32) / 10
    x, w, v = np.split(learned, np.cumsum(sizes[:2]), axis=1)
    directions = learned[:, votes.item_count :]
    mean, square = np.zeros_like(learned), np.zeros_like(learned)
    _normalise(directions)
    for step in range(1, STEPS + 1):
        gradient = objective.gradient(x, w, v)
        turning = gradient[:, votes.item_count :]
        turning -= directions * (turning * directions).sum(axis=0)
        mean += (1 - _MOMENTUM) * (gradient - mean)
        square += (1 - _MEMORY) * (gradient**2 - square)
        spread = np.sqrt(square / (1 - _MEMORY**step)) + _TINY
        learned -= RATE / (1 - _MOMENTUM**step) * mean / spread
        np.maximum(learned, 0, out=learned)
        _normalise(directions)
    losses = objective.losses(x, w, v)
    best = int(losses.argmin())
    positions, tastes, vantages = (each[:, :, best].T.astype(float) for each in (x, w, v))
    return Fit(positions, tastes, vantages, float(losses[best]))


def _normalise(directions: Floats) -> None:
    """One that was clipped to nothing starts again from the middle."""
    directions += ~directions.any(axis=0)
    directions /= np.sqrt((directions**2).sum(axis=0))


class _Objective:
    """A rater's opinion of an item is worked out once, however many votes it decides."""

    def __init__(self, votes: Votes) -> None:
        items, count = votes.item_count, len(votes.counts)
        met = votes.raters * items + np.array([votes.winners, votes.losers])
        opinions, places = np.unique(met.ravel(), return_inverse=True)
        self._raters, self._items = np.divmod(opinions, items)
        signs = np.repeat(np.array([1, -1], np.float32), count)
        self._margins = csr_array((signs, (np.tile(np.arange(count), 2), places)))
        self._shares = (votes.counts / votes.counts.sum()).astype(np.float32)
        self._slopes = csr_array(self._margins.T * -self._shares)
        self._by_item = _summing(self._items, items)
        self._by_rater = _summing(self._raters, votes.rater_count)
        self._pull = ALPHA / (items * (items - 1))

    def gradient(self, x: Floats, w: Floats, v: Floats) -> Floats:
        seen, seeing = x.take(self._items, axis=1), w.take(self._raters, axis=1)
        is_short = self._margins @ (seen * seeing).sum(axis=0) < 1
        slopes = self._slopes @ is_short.astype(np.float32)
        of_x = np.array([self._by_item @ (slopes * each) for each in seeing])
        of_w = np.array([self._by_rater @ (slopes * each) for each in seen])
        rivals = (_leads(x, v) < 1).astype(np.float32)
        own = np.arange(x.shape[1])
        rivals[:, own, own] -= rivals.sum(axis=2)
        of_x += self._pull * (rivals.mT @ v.T).T
        return np.concatenate([of_x, of_w, self._pull * (rivals @ x.T).T], axis=1)

    def losses(self, x: Floats, w: Floats, v: Floats) -> Floats:
        opinions = (x[:, self._items] * w[:, self._raters]).sum(axis=0)
        misfit = self._shares @ np.maximum(0, 1 - self._margins @ opinions)
        # Each item leads itself by nothing, which is no shortfall.
        shortfall = np.maximum(0, 1 - _leads(x, v)).sum(axis=(1, 2)) - x.shape[1]
        return np.asarray(misfit + self._pull * shortfall)


def _leads(x: Floats, v: Floats) -> Floats:
    """For each restart, how far item i is ahead of item j from i's own vantage."""
    values = np.ascontiguousarray(v.T) @ np.ascontiguousarray(x.T.mT)
    return np.asarray(values.diagonal(axis1=1, axis2=2)[:, :, None] - values)


def _summing(groups: Numbers, count: int) -> csr_array:
    ones = np.ones(len(groups), np.float32)
    return csr_array((ones, (groups, np.arange(len(groups)))), shape=(count, len(groups)))
