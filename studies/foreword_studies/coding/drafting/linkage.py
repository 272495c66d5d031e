"""Average linkage by cosine similarity, in memory that grows only as the number of vectors.

The mean similarity between two clusters is the product of their mean vectors, so no table of
distances is kept. Clusters that are each other's nearest can all be joined at once.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword_models.engines.embedder import Vectors

BLOCK_CELLS = 2**22
Rows = NDArray[np.int64]


class Join(NamedTuple):
    """Each of the two clusters is named by one of its vectors."""

    similarity: float
    kept: int
    taken: int


def similarities(vectors: Vectors, rows: Rows) -> Iterator[tuple[Rows, Vectors]]:
    """Those of some rows to all others, a block at a time."""
    size = max(1, BLOCK_CELLS // len(vectors))
    for start in range(0, len(rows), size):
        block = rows[start : start + size]
        table = vectors[block] @ vectors.T
        table[np.arange(len(block)), block] = -np.inf
        yield block, table


def joins(vectors: Vectors) -> list[Join]:
    """The closest first."""
    means, count = vectors.copy(), len(vectors)
    names, sizes = np.arange(count), np.ones((count, 1), np.float32)
    nearest, closeness = np.zeros(count, np.int64), np.zeros(count, np.float32)
    stale = np.arange(count)
    found: list[Join] = []
    while len(means) > 1:
        for block, table in similarities(means, stale):
            nearest[block], closeness[block] = table.argmax(axis=1), table.max(axis=1)
        rows = np.arange(len(means))
        kept = rows[(nearest[nearest] == rows) & (rows < nearest)]
        if not len(kept):  # Ties and rounding can leave a ring of nearest neighbours.
            kept = closeness.argmax(0, keepdims=True)
        taken = nearest[kept]
        found += map(Join, closeness[kept].tolist(), names[kept].tolist(), names[taken].tolist())
        together = sizes[kept] + sizes[taken]
        means[kept] = (sizes[kept] * means[kept] + sizes[taken] * means[taken]) / together
        sizes[kept] = together
        has_changed, stays = np.isin(rows, [kept, taken]), ~np.isin(rows, taken)
        stale = np.flatnonzero((has_changed | has_changed[nearest])[stays])
        nearest = (np.cumsum(stays) - 1)[nearest][stays]
        means, names, sizes, closeness = means[stays], names[stays], sizes[stays], closeness[stays]
    return sorted(found, key=lambda join: -join.similarity)


def cut(count: int, made: list[Join]) -> list[list[int]]:
    """The clusters of so many vectors after these joins, the largest first."""
    parent = list(range(count))

    def root(row: int) -> int:
        while parent[row] != row:
            parent[row] = parent[parent[row]]
            row = parent[row]
        return row

    for join in made:
        parent[root(join.taken)] = root(join.kept)
    clusters: dict[int, list[int]] = {}
    for row in range(count):
        clusters.setdefault(root(row), []).append(row)
    return sorted(clusters.values(), key=len, reverse=True)
