"""95% intervals for the mean of a handful of values, where a bootstrap's would be too narrow."""

import numpy as np

from foreword_models.aggregation.arrays import Numbers
from foreword_models.aggregation.intervals import CONFIDENCE, Estimate

TAIL = (1 - CONFIDENCE) / 2
MOST_PAIRS = 20


def student(values: Numbers) -> Estimate:
    from scipy.special import stdtrit

    if (size := len(values)) < 2:
        return Estimate(float(values[0]) if size else None)
    mean, margin = values.mean(), stdtrit(size - 1, 1 - TAIL) * values.std(ddof=1) / size**0.5
    return Estimate(float(mean), float(mean - margin), float(mean + margin))


def randomised(differences: Numbers) -> Estimate:
    """For pairs whose order a coin chose: all that the exact test by flipping signs lets stand.

    Its ends are among the means of all subsets (Hartigan 1969). It takes six pairs to have any.
    """
    if len(differences) > MOST_PAIRS:
        raise ValueError(f"The exact interval takes up to {MOST_PAIRS} pairs.")
    sums, sizes = np.zeros(1), np.zeros(1)
    for difference in differences:
        sums, sizes = np.append(sums, sums + difference), np.append(sizes, sizes + 1)
    means = (sums[1:] / sizes[1:]).round(9) + 0.0  # Thirds that cancel must make a plain zero.
    if not (outside := int(TAIL * len(sums))):
        return Estimate(float(means[-1]) if len(means) else None)
    ordered = np.sort(means)
    return Estimate(float(means[-1]), float(ordered[outside - 1]), float(ordered[-outside]))
