"""A document's state, which is what replaying its events gives."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from foreword.text.log import TEXT_CHANGES, Event
from foreword.text.origins import Piece, spans
from foreword.text.segment import Segment
from foreword_models.assist import Assist


class ClientMark(NamedTuple):
    seq: int = 0
    revision: int = 0
    """The document's revision after this client last changed the text."""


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

    def apply(self, event: Event) -> None:
        """The one way in which a document changes, whether live or in a replay."""
        mark = self.clients.get(event.client or "", ClientMark())
        if event.type == "assist":
            self.assist = msgspec.convert(json.loads(event.detail or "")["assist"], Assist)
        elif event.segment is not None and event.type in (*TEXT_CHANGES, "confirm"):
            segment = self.segments[event.segment]
            self.changed_segments.add(segment.id)
            if event.type == "confirm":
                segment.confirmed = json.loads(event.detail or "")["confirmed"]
            else:
                piece = Piece(event.text or "", event.origins or "")
                segment.replace(event.start_offset or 0, event.end_offset or 0, piece)
                self.revision += 1
                mark = mark._replace(revision=self.revision)
        if event.client is not None and event.seq is not None:
            self.clients[event.client] = ClientMark(event.seq, mark.revision)

    def replay(self, events: Iterable[Event]) -> None:
        for event in events:
            self.apply(event)

    def last_seq(self, client: str) -> int:
        return self.clients.get(client, ClientMark()).seq

    def changed_by_others(self, client: str, since_revision: int) -> bool:
        others = (mark for name, mark in self.clients.items() if name != client)
        return any(mark.revision > since_revision for mark in others)

    def describe_segments(self) -> list[dict[str, object]]:
        return [
            {
                "id": segment.id,
                "source": segment.source,
                "text": segment.text,
                "spans": spans(segment.origins),
                "separator": segment.separator,
                "confirmed": segment.confirmed,
            }
            for segment in self.segments.values()
        ]

    def export(self) -> str:
        """An untranslated segment keeps its source, so that nothing silently goes missing."""
        return "".join((s.text or s.source) + s.separator for s in self.segments.values())
