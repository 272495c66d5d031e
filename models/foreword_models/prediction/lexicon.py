"""A word list, which guesses how a word goes on without another call to the model."""

from functools import lru_cache

import numpy as np
from spellchecker import SpellChecker

from foreword_models.engines.vocabulary import Vocabulary, prefix_range

UNCOUNTED = 50
"""The list gives this frequency to every word that its corpus lacked."""
GUESSES = 3


class Lexicon:
    """English words with their frequencies, and the token that each begins with."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        frequencies: dict[bytes, float] = {}
        for word, count in SpellChecker("en").word_frequency.items():
            if count > UNCOUNTED and word.isascii():
                # The counts come from film subtitles; flattened, they suit prose better.
                weight = count**0.8
                frequencies[f" {word}".encode()] = weight
                frequencies[f" {word.capitalize()}".encode()] = weight
                frequencies[word.capitalize().encode()] = weight  # After a quote or line break.
        self._words = sorted(frequencies)
        self._weights = np.array([frequencies[word] for word in self._words], np.float32)
        # One long text tokenizes many times faster than its words do one by one.
        lines = np.array(vocabulary.encode(b"\n".join([b"", *self._words]).decode()))
        self._first_tokens = lines[1:][lines[:-1] == vocabulary.encode("\n")[-1]]
        self.complete = lru_cache(4096)(self._complete)

    def _complete(self, first_token: int, so_far: bytes, typed: bytes) -> list[tuple[float, bytes]]:
        """Of the words that begin with this token and text, the likeliest that fit `typed`."""
        span = prefix_range(self._words, so_far)
        weights = self._weights[span] * (self._first_tokens[span] == first_token)
        total = weights.sum()
        fitting = prefix_range(self._words, max(typed, so_far, key=len))
        weights = weights[fitting.start - span.start : fitting.stop - span.start]
        best = (-weights).argsort()[:GUESSES].tolist()
        return [
            (float(weights[place] / total), self._words[fitting.start + place])
            for place in best
            if weights[place]
        ]
