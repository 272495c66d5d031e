"""Strengths from pairwise choices: P(i beats j) = logistic(strength of i - strength of j)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg

from foreword_models.aggregation.arrays import Codes, Numbers, distinct, encode, sums

PRIOR_DEVIATION = 2.0
TOLERANCE = 1e-7
ITERATIONS = 100
INVERTED_CELLS = 1_000_000


class Strength(NamedTuple):
    item: str
    strength: float
    """In log odds, from the mean of its group."""
    se: float
    wins: int
    losses: int
    ties: int
    group: int
    """From 1. No chain of comparisons leads from one group to another."""
    shrunk: bool
    """Some of its group never lose to the rest, so a prior keeps the strengths finite."""


class _Pairs(NamedTuple):
    """Each pair of items that met, once, with the points that each took."""

    one: Codes
    other: Codes
    won: Numbers
    lost: Numbers


def bradley_terry(
    winners: Sequence[str],
    losers: Sequence[str],
    tied: Sequence[bool] | None = None,
    weights: Sequence[float] | None = None,
) -> list[Strength]:
    """By group, the strongest first. A tie is half a win each. Nothing beats itself.

    In the fit, a comparison counts as often as its weight says.
    """
    names, codes = encode([*winners, *losers])
    if not names:
        return []
    count, (winner, loser) = len(names), codes.reshape(2, -1)
    drawn = np.zeros(len(winner), np.bool_) if tied is None else np.array(tied, np.bool_)
    weight = np.ones(len(winner)) if weights is None else np.array(weights, np.float64)
    kept = (winner != loser) & (weight > 0)
    winner, loser, drawn, weight = winner[kept], loser[kept], drawn[kept], weight[kept]
    keys = np.minimum(winner, loser) * count + np.maximum(winner, loser)
    met, pair = distinct(keys)
    points = np.where(drawn, 0.5, winner < loser) * weight
    pairs = _Pairs(met // count, met % count, sums(pair, points), sums(pair, weight - points))
    group, shrunk = _groups(pairs, count)
    precision = shrunk / PRIOR_DEVIATION**2
    strength, information = _fit(pairs, group, precision)
    ties = sums(winner, drawn, count) + sums(loser, drawn, count)
    record = (sums(winner, ~drawn, count), sums(loser, ~drawn, count), ties, group + 1)
    columns = (strength, _errors(information, group, precision), *np.array(record, int), shrunk)
    found = map(Strength, names, *(each.tolist() for each in columns))
    return sorted(found, key=lambda each: (each.group, -round(each.strength, 9)))


def _both_ways(pairs: _Pairs, forth: Numbers, back: Numbers, count: int) -> csr_array:
    places = np.append(pairs.one, pairs.other), np.append(pairs.other, pairs.one)
    return csr_array((np.append(forth, back), places), shape=(count, count))


def _groups(pairs: _Pairs, count: int) -> tuple[Codes, Codes]:
    """The likelihood has a maximum only where a chain of wins leads from any item to any other."""
    beats = _both_ways(pairs, pairs.won, pairs.lost, count)
    beats.eliminate_zeros()
    _, group = connected_components(beats, connection="weak")
    _, circle = connected_components(beats, connection="strong")
    return group.astype(np.int64), np.bincount(circle)[circle] < np.bincount(group)[group]


def _fit(pairs: _Pairs, group: Codes, precision: Numbers) -> tuple[Numbers, csr_array]:
    """Newton's method, which halves a step that overshoots."""
    count, games, sizes = len(group), pairs.won + pairs.lost, np.bincount(group)

    def loss(strength: Numbers) -> float:
        lead = strength[pairs.one] - strength[pairs.other]
        misfit = (games * np.logaddexp(0, -lead) + pairs.lost * lead).sum()
        return float(misfit + (precision * strength**2).sum() / 2)

    strength = np.zeros(count)
    least = loss(strength)
    for _ in range(ITERATIONS):
        chance = (1 + np.tanh((strength[pairs.one] - strength[pairs.other]) / 2)) / 2
        surprise, spread = pairs.won - games * chance, games * chance * (1 - chance)
        slope = sums(pairs.one, surprise, count) - sums(pairs.other, surprise, count)
        slope -= precision * strength
        own = sums(pairs.one, spread, count) + sums(pairs.other, spread, count) + precision + 1e-9
        information = diags_array(own) - _both_ways(pairs, spread, spread, count)
        if np.abs(slope / own).max() < TOLERANCE:
            break
        step, _ = cg(information, slope, rtol=1e-4, maxiter=2000, M=diags_array(1 / own))
        step -= (sums(group, step) / sizes)[group]
        while (reached := loss(strength + step)) > least * (1 + 1e-12):
            step /= 2
        strength, least = strength + step, reached
    return strength, information


def _errors(information: csr_array, group: Codes, precision: Numbers) -> Numbers:
    """From the inverse of each group's block, or past a size from the diagonal alone."""
    size = np.bincount(group)[group]
    variance: Numbers = 1 / information.diagonal()
    order = np.argsort(group, kind="stable")
    for items in np.unique(size[size**2 <= INVERTED_CELLS]).tolist():
        alike, batch = order[size[order] == items], INVERTED_CELLS // items**2 * items
        for start in range(0, len(alike), batch):
            members = alike[start : start + batch]
            entries = information[members][:, members].tocoo()
            # Adding the mean's own direction makes a block invertible. It is taken out after.
            blocks = np.full((len(members) // items, items, items), 1 / items)
            blocks[entries.row // items, entries.row % items, entries.col % items] += entries.data
            inverse = np.linalg.inv(blocks).diagonal(axis1=1, axis2=2).ravel()
            variance[members] = inverse - 1 / (items * (1 + precision[members]))
    return np.sqrt(np.maximum(variance, 0))
