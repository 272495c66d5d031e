"""Completions for a caret that has text after it."""

import math
from dataclasses import dataclass
from itertools import takewhile

from foreword_models.engines.engine import Engine
from foreword_models.engines.vocabulary import Tokens
from foreword_models.prediction.search import Word
from foreword_models.words import WORD, first_word, inside_word

CANDIDATES = 5
FOLLOWING_WORDS = 3
LONGER_INSERTION = 0.25
"""The chance that more words will come between, so that this one need not fit what follows."""


@dataclass(frozen=True)
class Gap:
    before: str
    after: str

    def fillings(self, words: list[Word]) -> list[Word]:
        """The words as insertions, led by no insertion at all if the caret ends a word."""
        found = {"": Word(0.0, "", None)} if WORD.match(self.before[-1:]) else {}
        for word in words:
            if not (word.ends_sentence or self.repeats(word.text)):
                text = self._insertion(word.text)
                found.setdefault(text, word._replace(text=text))
        return list(found.values())[:CANDIDATES]

    def repeats(self, word: str) -> bool:
        """Whether the word, once whole, is the one that follows anyway."""
        return WORD.findall(self.before[-40:] + word)[-1:] == WORD.findall(first_word(self.after))

    def filled(self, word: Word) -> str:
        following = ""
        for _ in range(FOLLOWING_WORDS):
            following += first_word(self.after[len(following) :])
        return self.before + word.text + following

    def _insertion(self, word: str) -> str:
        if not inside_word(word + self.after[:1], len(word)):
            return word
        rest = first_word(self.after)
        return word.removesuffix(rest) if word.endswith(rest) else f"{word} "


def rank_by_fit(engine: Engine, source: str, words: list[Word], paths: list[Tokens]) -> list[Word]:
    """Weigh each word by the probability of the text with it in place. Calls the model."""
    shared = takewhile(lambda tokens: len(set(tokens)) == 1, zip(*paths, strict=False))
    scores = engine.score(source, paths, len(list(shared)))
    fits = [math.exp(score - max(scores)) for score in scores]
    covered = sum(word.probability for word in words)
    weighed = [
        word._replace(
            probability=LONGER_INSERTION * word.probability
            + (1 - LONGER_INSERTION) * max(covered, 0.5) * fit / sum(fits)
        )
        for word, fit in zip(words, fits, strict=True)
    ]
    return sorted(weighed, key=lambda word: -word.probability)
