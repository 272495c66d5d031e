"""Which of a language's words are worth teaching, and when two are forms of one."""

from functools import cache, lru_cache
from heapq import nlargest

from foreword_models.catalog.card import base_language
from foreword_models.matching.inflection import Inflection
from foreword_models.matching.tokens import Token, tokens
from foreword_models.word_lists import read_counts

FUNCTION_WORDS = 200
"""So many of the commonest words are taken for them."""
SHORTEST = 4


class TellingWords:
    def __init__(self, language: str) -> None:
        self.language = base_language(language)
        self.inflection = Inflection(self.language)
        self.stem = lru_cache(100_000)(self.inflection.stem)
        counts = read_counts(self.language)
        self._common = frozenset(nlargest(FUNCTION_WORDS, counts, key=counts.__getitem__))

    def carries_meaning(self, word: str) -> bool:
        """No function word, number or mark. An acronym may be short, as may a caseless word."""
        is_short = len(word) < SHORTEST and (word.islower() or word.istitle())
        return word[:1].isalpha() and not is_short and word.casefold() not in self._common

    def content(self, text: str) -> list[Token]:
        return [word for word in tokens(text) if self.carries_meaning(word.text)]


@cache
def telling_words(language: str) -> TellingWords:
    return TellingWords(language)
