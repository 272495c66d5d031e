"""Finding a glossary's terms in a source, and their translations in a target."""

import copy
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from foreword_models.catalog.card import base_language
from foreword_models.matching.inflection import LONGEST_ACRONYM, Fit, Inflection
from foreword_models.matching.tokens import Token, is_inside_korean_word, tokens
from foreword_models.prediction.request import Term

LONGEST_TERM = 300
"""In characters. The tree of stems grows with the square of a term's length."""
_COMPOUNDING = {"de", "nl", "da", "sv", "no", "nb", "nn", "is", "fi", "et", "hu", "af"}
_LINKS = ("", "s", "n", "en", "es", "e")
_SHORTEST_PART = 4
_LONGEST_COMPOUND = 80


class GlossaryEntry(NamedTuple):
    source: str
    targets: tuple[str, ...]
    """The translations allowed, the preferred one first."""
    forbidden: tuple[str, ...] = ()
    note: str = ""
    holder: int = 0
    """Which of several glossaries it comes from. The lowest is preferred."""


def term_key(text: str) -> str:
    """The same for two ways to type one term. Letter case counts only in an acronym."""
    words = unicodedata.normalize("NFC", text.replace("’", "'")).split()
    return " ".join(
        word if word.isupper() and 1 < len(word) <= LONGEST_ACRONYM else word.casefold()
        for word in words
    )


class Glossary:
    def __init__(
        self, entries: Iterable[GlossaryEntry], source_lang: str, target_lang: str
    ) -> None:
        self._source = Inflection(base_language(source_lang))
        self._target = Inflection(base_language(target_lang))
        self._words_of = lru_cache(256)(_words_of)
        """A translation is searched once for each term of its source."""
        # A tree of stems, kept flat: the terms at each path, and the paths that go further.
        self._by_stems: dict[str, list[GlossaryEntry]] = {}
        self._beginnings: set[str] = set()
        for entry in entries:
            if len(entry.source) <= LONGEST_TERM:
                self._by_stems.setdefault(self._open_path(entry.source), []).append(entry)

    def amended(self, changes: Iterable[GlossaryEntry]) -> "Glossary":
        """A quick copy, in which each change replaces its holder's translations of that term.

        What was forbidden stays so. A change without translations withdraws the term.
        """
        new = copy.copy(self)
        new._by_stems, new._beginnings = dict(self._by_stems), set(self._beginnings)
        placed = [(new._open_path(change.source), change) for change in changes]
        for path, change in placed:
            term = change.holder, term_key(change.source)
            new._by_stems[path] = [
                entry._replace(targets=()) if is_replaced else entry
                for entry in new._by_stems.get(path, ())
                if not (is_replaced := (entry.holder, term_key(entry.source)) == term)
                or entry.forbidden
                or change.targets
            ]
        for path, change in placed:
            if change.targets:
                entries = (*new._by_stems[path], change)
                new._by_stems[path] = sorted(entries, key=lambda entry: entry.holder)
        return new

    def _open_path(self, term: str) -> str:
        path = ""
        for token in tokens(term):
            self._beginnings.add(path)
            path += f"{self._source.stem(token.text)} "
        return path

    def find(self, source: str) -> list[tuple[Term, str]]:
        """Terms with their notes, in the order of the text. Of two that overlap, the longer."""
        words = tokens(source)
        found = [_merged(*occurrence) for occurrence in self._occurrences(words)]
        if self._source.language in _COMPOUNDING:
            found += (part for word in words for part in self._parts(word))
        covered = bytearray(len(source))
        kept = []
        for term, note in sorted(found, key=lambda hit: hit[0].start - hit[0].end):
            if not any(covered[term.start : term.end]):
                covered[term.start : term.end] = b"\1" * (term.end - term.start)
                kept.append((term, note))
        return sorted(kept)

    def entries_in(self, source: str) -> list[GlossaryEntry]:
        """All whose terms the source has, those inside a longer one too."""
        found = self._occurrences(tokens(source), Fit.INFLECTED)
        return [entry for entries, _, _ in found for entry in entries]

    def uses(self, target_text: str, term_text: str, loosely: bool = True) -> bool:
        """Whether a translation has a term in some form.

        A term that is required gets the benefit of the doubt: a related word will do, and so will
        a part of a compound. A forbidden one is looked for strictly, as in a source.
        """
        target = self._target
        if not loosely:
            return bool(
                Glossary([GlossaryEntry(term_text, ())], target.language, "").find(target_text)
            )
        words, wanted = self._words_of(target_text), self._words_of(term_text)
        if target.language in _COMPOUNDING:
            run = target.stem("".join(wanted))
            if len(run) >= _SHORTEST_PART and any(run in target.bare(word) for word in words):
                return True
        return bool(wanted) and any(
            all(map(target.resembles, words[first + 1 :], wanted[1:]))
            for first in range(len(words) - len(wanted) + 1)
            if target.resembles(words[first], wanted[0])
        )

    def _occurrences(
        self, words: list[Token], least: Fit | None = None
    ) -> Iterator[tuple[list[GlossaryEntry], int, int]]:
        stems = [self._source.stems(word.text) for word in words]
        for first in range(len(words)):
            if is_inside_korean_word(words, first):
                continue
            paths = [""]
            for last in range(first, len(words)):
                paths = [f"{path}{stem} " for path in paths for stem in stems[last]]
                if not self._by_stems.keys().isdisjoint(paths):
                    texts = [word.text for word in words[first : last + 1]]
                    if entries := self._closest(paths, texts, least):
                        yield entries, words[first].start, words[last].end
                if not (paths := [path for path in paths if path in self._beginnings]):
                    break

    def _parts(self, word: Token) -> list[tuple[Term, str]]:
        """The two terms that a compound consists of. One alone could be there by chance."""
        text = word.text
        if len(text) != word.end - word.start or len(text) > _LONGEST_COMPOUND:
            return []
        for cut in range(_SHORTEST_PART, len(text) - _SHORTEST_PART + 1):
            if head := self._entries_for(text[cut:].capitalize() if text.istitle() else text[cut:]):
                for link in filter(text[:cut].endswith, _LINKS):
                    if modifier := self._entries_for(text[: cut - len(link)]):
                        middle = word.start + cut
                        return [
                            _merged(modifier, word.start, middle),
                            _merged(head, middle, word.end),
                        ]
        return []

    def _entries_for(self, word: str) -> list[GlossaryEntry]:
        return self._closest([f"{stem} " for stem in self._source.stems(word)], [word])

    def _closest(
        self, paths: list[str], words: list[str], least: Fit | None = None
    ) -> list[GlossaryEntry]:
        """Of the entries with these stems, those that fit best. Letter case only orders them."""
        fits = [
            (self._source.fit(words, self._words_of(entry.source)), entry)
            for path in paths
            for entry in self._by_stems.get(path, ())
        ]
        best = max((fit for fit, _ in fits), default=Fit.NONE)
        least = least or (Fit.OTHER_CASE if best == Fit.EXACT else max(best, Fit.INFLECTED))
        return [entry for fit, entry in sorted(fits, key=lambda pair: -pair[0]) if fit >= least]


def _words_of(text: str) -> list[str]:
    return [token.text for token in tokens(text)]


def _merged(entries: list[GlossaryEntry], start: int, end: int) -> tuple[Term, str]:
    """A translation that one entry allows is allowed, whatever another says."""
    targets = dict.fromkeys(target for entry in entries for target in entry.targets)
    forbidden = dict.fromkeys(t for entry in entries for t in entry.forbidden if t not in targets)
    notes = dict.fromkeys(line for entry in entries for line in entry.note.splitlines() if line)
    return Term(start, end, tuple(targets), tuple(forbidden)), "\n".join(notes)
