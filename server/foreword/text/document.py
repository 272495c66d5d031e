"""A document's state, which is what replaying its events gives."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import dropwhile, islice
from typing import NamedTuple

import msgspec

from foreword.text.log import REGROUPINGS, TEXT_CHANGES, Event
from foreword.text.origins import Piece
from foreword.text.segment import Segment
from foreword_models.assist import Assist


class ClientMark(NamedTuple):
    seq: int = 0
    revision: int = 0
    """The document's revision after this client last changed the text."""


_UNKNOWN = ClientMark()
_SEGMENT_CHANGES = frozenset((*TEXT_CHANGES, *REGROUPINGS, "confirm"))


@dataclass
class Document:
    id: str
    kind: str
    title: str
    source_lang: str | None
    target_lang: str | None
    assist: Assist
    segments: dict[int, Segment]
    revision: int = 0
    clients: dict[str, ClientMark] = field(default_factory=dict)
    changed_segments: set[int] = field(default_factory=set)
    reconfirmed: set[int] = field(default_factory=set)
    """Segments that have joined or left the project's memory."""
    project_id: str = ""
    file_name: str | None = None
    remarks: tuple[str, ...] = ()
    """What the file's reader had to say about it."""

    @property
    def languages(self) -> tuple[str, str]:
        """Source and target. One that the document lacks is empty."""
        return self.source_lang or "", self.target_lang or ""

    def apply(self, event: Event) -> None:
        """The one way in which a document changes, whether live or in a replay."""
        revision = self.clients.get(event.client or "", _UNKNOWN).revision
        if event.type == "assist":
            self.assist = msgspec.convert(json.loads(event.detail or "")["assist"], Assist)
        elif event.segment is not None and event.type in _SEGMENT_CHANGES:
            segment = self.segments[event.segment]
            self.changed_segments.add(segment.id)
            if segment.confirmed or event.type == "confirm":
                self.reconfirmed.add(segment.id)
            if event.type == "confirm":
                segment.confirmed = json.loads(event.detail or "")["confirmed"]
            else:
                self._change(event, segment)
                self.revision += 1
                revision = self.revision
        if event.client is not None and event.seq is not None:
            self.clients[event.client] = ClientMark(event.seq, revision)

    def replay(self, events: Iterable[Event]) -> None:
        for event in events:
            self.apply(event)

    def take_reconfirmed(self) -> set[int]:
        taken, self.reconfirmed = self.reconfirmed, set()
        return taken

    def last_seq(self, client: str) -> int:
        return self.clients.get(client, _UNKNOWN).seq

    def changed_by_others(self, client: str, since_revision: int) -> bool:
        others = (mark for name, mark in self.clients.items() if name != client)
        return any(mark.revision > since_revision for mark in others)

    def describe_segments(self) -> list[dict[str, object]]:
        return [segment.describe() for segment in self.segments.values()]

    def following(self, segment: Segment) -> Segment | None:
        rest = dropwhile(segment.id.__ne__, self.segments)
        return self.segments.get(next(islice(rest, 1, None), -1))

    def next_id(self) -> int:
        """A join or a split retires ids but makes higher ones, so none is used twice."""
        return max(self.segments) + 1

    def _change(self, event: Event, segment: Segment) -> None:
        if event.type in REGROUPINGS:
            self._regroup(event, segment)
        else:
            piece = Piece(event.text or "", event.origins or "")
            segment.replace(event.start_offset or 0, event.end_offset or 0, piece)

    def _regroup(self, event: Event, segment: Segment) -> None:
        detail = json.loads(event.detail or "")
        if event.type == "join":
            new = [
                segment.joined(self.segments[detail["old"][1]], detail["new"][0], detail["glue"])
            ]
        else:
            new = segment.split(detail["source_offset"], detail["offset"], detail["new"][0])
        replacements: dict[int, list[Segment]]
        replacements = {id: [] for id in detail["old"]} | {segment.id: new}
        self.segments = {
            part.id: part
            for id, kept in self.segments.items()
            for part in replacements.get(id, [kept])
        }
        self.changed_segments.update(detail["old"], detail["new"])
        self.reconfirmed.update(detail["old"])
