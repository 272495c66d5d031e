"""Finding a glossary's terms in a source, and their translations in a target."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from foreword_models.catalog.card import base_language
from foreword_models.matching.inflection import Inflection
from foreword_models.matching.tokens import HANGUL, Token, tokens
from foreword_models.prediction.request import Term

_LONGEST_ACRONYM = 5


class GlossaryEntry(NamedTuple):
    source: str
    targets: tuple[str, ...]
    """The translations allowed, the preferred one first."""
    forbidden: tuple[str, ...] = ()
    note: str = ""


class Glossary:
    def __init__(
        self, entries: Iterable[GlossaryEntry], source_lang: str, target_lang: str
    ) -> None:
        self._source = Inflection(base_language(source_lang))
        self._target = Inflection(base_language(target_lang))
        self._by_stems: dict[str, list[GlossaryEntry]] = {}
        self._beginnings: set[str] = set()
        for entry in entries:
            stems = ""
            for token in tokens(entry.source):
                self._beginnings.add(stems)
                stems += self._source.stem(token.text.casefold()) + " "
            self._by_stems.setdefault(stems, []).append(entry)

    def find(self, source: str) -> list[tuple[Term, str]]:
        """Terms with their notes, in the order of the text. Of two that overlap, the longer."""
        found = sorted(self._occurrences(source), key=lambda hit: hit[0].start - hit[0].end)
        covered = bytearray(len(source))
        kept = []
        for term, note in found:
            if not any(covered[term.start : term.end]):
                covered[term.start : term.end] = b"\1" * (term.end - term.start)
                kept.append((term, note))
        return sorted(kept)

    def uses(self, target_text: str, term_text: str) -> bool:
        """Whether a translation has a term in some form."""
        wanted = [self._target.stem(token.text.casefold()) for token in tokens(term_text)]
        stems = [self._target.stems(token.text.casefold()) for token in tokens(target_text)]
        return any(
            all(stem in stems[first + n] for n, stem in enumerate(wanted))
            for first in range(len(stems) - len(wanted) + 1)
        )

    def _occurrences(self, source: str) -> Iterator[tuple[Term, str]]:
        words = tokens(source)
        stems = [self._source.stems(word.text.casefold()) for word in words]
        for first, word in enumerate(words):
            if HANGUL.match(word.text) and word.start and HANGUL.match(source, word.start - 1):
                continue
            paths = [""]
            for last in range(first, len(words)):
                paths = [f"{path}{stem} " for path in paths for stem in sorted(stems[last])]
                entries = [entry for path in paths for entry in self._by_stems.get(path, ())]
                if entries := self._closest(entries, words[first : last + 1]):
                    yield _merged(entries, word.start, words[last].end)
                if not (paths := [path for path in paths if path in self._beginnings]):
                    break

    def _closest(self, entries: list[GlossaryEntry], words: Sequence[Token]) -> list[GlossaryEntry]:
        return entries


def _merged(entries: list[GlossaryEntry], start: int, end: int) -> tuple[Term, str]:
    targets = dict.fromkeys(target for entry in entries for target in entry.targets)
    forbidden = dict.fromkeys(target for entry in entries for target in entry.forbidden)
    notes = dict.fromkeys(entry.note for entry in entries if entry.note)
    return Term(start, end, tuple(targets), tuple(forbidden)), "\n".join(notes)
