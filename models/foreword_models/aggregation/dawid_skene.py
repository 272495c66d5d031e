"""Dawid and Skene (1979): each rater has their own confusions, found by EM."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from foreword_models.aggregation.arrays import Numbers, distinct, joined, run_starts, sums
from foreword_models.aggregation.consensus import Consensus, every_cell
from foreword_models.aggregation.votes import Votes
from foreword_models.aggregation.voting import majority

SMOOTHING = 0.01
TOLERANCE = 1e-6
ITERATIONS = 1000
MANY = 20_000
GAIN_PER_VOTE = 1e-6
"""Among many votes some item is always adrift, so EM ends when the log-likelihood gains less."""
FULL_LABELS = 50
FULL_CELLS = 5_000_000
_TINY = 1e-300
Step = Callable[[Numbers], tuple[Numbers, float]]
"""From shares to better shares and the log-likelihood."""


def dawid_skene(votes: Votes, smoothing: float = SMOOTHING) -> Consensus:
    """Where labels are many, an item's truth is sought only among those that it was given."""
    start, labels = majority(votes), len(votes.labels)
    if not votes:
        return start
    answers = min(len(votes), len(votes.raters) * labels)
    if labels <= FULL_LABELS and max(len(votes.items), answers) * labels <= FULL_CELLS:
        item, label = every_cell(votes)
        share, step = np.zeros(len(item)), _full_step(votes, smoothing)
        share[start.item * labels + start.label] = start.share
    else:
        item, label, share = start.item, start.label, start.share
        step = _sparse_step(votes, smoothing)
    likelihood = -np.inf
    for _ in range(ITERATIONS):
        before, reached, (share, likelihood) = share, likelihood, step(share)
        if max(len(votes), len(share)) > MANY:
            settled = abs(likelihood - reached) < GAIN_PER_VOTE * len(votes)
        else:
            settled = bool(np.abs(share - before).max() < TOLERANCE)
        if settled:
            break
    prior = sums(label, share, labels) + smoothing
    return Consensus(
        votes,
        item,
        label,
        share,
        True,
        settled,
        prior=prior / prior.sum(),
        log_likelihood=likelihood,
    )


def _full_step(votes: Votes, smoothing: float) -> Step:
    items, labels = len(votes.items), len(votes.labels)
    answers, answer = distinct(votes.rater * labels + votes.label)
    rater = answers // labels
    starts = run_starts(rater)
    given = csr_array((np.ones(len(votes)), (votes.item, answer)), shape=(items, len(answers)))
    taken, every_item = given.T, np.ones(items)

    def step(share: Numbers) -> tuple[Numbers, float]:
        table = share.reshape(items, labels)
        counts = taken @ table
        totals = np.add.reduceat(counts, starts) + labels * smoothing + _TINY
        confusion = np.log((counts + (smoothing + _TINY)) / totals[rater])
        prior = every_item @ table + smoothing + _TINY
        # NumPy is slow along a short axis, so labels are made the rows.
        logs = (given @ confusion).T.copy()
        logs += np.log(prior / prior.sum())[:, None]
        top = logs.max(axis=0)
        logs -= top
        odds = np.exp(logs, out=logs)
        total = odds.sum(axis=0)
        odds /= total
        return odds.T.ravel(), float((np.log(total) + top).sum())

    return step


def _sparse_step(votes: Votes, smoothing: float) -> Step:
    cells, labels = votes.cells, len(votes.labels)
    vote, cell = joined(votes.item, cells.item)
    _, row = distinct(votes.rater[vote] * labels + cells.label[cell])
    entries, entry = distinct(row * labels + votes.label[vote])
    row_of_entry, starts = entries // labels, run_starts(cells.item)

    def step(share: Numbers) -> tuple[Numbers, float]:
        counts = sums(entry, share[cell])
        totals = sums(row_of_entry, counts) + labels * smoothing + _TINY
        confusion = np.log((counts + (smoothing + _TINY)) / totals[row_of_entry])
        prior = sums(cells.label, share) + smoothing + _TINY
        logs = sums(cell, confusion[entry]) + np.log(prior / prior.sum())[cells.label]
        top = np.maximum.reduceat(logs, starts)
        odds = np.exp(logs - top[cells.item])
        total = sums(cells.item, odds)
        return odds / total[cells.item], float((np.log(total) + top).sum())

    return step
