"""A figure with its interval, by a seeded bootstrap."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from foreword_models.aggregation.arrays import Codes, Numbers

RESAMPLES = 1000
CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """None is undefined."""

    value: float | None
    low: float | None = None
    high: float | None = None


def bootstrap(
    statistic: Callable[[Numbers], float],
    units: int | Codes,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Estimate:
    """A percentile interval. `statistic` is given how often each unit is drawn, and may be NaN.

    Where many units are alike, `units` can count those of each kind, and then kinds are drawn.
    """
    counts = units.astype(np.float64) if isinstance(units, np.ndarray) else np.ones(units)
    total, random = int(counts.sum()), np.random.default_rng(seed)
    value = float(statistic(counts)) if total else np.nan
    if np.isnan(value):
        return Estimate(None)

    def draw() -> Codes:
        if len(counts) < total:
            return random.multinomial(total, counts / total)
        return np.bincount(random.integers(total, size=total), minlength=total)

    found = np.array([statistic(draw().astype(np.float64)) for _ in range(resamples)])
    if total < 2 or np.isnan(found).all():
        return Estimate(value)
    low, high = np.nanquantile(found, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    return Estimate(value, low, high)


def mean(values: Numbers, resamples: int = RESAMPLES, seed: int = 0) -> Estimate:
    return bootstrap(lambda drawn: (drawn * values).mean(), len(values), resamples, seed)
