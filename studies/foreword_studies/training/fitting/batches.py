"""Trees of about one size, padded into tensors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from foreword_studies.training.fitting.trees import Tree


class Batch(NamedTuple):
    sources: Tensor
    """Padded with -1."""
    inputs: Tensor
    """The nodes that have children, a row for each tree."""
    depths: Tensor
    sees: Tensor
    """For each input, which others are on its path."""
    places: Tensor
    """The inputs, counted through all rows, whose predictions matter."""
    held: Tensor
    """For each place."""
    picks: Tensor
    """For each node that matters, the index of its parent in `places`."""
    tokens: Tensor
    taught: Tensor
    pairs: Tensor
    """Each pair's weight."""
    members: Tensor
    """The picks that make up the pairs' sides."""
    sides: Tensor
    """For each member, twice its pair's number, and one more on the rejected side."""


def arrange(trees: Sequence[Tree], max_tokens: int) -> list[list[Tree]]:
    """Each step teaches and holds at once. In turns, each would undo the other's work."""
    taught = bucket([tree for tree in trees if tree.teaches], max_tokens)
    held = bucket([tree for tree in trees if not tree.teaches], max_tokens) or [[]]
    steps = range(max(len(taught), len(held)))
    return [taught[step % len(taught)] + held[step % len(held)] for step in steps]


def bucket(trees: Sequence[Tree], max_tokens: int) -> list[list[Tree]]:
    buckets: list[list[Tree]] = []
    widest = 0
    for tree in sorted(trees, key=lambda tree: (len(tree.tokens), len(tree.source))):
        widest = max(widest, len(tree.source))
        if not buckets or (len(buckets[-1]) + 1) * (widest + len(tree.tokens)) > max_tokens:
            buckets.append([])
            widest = len(tree.source)
        buckets[-1].append(tree)
    return buckets


def collate(trees: Sequence[Tree], device: torch.device) -> Batch:
    read = [np.unique(tree.parents[1:]) for tree in trees]
    width = max(map(len, read))
    inputs = np.zeros((len(trees), width), np.int64)
    sees = np.tile(np.eye(width, dtype=bool), (len(trees), 1, 1))
    pairs: list[float] = []
    parent_places, members, sides, offset = [], [], [], 0
    for row, (tree, nodes) in enumerate(zip(trees, read, strict=True)):
        columns = np.searchsorted(nodes, tree.parents)
        inputs[row, : len(nodes)] = tree.tokens[nodes]
        for column, parent in enumerate(columns[nodes[1:]], 1):
            sees[row, column] |= sees[row, parent]
        parent_places.append(row * width + columns)
        for pair in tree.pairs:
            members += [offset + node for node in pair.chosen + pair.rejected]
            sides += [2 * len(pairs)] * len(pair.chosen) + [2 * len(pairs) + 1] * len(pair.rejected)
            pairs.append(pair.weight)
        offset += len(tree.tokens)
    tokens = np.concatenate([tree.tokens for tree in trees])
    taught = np.concatenate([tree.taught for tree in trees])
    held = np.concatenate([tree.held for tree in trees])
    kept = np.union1d(np.flatnonzero(taught + held), np.array(members, int))
    places, picks = np.unique(np.concatenate(parent_places)[kept], return_inverse=True)
    arrays = (
        inputs,
        sees.sum(-1) - 1,
        sees,
        places,
        np.bincount(picks, held[kept]).astype(np.float32),
        picks,
        tokens[kept].astype(np.int64),
        taught[kept],
        np.array(pairs, np.float32),
        np.searchsorted(kept, members),
        np.array(sides, np.int64),
    )
    sources = pad_sequence([torch.tensor(tree.source).long() for tree in trees], True, -1)
    return Batch(sources.to(device), *(torch.from_numpy(array).to(device) for array in arrays))
