"""Ridge logistic regression over dense or sparse inputs. It loads SciPy, so import it late."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

Vector = NDArray[np.float64]
Penalty = Callable[[Vector], tuple[float, Vector]]
"""From the predicted probabilities to a cost, and its slope in each of them."""


def fit_logistic(
    inputs: Any,
    targets: Vector,
    ridge: float | Vector,
    shares: Vector | None = None,
    penalty: Penalty | None = None,
) -> Vector:
    """The weights with the least mean log-loss + ridge/2 x their squares + the penalty.

    Targets may lie anywhere from 0 to 1. `shares` weighs the rows in place of the mean.
    """
    rows, columns = inputs.shape
    weighing = np.full(rows, 1 / rows) if shares is None else shares

    def cost(weights: Vector) -> tuple[float, Vector]:
        scores = inputs @ weights
        chances = expit(scores)
        total = weighing @ (np.logaddexp(0, scores) - targets * scores)
        slopes = weighing * (chances - targets)
        if penalty:
            extra, extra_slopes = penalty(chances)
            total, slopes = total + extra, slopes + extra_slopes * chances * (1 - chances)
        return total + (ridge * weights) @ weights / 2, inputs.T @ slopes + ridge * weights

    found = minimize(cost, np.zeros(columns), jac=True, method="L-BFGS-B", tol=1e-9)
    return np.asarray(found.x)
