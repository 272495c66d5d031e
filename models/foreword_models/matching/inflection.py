"""Telling when two words are forms of one."""

import re
import unicodedata
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache

import Stemmer
from rapidfuzz.distance import Prefix

from foreword_models.matching.plurals import base_forms

_NEAREST_STEMMER = {"nb": "no", "nn": "no", "hr": "sr", "bs": "sr", "gl": "pt"}
_AGGLUTINATING = {"tr", "fi", "hu", "et"}
_SHORTEST_STEM = 4
_LONGEST_ENDING = 3
LONGEST_ACRONYM = 5
_REMEMBERED_WORDS = 8192
_FINAL_VOWEL = re.compile(rf"(?<=.{{{_SHORTEST_STEM}}})[aeiouyáéíýаеиіоуыяь]$")
_ACCENTS = re.compile("[\u0300-\u036f]")
# Snowball also joins words that are only related: `Zahl` and `Zahlung`, `set` and `setting`.
_DERIVING = re.compile("ion|ment|ique|ung|lich|isch|heit|keit|idad|ism|isti")
_ENGLISH_TERM_ENDING = re.compile("[ey]?|i?e?s")
_ENGLISH_WORD_ENDING = re.compile("[ey]?|i?e?[sd]|.?(?:ed|ing)")


class Fit(IntEnum):
    NONE = 0
    INFLECTED = 1
    OTHER_CASE = 2
    EXACT = 3
    ACRONYM = 4


class Inflection:
    """By Snowball's stemmers. A language without one is taken to add a few letters to a stem."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._snowball: Callable[[str], str] | None
        try:
            self._snowball = Stemmer.Stemmer(_NEAREST_STEMMER.get(language, language), 0).stemWord
        except KeyError:
            self._snowball = None
        # A job has the same few thousand words over and over.
        self.stem, self.stems, self.bare = (
            lru_cache(_REMEMBERED_WORDS)(self._stem),
            lru_cache(_REMEMBERED_WORDS)(self._stems),
            lru_cache(_REMEMBERED_WORDS)(self._bare),
        )

    def _stem(self, word: str) -> str:
        word = self._lower(word)
        return self._snowball(word) if self._snowball else _FINAL_VOWEL.sub("", word)

    def _stems(self, word: str) -> tuple[str, ...]:
        """The stems of the terms that a word in a text may be a form of."""
        lower = self._lower(word)
        found = [self.stem(form) for form in (lower, *self._singulars(word))]
        if self.language in _AGGLUTINATING:
            found.append(self.stem(found[0]))  # `işlemler` gives `işlem`, but that gives `işle`.
        if not self._snowball:
            shortest = max(_SHORTEST_STEM, len(lower) - _LONGEST_ENDING)
            found += (lower[:length] for length in range(shortest, len(lower) + 1))
        return tuple(dict.fromkeys(found))

    def fit(self, words: list[str], term: list[str]) -> Fit:
        """For words that have the term's stems."""
        shouted = len(term) > 1 and all(map(str.isupper, filter(str.isalpha, term)))
        shouted = shouted and sum(map(len, term)) > 2 * LONGEST_ACRONYM
        fits = []
        for word, part in zip(words, term, strict=True):
            acronym = part.isupper() and min(2, len(term)) <= len(part) <= LONGEST_ACRONYM
            if acronym and not shouted:
                fit = {part: Fit.ACRONYM, f"{part}s": Fit.INFLECTED}.get(word, Fit.NONE)
            elif self._lower(word) == self._lower(part):
                fit = Fit.EXACT if word == part else Fit.OTHER_CASE
            else:
                fit = Fit.INFLECTED if self._is_inflected(word, part) else Fit.NONE
            fits.append(fit)
        return min(fits)

    def resembles(self, word: str, term: str) -> bool:
        """Generous, because stemmers miss forms, and people leave accents off capitals."""
        if self.stem(term) in self.stems(word):
            return True
        word, term = self.bare(word), self.bare(term)
        needed = max(_SHORTEST_STEM, len(term) - 2, len(word) - _LONGEST_ENDING - 1)
        return word == term or Prefix.similarity(word, term) >= needed

    def _bare(self, word: str) -> str:
        return _ACCENTS.sub("", unicodedata.normalize("NFD", self._lower(word)))

    def _lower(self, word: str) -> str:
        if self.language in ("tr", "az"):
            word = word.replace("I", "ı").replace("İ", "i")
        return word.casefold()

    def _singulars(self, word: str) -> list[str]:
        """Those that Snowball does not find, as of `Autos`, `PCs` and `analyses`."""
        lower = self._lower(word)
        plain = word.endswith(("s", "x")) and (len(word) > _SHORTEST_STEM or word[:-1].isupper())
        return [lower[:-1]] * plain + base_forms(lower, self.language)

    def _is_inflected(self, word: str, term: str) -> bool:
        """For two words with one stem: whether they differ in form only, and not in meaning."""
        if self.language == "de" and term.istitle() and word.islower():
            return False  # `vertragen` is no form of the noun `Vertrag`.
        if self._lower(term) in self._singulars(word):
            return True
        word, term = self.bare(word), self.bare(term)
        shared = Prefix.similarity(word, term)
        if self.language != "en":
            suffixes = (*_DERIVING.finditer(word), *_DERIVING.finditer(term))
            return all(suffix.end() <= shared for suffix in suffixes)
        return bool(
            _ENGLISH_TERM_ENDING.fullmatch(term, shared)
            and _ENGLISH_WORD_ENDING.fullmatch(word, shared)
        )
