"""One job's memories and glossary, side by side. Its look-ups block, so they run on a thread."""

from dataclasses import dataclass
from typing import NamedTuple

from foreword.languages import same_region
from foreword.references.sources import EntryKey, NamedMemory
from foreword.text.document import Document
from foreword.text.segment import Segment
from foreword_models.matching.terms import Glossary
from foreword_models.prediction.request import Match, Term

MATCHES = 3
CONCORDANCE_HITS = 30


class Guidance(NamedTuple):
    """What the references hold for one segment."""

    matches: tuple[Match, ...] = ()
    names: tuple[str, ...] = ()
    """Where each match comes from."""
    terms: tuple[Term, ...] = ()
    notes: tuple[str, ...] = ()
    """Each term's."""


@dataclass(frozen=True)
class Desk:
    job: Document
    memories: list[NamedMemory]
    """Of equal matches, the one from the earlier memory is taken."""
    glossary: Glossary

    def guidance(self, segment: Segment) -> Guidance:
        found = [
            (self._for_region(key, match), self._name(memory, key))
            for memory in self.memories
            for key, match in memory.entries.matches(segment.source, MATCHES + 1)
            if (key[0], key[2]) != (self.job.id, segment.id)
        ]
        distinct: dict[str, tuple[Match, str]] = {}
        for match, name in sorted(found, key=lambda each: -each[0].score):
            distinct.setdefault(match.target, (match, name))
        best, terms = list(distinct.values())[:MATCHES], self.glossary.find(segment.source)
        return Guidance(
            tuple(match for match, _ in best),
            tuple(name for _, name in best),
            tuple(term for term, _ in terms),
            tuple(note for _, note in terms),
        )

    def concordance(self, query: str) -> list[dict[str, str]]:
        distinct: dict[tuple[str, str], dict[str, str]] = {}
        for memory in self.memories:
            for key, source, target in memory.entries.concordance(query, CONCORDANCE_HITS):
                hit = {"source": source, "target": target, "name": self._name(memory, key)}
                distinct.setdefault((source, target), hit)
        return list(distinct.values())[:CONCORDANCE_HITS]

    def _for_region(self, key: EntryKey, match: Match) -> Match:
        """A text for Portugal is never an exact match for Brazil."""
        is_home = same_region(key[1], self.job.target_lang or "")
        return match if is_home else match._replace(score=min(match.score, 99))

    def _name(self, memory: NamedMemory, key: EntryKey) -> str:
        holder, lang, _ = key
        name = "This document" if holder == self.job.id else memory.names.get(holder, "")
        return name if same_region(lang, self.job.target_lang or "") else f"{name} ({lang})"
