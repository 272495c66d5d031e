"""A student that imitates a rater, a fair teacher, and examples that lead from one to the other.

After Yang, Arai, Yamashita and Baba (2024), with the iterative teaching of Liu et al. (2017).
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from foreword_models.logistic import Vector, fit_logistic

Matrix = NDArray[np.float64]
LABEL = 1
"""The column that holds +0.5 for the first label and -0.5 for the second. Column 0 holds 1."""
RIDGE = 0.1
"""Against the summed loss."""
FAIRNESS = 10
RATE = 1.0


def student(inputs: Matrix, standings: Vector) -> Vector:
    return fit_logistic(inputs, standings, RIDGE / len(inputs))


def teacher(inputs: Matrix, standings: Vector) -> Vector:
    is_first = inputs[:, LABEL] > 0
    contrast = np.where(is_first, 1 / is_first.sum(), -1 / (~is_first).sum())

    def unfairness(chances: Vector) -> tuple[float, Vector]:
        gap = contrast @ chances
        return FAIRNESS * gap**2, 2 * FAIRNESS * gap * contrast

    return fit_logistic(inputs, standings, RIDGE / len(inputs), penalty=unfairness)


def answers(weights: Vector, inputs: Matrix, steps: int) -> Vector:
    """The nearest that can be given: a point of the scale, or a category.

    The label is hidden, since what little weight the penalty leaves it would decide a close case.
    """
    scores = np.delete(inputs, LABEL, axis=1) @ np.delete(weights, LABEL)
    return np.asarray(np.round(expit(scores) * steps) / steps)


def taught(weights: Vector, inputs: Matrix, targets: Vector) -> Matrix:
    """For each example, where one step on it would leave a learner."""
    return np.asarray(weights - RATE * (expit(inputs @ weights) - targets)[:, None] * inputs)


def examples(learner: Vector, goal: Vector, inputs: Matrix, targets: Vector) -> Iterator[int]:
    """Rows, each the one that takes the learner nearest to the goal from where the last left it."""
    left = list(range(len(inputs)))
    while left:
        moved = taught(learner, inputs[left], targets[left])
        best = int(((moved - goal) ** 2).sum(axis=1).argmin())
        learner = moved[best]
        yield left.pop(best)
