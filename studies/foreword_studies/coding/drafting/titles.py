"""The terms that set a group of remarks apart."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from os.path import commonprefix

from foreword_models.engines.embedder import Vectors

TERMS = 3
CANDIDATES = 40
SHARED_STEM = 4


def distinctive(
    inside: Sequence[set[str]],
    around: Counter[str],
    total: int,
    centre: Vectors,
    embed: Callable[[Sequence[str]], Vectors],
) -> list[str]:
    """`around` says how many of `total` remarks have each term, these among them.

    A term must be commoner here than around, and mean what the group means. The second test
    keeps out the small words of any language.
    """
    counts = Counter(term for terms in inside for term in terms)
    surprise = {
        term: count * math.log(count * (total + 1) / (len(inside) * around[term]))
        for term, count in counts.items()
    }
    candidates = sorted(surprise, key=lambda term: (-surprise[term], -len(term), term))[:CANDIDATES]
    fits = (embed(candidates) @ centre).tolist()
    scores = {
        term: fit * abs(fit) * math.sqrt(max(surprise[term], 1e-6))
        for term, fit in zip(candidates, fits, strict=True)
    }
    chosen: list[str] = []
    for term in sorted(candidates, key=lambda term: -scores[term]):
        if all(len(commonprefix([term, other])) < SHARED_STEM for other in chosen):  # noqa: RUF071
            chosen.append(term)
    return chosen[:TERMS]
