"""GLAD (Whitehill et al. 2009): raters have abilities, and items have difficulties."""

import math

import numpy as np
from scipy.optimize import minimize

from foreword_models.aggregation.arrays import Numbers, run_starts, sums
from foreword_models.aggregation.consensus import Consensus, every_cell
from foreword_models.aggregation.votes import Votes
from foreword_models.aggregation.voting import majority

ITERATIONS = 500
FULL_CELLS = 2_000_000


def glad(votes: Votes) -> Consensus:
    if len(votes.labels) < 2:
        return majority(votes)
    model = _Model(votes)
    found = minimize(
        model.loss,
        np.zeros(len(model.scale)),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": ITERATIONS, "ftol": 1e-11},
    )
    ability, log_ease = model.parameters(found.x)
    share, unvoted, _ = model.posterior(ability[votes.rater] * np.exp(log_ease)[votes.item])
    item, label, labels = votes.cells.item, votes.cells.label, len(votes.labels)
    if len(votes.items) * labels <= FULL_CELLS:
        full = np.repeat(unvoted, labels)
        full[item * labels + label] = share
        (item, label), share = every_cell(votes), full
    settled = found.nit < ITERATIONS
    return Consensus(
        votes, item, label, share, True, settled, ability=ability, difficulty=np.exp(-log_ease)
    )


class _Model:
    """EM's M step has the gradient of the marginal posterior, which is climbed here directly."""

    def __init__(self, votes: Votes) -> None:
        self.votes, self.cells = votes, votes.cells
        self.starts = run_starts(self.cells.item)
        self.unvoted = len(votes.labels) - np.bincount(self.cells.item)
        self.lead = math.log(len(votes.labels) - 1)
        # A busy rater's ability is far better known than an item's ease. This evens them out.
        self.scale = (1 + np.concatenate([votes.per_rater, votes.per_item / 4])) ** -0.5

    def parameters(self, steps: Numbers) -> tuple[Numbers, Numbers]:
        values, raters = 1 + steps * self.scale, len(self.votes.raters)
        return values[:raters], np.minimum(values[raters:], 30)

    def posterior(self, logits: Numbers) -> tuple[Numbers, Numbers, float]:
        """The share of each label given, that of any other for each item, and their log total."""
        item = self.cells.item
        logs = sums(self.cells.of_vote, logits) + self.cells.votes * self.lead
        other = np.where(self.unvoted > 0, 0, -np.inf)
        top = np.maximum(np.maximum.reduceat(logs, self.starts), other)
        odds, other_odds = np.exp(logs - top[item]), np.exp(other - top)
        total = sums(item, odds) + self.unvoted * other_odds
        return odds / total[item], other_odds / total, float((np.log(total) + top).sum())

    def loss(self, steps: Numbers) -> tuple[float, Numbers]:
        votes = self.votes
        ability, log_ease = self.parameters(steps)
        ease = np.exp(log_ease)[votes.item]
        logits = ability[votes.rater] * ease
        share, _, evidence = self.posterior(logits)
        softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
        surprise = share[self.cells.of_vote] - np.exp(logits - softplus)
        slopes = [sums(votes.rater, surprise * ease), sums(votes.item, surprise * logits)]
        away = steps * self.scale
        loss = softplus.sum() - evidence + np.square(away).sum() / 2
        return float(loss), (away - np.concatenate(slopes)) * self.scale
