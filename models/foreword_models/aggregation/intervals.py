"""A figure with its interval, by a seeded bootstrap."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from foreword_models.aggregation.arrays import Numbers, optional

RESAMPLES = 1000
CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """None is undefined."""

    value: float | None
    low: float | None = None
    high: float | None = None


def bootstrap(
    statistic: Callable[[Numbers], float], units: int, resamples: int = RESAMPLES, seed: int = 0
) -> Estimate:
    """A percentile interval. `statistic` is given how often each unit is drawn, and may be NaN."""
    value = float(statistic(np.ones(units))) if units else np.nan
    if np.isnan(value) or units < 2:
        return Estimate(*optional(np.array([value])))
    random = np.random.default_rng(seed)
    draws = (np.bincount(random.integers(units, size=units), None, units) for _ in range(resamples))
    found = np.array([statistic(drawn.astype(np.float64)) for drawn in draws])
    if np.isnan(found).all():
        return Estimate(value)
    return Estimate(
        value, *np.nanquantile(found, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    )


def mean(values: Numbers, resamples: int = RESAMPLES, seed: int = 0) -> Estimate:
    return bootstrap(lambda drawn: (drawn * values).mean(), len(values), resamples, seed)
