"""The texts that may be learned from, as the model would read them. Pure."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from foreword_models.learning.erasures import Erasures
from foreword_models.learning.passages import passage_of
from foreword_models.learning.pieces import sentences
from foreword_models.prediction.steering.spot import plain
from foreword_models.prediction.tagging.stripping import Stripper
from foreword_models.tags import TAG
from foreword_studies.training.example import Example, Kind
from foreword_studies.training.gathering.material import Paper, Project, Row
from foreword_studies.training.gathering.witness import Sighting, Testimony

PASSAGE_CHARACTERS = 1200
"""A longer paragraph is cut, after a sentence if it can be."""
FOREIGN_SHARE = 0.2
"""A paragraph that has more of pasted, imported or unverified text is not the person's own."""
_PASSAGE = re.compile(
    rf"\S(?:.{{0,{PASSAGE_CHARACTERS}}}$|.{{0,{PASSAGE_CHARACTERS}}}(?:[.!?](?= )|\u3002)"
    rf"|.{{0,{PASSAGE_CHARACTERS}}}(?= )|.{{{PASSAGE_CHARACTERS}}})",
    re.MULTILINE,
)
_NOTHING_ERASED = Erasures()


@dataclass(eq=False)
class Passage:
    """A segment of a translation or a memory, or a paragraph of writing."""

    paper: Paper
    number: int
    row: Row
    """Its own stretch, with tags."""
    is_final: bool
    """Otherwise only a thumbs-down in it counts."""
    sightings: list[Sighting] = field(default_factory=list)
    unread: int = 0
    overloaded: int = 0
    """Both count characters."""
    key_gap: float = 0

    def __post_init__(self) -> None:
        has_tags = TAG.search(self.row.source + self.row.text)
        self._stripper = Stripper(self.row.source) if has_tags else None
        self.source, self.text = (
            self.read(self.row.source).rstrip(),
            self.read(self.row.text).rstrip(),
        )

    def read(self, text: str) -> str:
        """The result begins with that for any beginning of the text."""
        return plain(self._stripper.plain(text) if self._stripper else text).lstrip()

    def example(
        self, kind: Kind, before: str, chosen: str, rejected: str = "", ends: bool = False
    ) -> Example:
        whose = self.paper.owner, self.paper.id, self.number
        return Example(kind, self.source, before, chosen, rejected, ends, 1, *whose)

    def whole(self) -> Example:
        return self.example("text", "", self.text, ends=bool(self.source))


class Sieve:
    """Holds back a whole passage if the project has erased any of it from its learning."""

    def __init__(self, project: Project) -> None:
        digests = project.erased_items, project.erased_sentences
        self._erasures = Erasures(*digests) if any(digests) else None

    def passes(self, origin: str, text: str) -> bool:
        return not self._erasures or all(
            self._erasures.learnable(origin, each) == _NOTHING_ERASED.learnable(origin, each)
            for each in sentences(text)
        )


def passages_of(paper: Paper, testimony: Testimony, sieve: Sieve) -> list[Passage]:
    parts = {row.id: list(_parts(paper, row)) for row in paper.segments}

    def at(segment: int, offset: int) -> tuple[int, Passage] | None:
        place = bisect_right(parts[segment], offset, key=lambda part: part[0])
        start, passage = parts[segment][place - 1] if place else (0, None)
        return (start, passage) if passage and offset - start <= len(passage.row.text) else None

    for sighting in testimony.sightings:
        if found := at(sighting.segment, sighting.offset):
            sighting.offset -= found[0]
            found[1].sightings.append(sighting)
    for segment in parts:
        for found in filter(None, (at(segment, n) for n in testimony.unread.get(segment, ()))):
            found[1].unread += 1
        for found in filter(None, (at(segment, n) for n in testimony.overloaded.get(segment, ()))):
            found[1].overloaded += 1
    kept = []
    for _, passage in (part for each in parts.values() for part in each):
        row, passage.key_gap = passage.row, testimony.key_gap
        learned = passage_of(row.source, row.text, row.origins, True).text
        if (passage.is_final or passage.sightings) and sieve.passes(paper.id, learned):
            kept.append(passage)
    return kept


def _parts(paper: Paper, row: Row) -> Iterator[tuple[int, Passage]]:
    """Each with its start in the segment."""
    if paper.target_lang:
        passage = Passage(paper, row.id, row, row.confirmed)
        passage.is_final &= bool(passage.text)
        if passage.source:
            yield 0, passage
        return
    for number, found in enumerate(_PASSAGE.finditer(row.text)):
        origins = row.origins[found.start() : found.end()]
        if sum(map(origins.count, "piu")) <= FOREIGN_SHARE * len(origins):
            own = Row(row.id, "", found[0], origins, False)
            yield found.start(), Passage(paper, number, own, "h" in origins)
