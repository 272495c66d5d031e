"""Lessons that share a source, merged into a tree of tokens that one pass can read."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword_models.engines.vocabulary import Tokens
from foreword_studies.training.fitting.lessons import Lesson

Integers = NDArray[np.int32]
Reals = NDArray[np.float32]
FULL_TREE = 256
"""Attention costs the square of a tree's size, so only a single lesson makes a larger one."""


class Pair(NamedTuple):
    """Each side lists its nodes from where the two part."""

    weight: float
    chosen: list[int]
    rejected: list[int]


class Tree(NamedTuple):
    """Each node is a token, which its parent predicts. A parent comes before its children."""

    source: Integers
    tokens: Integers
    parents: Integers
    taught: Reals
    """Each node's weight in the likelihood."""
    held: Reals
    """How firmly its parent is held to what the untrained model expects."""
    pairs: list[Pair]

    @property
    def teaches(self) -> bool:
        return bool(self.taught.any() or self.pairs)


def grow(lessons: Iterable[Lesson], unknown: int, max_nodes: int) -> Iterator[Tree]:
    """Lessons that belong together must come together. One too long for the model is left out."""
    growing = _Growing(())
    for lesson in lessons:
        size = len(lesson.chosen) + len(lesson.rejected[lesson.parting :])
        if max(size, len(lesson.source)) > max_nodes:
            continue
        is_full = growing.size_with(lesson) > max(min(FULL_TREE, max_nodes), len(growing.nodes))
        if lesson.source != growing.source or is_full:
            yield from growing.finished(unknown)
            growing = _Growing(lesson.source)
        growing.add(lesson)
    yield from growing.finished(unknown)


class _Growing:
    def __init__(self, source: Tokens) -> None:
        self.source = source
        self.nodes: dict[tuple[int, int], int] = {}
        """For a parent and a token, the node."""
        self.spans: list[tuple[Lesson, list[int]]] = []
        self.pairs: list[Pair] = []

    def size_with(self, lesson: Lesson) -> int:
        on_branch = min(self._lacking(lesson.rejected), len(lesson.rejected) - lesson.parting)
        return len(self.nodes) + self._lacking(lesson.chosen) + on_branch

    def add(self, lesson: Lesson) -> None:
        chosen = self._walk(lesson.chosen)
        self.spans.append((lesson, chosen[lesson.start :]))
        if lesson.rejected:
            rejected = self._walk(lesson.rejected)[lesson.parting :]
            self.pairs.append(Pair(lesson.weight, chosen[lesson.parting :], rejected))

    def finished(self, unknown: int) -> Iterator[Tree]:
        texts, others, held = np.zeros((3, len(self.nodes)), np.float32)
        for lesson, nodes in self.spans:
            (held if lesson.is_held else texts if lesson.is_text else others)[nodes] += (
                lesson.weight
            )
        parents, tokens = np.array(list(self.nodes), np.int32).reshape(-1, 2).T
        # A pair's better side is mostly part of a text. Counted twice, it would teach that the
        # model's first guess is wrong more often than it is.
        taught = np.maximum(texts, others)
        held[np.isin(parents, parents[taught > 0])] = 0
        taught[tokens == unknown] = 0
        if taught.any() or held.any() or self.pairs:
            yield Tree(np.array(self.source, np.int32), tokens, parents, taught, held, self.pairs)

    def _walk(self, path: Tokens) -> list[int]:
        nodes, node = [], -1
        for token in path:
            node = self.nodes.setdefault((node, token), len(self.nodes))
            nodes.append(node)
        return nodes

    def _lacking(self, path: Tokens) -> int:
        node = -1
        for depth, token in enumerate(path):
            if (node := self.nodes.get((node, token), -1)) < 0:
                return len(path) - depth
        return 0
