"""What a model expects next."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from foreword_models.engines.vocabulary import Vocabulary

Probabilities = NDArray[np.float32]
Ranking = list[tuple[float, int]]
RANKED = 8


class Distribution:
    """Built on a worker thread, with the costly rankings made there and not on a keystroke."""

    __slots__ = ("_rankings", "_vocabulary", "joining", "probabilities", "word_ends")

    def __init__(self, logits: Any, vocabulary: Vocabulary) -> None:
        values: Probabilities = np.asarray(logits, np.float32).ravel().take(vocabulary.model_ids)
        values -= values.max()
        np.maximum(values, -60, out=values)  # Subnormal numbers make later arithmetic crawl.
        np.exp(values, out=values)
        values /= values.sum()
        self.probabilities = values
        joining = values * vocabulary.joins
        self.joining = _rank(joining, 0)
        self.word_ends = max(1 - float(joining.sum()), 1e-9)
        """The probability that the word so far is whole."""
        self._vocabulary = vocabulary
        self._rankings: dict[bytes, tuple[float, Ranking]] = {}
        self.starting_with(b"")
        self.starting_with(b" ")

    @classmethod
    def restore(
        cls,
        vocabulary: Vocabulary,
        probabilities: Probabilities,
        joining: Ranking,
        word_ends: float,
        rankings: dict[bytes, tuple[float, Ranking]],
    ) -> "Distribution":
        """One that was built on another machine."""
        self = cls.__new__(cls)
        self._vocabulary, self.probabilities, self._rankings = vocabulary, probabilities, rankings
        self.joining, self.word_ends = joining, word_ends
        return self

    def starting_with(self, beginning: bytes) -> tuple[float, Ranking]:
        """The probability of all tokens that begin so, and the likeliest of them."""
        if beginning not in self._rankings:
            span = self._vocabulary.starting_with(beginning)
            if span.start == span.stop:
                return 0.0, []
            values = self.probabilities[span]
            self._rankings[beginning] = float(values.sum()), _rank(values, span.start)
        return self._rankings[beginning]

    @property
    def likeliest(self) -> tuple[float, int]:
        return self.starting_with(b"")[1][0]


def _rank(values: Probabilities, offset: int) -> Ranking:
    """Sorting only what is near the top is many times quicker than partitioning it all."""
    top = values.max()
    contenders = (values >= top * 0.01).nonzero()[0]
    if len(contenders) < RANKED:
        contenders = (values >= top * 1e-5).nonzero()[0]
    best = contenders[(-values[contenders]).argsort()[:RANKED]]
    return list(zip(values[best].tolist(), (best + offset).tolist(), strict=True))
