"""Simulated raters who choose between pairs, each by the taste of their group."""

from itertools import combinations

import numpy as np

Choices = list[tuple[int, int, int]]


def choices(worth: np.ndarray, seed: int, share: float = 1.0) -> Choices:
    """Winner, loser and rater. `worth` has a row for each rater, who meets `share` of the pairs."""
    random = np.random.default_rng(seed)
    pairs = list(combinations(range(worth.shape[1]), 2))
    made = []
    for rater, own in enumerate(worth):
        for n in random.permutation(len(pairs))[: round(share * len(pairs))]:
            a, b = pairs[n]
            made.append((a, b, rater) if own[a] - own[b] > random.logistic() else (b, a, rater))
    return made


def two_tastes(items: int, majority: int, minority: int, seed: int) -> np.ndarray:
    """The majority likes item 0 best. The minority likes the last, which the majority dislikes."""
    random = np.random.default_rng(seed)
    main, other = np.linspace(2.5, -2.5, items), random.uniform(-2.5, 1.5, items)
    main[0], other[-1], other[0] = 3.5, 3.5, -1
    return np.array([main] * majority + [other] * minority)


def one_taste(items: int, raters: int, seed: int, careless: int = 0) -> np.ndarray:
    """All agree, some more surely than others, and the careless choose at random."""
    random = np.random.default_rng(seed)
    care = np.concatenate([random.uniform(0.5, 2, raters - careless), np.zeros(careless)])
    return np.outer(care, random.normal(size=items))
