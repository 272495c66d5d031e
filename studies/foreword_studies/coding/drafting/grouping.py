"""Themes and subthemes, from vectors. docs/coding.md says how the heights were chosen."""

from typing import NamedTuple

import numpy as np

from foreword_models.engines.embedder import Vectors, normalised
from foreword_studies.coding.drafting.linkage import cut, joins, similarities

THEME_SIMILARITY = 0.15
SUBTHEME_SIMILARITY = 0.5
LONELY_SIMILARITY = 0.2
NEIGHBOURS = 5
MOST_THEMES = 20
MOST_SUBTHEMES = 5
SMALLEST_SUBTHEME = 3
CENTRING_DOUBT = 10
"""The mean of a few remarks is mostly their own meaning, so less of it is taken away."""


class Theme(NamedTuple):
    rows: list[int]
    subthemes: list[list[int]]
    """They need not hold all of its rows."""


def centred(vectors: Vectors) -> Vectors:
    """All remarks are about one study, and what they all share tells no theme from another."""
    return normalised(vectors - vectors.sum(axis=0) / (len(vectors) + CENTRING_DOUBT))


def group(vectors: Vectors, wanted: int | None = None) -> list[Theme]:
    """The largest first. A row that is in none stands alone."""
    if len(vectors) < 2:
        return []
    blended, closeness = _with_neighbours(centred(vectors))
    company = np.flatnonzero(closeness >= LONELY_SIMILARITY)
    if wanted:
        clusters = _clusters(blended[company], 2, wanted)
    else:
        clusters = _clusters(blended[company], THEME_SIMILARITY, MOST_THEMES)
    themes = []
    for rows in (company[cluster] for cluster in clusters if len(cluster) > 1):
        found = _clusters(blended[rows], SUBTHEME_SIMILARITY, MOST_SUBTHEMES)
        parts = [rows[part].tolist() for part in found if len(part) >= SMALLEST_SUBTHEME]
        themes.append(Theme(rows.tolist(), parts if len(parts) > 1 else []))
    return themes


def _with_neighbours(vectors: Vectors) -> tuple[Vectors, Vectors]:
    """Each with its neighbours added, which evens out wording; and how near the nearest is."""
    blended, closeness = vectors.copy(), np.empty(len(vectors), np.float32)
    count = min(NEIGHBOURS, len(vectors) - 1)
    for block, table in similarities(vectors, np.arange(len(vectors))):
        near = np.argpartition(table, -count, axis=1)[:, -count:]
        found = np.take_along_axis(table, near, axis=1)
        closeness[block] = found.max(axis=1)
        weights = (found >= LONELY_SIMILARITY) / np.float32(2)
        blended[block] += np.einsum("rn,rnd->rd", weights, vectors[near])
    return normalised(blended), closeness


def _clusters(vectors: Vectors, similarity: float, most: int) -> list[list[int]]:
    """Cut at that similarity, or further up where that leaves too many."""
    tree = joins(vectors)
    above = sum(join.similarity >= similarity for join in tree)
    return cut(len(vectors), tree[: max(above, len(vectors) - most)])
