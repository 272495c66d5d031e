"""Text as numbers, and sums over runs of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from foreword_models.aggregation.errors import AggregationError

Codes = NDArray[np.int64]
Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]
PAIRS = 10_000_000


def encode(texts: Sequence[str]) -> tuple[list[str], Codes]:
    """The distinct texts, sorted so that the order of rows is forgotten, and each text's place."""
    names = sorted(set(texts))
    places = dict(zip(names, range(len(names)), strict=True))
    return names, np.fromiter(map(places.__getitem__, texts), np.int64, len(texts))


def sums(group: Codes, values: Numbers | Codes | Flags, groups: int = 0) -> Numbers:
    return np.bincount(group, values, groups).astype(np.float64, copy=False)


def run_starts(ordered: Codes) -> Codes:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.diff(ordered, prepend=-1))


def ratio(above: Numbers | Codes, below: Numbers | Codes, otherwise: float = np.nan) -> Numbers:
    found = np.full(len(above), otherwise, np.float64)
    np.divide(above, below, out=found, where=below > 0)
    return found


def joined(left: Codes, right: Codes) -> tuple[Codes, Codes]:
    """The places of every pair with the same item on both sides. `right` is sorted."""
    first = np.searchsorted(right, left)
    partners = np.searchsorted(right, left, side="right") - first
    if partners.sum() > PAIRS:
        raise AggregationError(
            f"The items have too many different labels for this: it takes {partners.sum():,} "
            f"pairs of them, and the limit is {PAIRS:,}. Merge labels that mean the same."
        )
    on_left = np.repeat(np.arange(len(left)), partners)
    return on_left, np.arange(len(on_left)) + (first - np.cumsum(partners) + partners)[on_left]


def optional(values: Numbers) -> list[float | None]:
    return [None if value != value else value for value in values.tolist()]
