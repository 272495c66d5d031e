"""Telling when two words are forms of one."""

import re
from collections.abc import Callable

import Stemmer
from rapidfuzz.distance import Prefix

_NEAREST_STEMMER = {"nb": "no", "nn": "no", "hr": "sr", "bs": "sr", "gl": "pt"}
_SHORTEST_STEM = 4
_LONGEST_ENDING = 3
_FINAL_VOWEL = re.compile(rf"(?<=.{{{_SHORTEST_STEM}}})[aeiouyáéíýаеиоуыяь]$")
# Snowball also joins `position` with `positive`, and `setting` with `set`.
_ENGLISH_TERM_ENDING = re.compile("[ey]?|i?e?s")
_ENGLISH_WORD_ENDING = re.compile("[ey]?|i?e?[sd]|.?(?:ed|ing)")


class Inflection:
    """All words are given in lower case."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._snowball: Callable[[str], str] | None
        try:
            self._snowball = Stemmer.Stemmer(_NEAREST_STEMMER.get(language, language), 0).stemWord
        except KeyError:
            self._snowball = None

    def stem(self, word: str) -> str:
        return self._snowball(word) if self._snowball else _FINAL_VOWEL.sub("", word)

    def stems(self, word: str) -> set[str]:
        """The stems of the terms that a word in a text may be a form of."""
        found = {self.stem(word)}
        if not self._snowball:
            shortest = max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)
            found.update(word[:length] for length in range(shortest, len(word) + 1))
        elif len(word) > _SHORTEST_STEM and word[-1] in "sx":
            found.add(self.stem(word[:-1]))  # Snowball leaves `Autos` and `menus` as they are.
        return found

    def is_inflected(self, word: str, term: str) -> bool:
        """For two words with one stem: whether they differ in form only, and not in meaning."""
        if self._language != "en":
            return True
        shared = Prefix.similarity(word, term)
        return bool(
            _ENGLISH_TERM_ENDING.fullmatch(term, shared)
            and _ENGLISH_WORD_ENDING.fullmatch(word, shared)
        )
