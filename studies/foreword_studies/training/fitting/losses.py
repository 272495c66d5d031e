"""What training makes smaller."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from foreword_studies.training.fitting.batches import Batch
from foreword_studies.training.fitting.network import Network
from foreword_studies.training.fitting.recipe import Recipe

HELD_TOKENS = 16
"""So many of the untrained model's likeliest tokens are held singly, and the rest as one."""
NEARLY_SURE = -1e-4


class Reference(NamedTuple):
    """What the untrained model makes of a batch."""

    pairs: Tensor
    """The log-probability of each pair's two sides."""
    tokens: Tensor
    """For each held place, the likeliest tokens."""
    scores: Tensor


def reference(network: Network, batch: Batch) -> Reference:
    with torch.no_grad():
        states = network.states(batch)
    scores = network.head.log_probabilities(states, batch.picks, batch.tokens)
    likeliest = network.head.likeliest(states[batch.held > 0], HELD_TOKENS)
    return Reference(_sides(batch, scores), *likeliest)


def total(network: Network, batch: Batch, recipe: Recipe, before: Reference | None) -> Tensor:
    """Summed, so that a batch of doubtful examples counts for little."""
    places, tokens = batch.picks, batch.tokens
    if holds := bool(before and len(before.tokens)):
        assert before
        held = batch.held.nonzero()[:, 0]
        places = torch.cat([places, held.repeat_interleave(HELD_TOKENS)])
        tokens = torch.cat([tokens, before.tokens.flatten()])
    scores = network.head.log_probabilities(network.states(batch), places, tokens)
    picked = scores[: len(batch.picks)]
    loss = -batch.taught @ picked
    if recipe.loss == "unlikelihood":
        loss = loss + batch.pairs @ unlikelihood(_sides(batch, picked)[:, 1])
    elif recipe.loss == "dpo" and before:
        loss = loss + batch.pairs @ preference(_sides(batch, picked), before.pairs, recipe.beta)
    if holds and before:
        now = scores[len(picked) :].view_as(before.scores)
        loss = loss + recipe.holding * batch.held[held] @ divergence(before.scores, now)
    return loss


def unlikelihood(rejected: Tensor) -> Tensor:
    """Of the rejected words as one event: token by token it would unteach their spelling."""
    return -_log_of_rest(rejected)


def preference(sides: Tensor, untrained: Tensor, beta: float) -> Tensor:
    """Direct preference optimisation (Rafailov and others, 2023)."""
    chosen, rejected = (sides - untrained).unbind(-1)
    return -logsigmoid(beta * (chosen - rejected))


def divergence(untrained: Tensor, now: Tensor) -> Tensor:
    """Kullback and Leibler's, over the listed tokens and one class for all others."""
    first, second = (
        torch.cat([scores, _log_of_rest(scores.logsumexp(-1, keepdim=True))], -1)
        for scores in (untrained, now)
    )
    return (first.exp() * (first - second)).sum(-1)


def _log_of_rest(score: Tensor) -> Tensor:
    bounded = score - (score.detach() - NEARLY_SURE).relu()  # A clamp would stop the gradient.
    return (-bounded.expm1()).log()


def _sides(batch: Batch, scores: Tensor) -> Tensor:
    sums = scores.new_zeros(2 * len(batch.pairs))
    return sums.index_add(0, batch.sides, scores[batch.members]).view(-1, 2)
