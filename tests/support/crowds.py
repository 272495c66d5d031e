"""Simulated raters, who label a truth that is planted."""

import csv
from typing import NamedTuple

import numpy as np


class Crowd(NamedTuple):
    rows: list[tuple[str, str, str]]
    truth: dict[str, str]
    skill: dict[str, float]
    authors: dict[str, str]


def crowd(items, raters, labels, each=5, seed=0, leaning=0.5):
    """Raters know the answer as often as their skill says. Otherwise they guess, or lean to a
    label of their own."""
    random = np.random.default_rng(seed)
    truth, skill = random.integers(labels, size=items), random.beta(2, 1.5, raters)
    item = np.repeat(np.arange(items), each)
    rater = np.concatenate([random.choice(raters, each, replace=False) for _ in range(items)])
    leans, knows = random.random((2, len(item))) < [np.full(len(item), leaning), skill[rater]]
    guess = np.where(leans, rater % labels, random.integers(labels, size=len(item)))
    label = np.where(knows, truth[item], guess)
    rows = [(f"t{i}", f"w{j}", f"l{k}") for i, j, k in np.c_[item, rater, label].tolist()]
    return Crowd(
        [rows[n] for n in random.permutation(len(rows))],
        {f"t{i}": f"l{k}" for i, k in enumerate(truth)},
        {f"w{j}": float(value) for j, value in enumerate(skill)},
        {task: worker for task, worker, _ in rows[::each]},
    )


def contests(items, count, seed=0):
    """Winners, losers, and each item's planted strength."""
    random = np.random.default_rng(seed)
    strength, one = random.normal(size=items), random.integers(items, size=count)
    other = (one + random.integers(1, items, count)) % items
    won = random.logistic(size=count) < strength[one] - strength[other]
    winners, losers = (
        [f"i{n}" for n in side] for side in np.where(won, [one, other], [other, one])
    )
    return winners, losers, {f"i{n}": value - strength.mean() for n, value in enumerate(strength)}


def write_rows(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path
