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
CANDIDATES = 8
"""From each memory: enough for the segment itself and all of a language's plural forms."""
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

    def matches(self, segment: Segment, from_job: bool = True) -> list[tuple[Match, str]]:
        """The best first, each with where it comes from."""
        found = [
            self._judged(memory, key, match, segment)
            for memory in self.memories
            for key, match in memory.entries.matches(segment.source, CANDIDATES)
            if key[0] != self.job.id or (from_job and key[2] != segment.id)
        ]
        distinct: dict[str, tuple[Match, str]] = {}
        for match, name in sorted(found, key=lambda each: -each[0].score):
            distinct.setdefault(match.target, (match, name))
        return list(distinct.values())[:MATCHES]

    def guidance(self, segment: Segment) -> Guidance:
        best, terms = self.matches(segment), self.glossary.find(segment.source)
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

    def _judged(
        self, memory: NamedMemory, key: EntryKey, match: Match, segment: Segment
    ) -> tuple[Match, str]:
        """A text for Portugal is never an exact match for Brazil, nor a dual for a plural."""
        name, form = self._name(memory, key), memory.forms.get(key, "")
        is_other_form = bool(segment.form) and form != segment.form
        if is_other_form or not same_region(key[1], self.job.target_lang or ""):
            match = match._replace(score=min(match.score, 99))
        return match, f"{name} · {form}" if is_other_form and form else name

    def _name(self, memory: NamedMemory, key: EntryKey) -> str:
        holder, lang, _ = key
        name = "This document" if holder == self.job.id else memory.names.get(holder, "")
        return name if same_region(lang, self.job.target_lang or "") else f"{name} ({lang})"
