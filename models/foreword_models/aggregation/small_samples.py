"""95% intervals for the mean of a handful of values, where a bootstrap's would be too narrow."""

import numpy as np

from foreword_models.aggregation.arrays import Numbers
from foreword_models.aggregation.intervals import CONFIDENCE, Estimate

TAIL = (1 - CONFIDENCE) / 2
ROUNDING = 1e-8
"""Values that are all equal are a coincidence, and no ground for an interval without width."""


def student(values: Numbers) -> Estimate:
    from scipy.special import stdtrit

    if (size := len(values)) < 2:
        return Estimate(float(values[0]) if size else None)
    mean, margin = values.mean(), stdtrit(size - 1, 1 - TAIL) * values.std(ddof=1) / size**0.5
    return Estimate(float(mean), float(mean - margin), float(mean + margin))


def randomised(differences: Numbers) -> Estimate:
    """For pairs whose order a coin chose: all that the exact test by flipping signs lets stand.

    Its ends are among the means of all subsets (Hartigan 1969). It takes six pairs to have any.
    Subsets of one size and sum are counted together, so steps on a scale keep this small.
    """
    if not len(differences):
        return Estimate(None)
    subsets = np.zeros(1, complex)  # The sum, and the size as imaginary part.
    counts: Numbers = np.ones(1)
    for difference in differences:
        grown = np.append(subsets, subsets + difference + 1j)
        _, first, places = np.unique(grown.round(9), return_index=True, return_inverse=True)
        subsets, counts = grown[first], np.bincount(places, np.tile(counts, 2)).astype(float)
    is_some = subsets.imag > 0
    # Thirds that cancel must make a plain zero.
    means = (subsets.real[is_some] / subsets.imag[is_some]).round(9) + 0.0
    mean, order = round(float(differences.mean()), 9), means.argsort()
    if not (outside := int(TAIL * counts.sum())):
        return Estimate(mean)
    below = counts[is_some][order].cumsum()
    low, high = means[order][below.searchsorted([outside, below[-1] + 1 - outside])].tolist()
    return Estimate(mean, low, high) if high - low > ROUNDING else Estimate(mean)
