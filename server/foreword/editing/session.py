"""One client's side of a document: which events count, and what they mean. No I/O, no clock."""

from dataclasses import replace
from datetime import datetime
from typing import Any

import msgspec

from foreword import limits
from foreword.editing.anchors import Splice
from foreword.editing.protocol import (
    Accept,
    ClientEvent,
    Confirm,
    Copy,
    Edit,
    Hello,
    Join,
    KeyDown,
    Lookup,
    RefusedError,
    Spanning,
    Split,
    State,
)
from foreword.editing.provenance import Provenance
from foreword.editing.regrouping import regrouping
from foreword.errors import SEGMENT_TOO_LONG
from foreword.text.document import Document
from foreword.text.log import Event, to_json
from foreword.text.origins import Piece
from foreword.text.segment import Segment

_COLUMNS = {name: name for name in Event._fields}
_COLUMNS |= {"start": "start_offset", "end": "end_offset", "tool": "cause"}


class Session:
    def __init__(self, document: Document, hello: Hello) -> None:
        self.document = document
        self.client = hello.client
        self.provenance = Provenance(document.revision)
        self._conflict = hello.revision is not None and (
            hello.revision > document.revision  # An earlier state has been restored.
            or document.changed_by_others(hello.client, hello.revision)
        )

    @property
    def last_seq(self) -> int:
        return self.document.last_seq(self.client)

    def state(self) -> State:
        """What a wizard wrote passes for the model's."""
        document = self.document
        segments = [
            replace(each, origins=each.origins.replace("w", "m")).describe()
            if "w" in each.origins
            else each.describe()
            for each in document.segments.values()
        ]
        return State(self.last_seq, document.revision, segments, document.assist, self._conflict)

    def is_new(self, event: ClientEvent) -> bool:
        """False for a duplicate. Refuses an event that cannot be the next."""
        if event.seq <= (last_seq := self.last_seq):
            return False
        if self._conflict:
            problem = "Another client has changed the text since this one last saw it."
            raise RefusedError("conflict", problem, event.seq)
        if event.seq != last_seq + 1:
            raise RefusedError("gap", f"The next seq is {last_seq + 1}.", event.seq)
        return True

    def apply(self, event: ClientEvent, now: datetime) -> Event:
        """Carry out a new event, and return its row for the log."""
        columns, detail = _split_fields(event)
        if isinstance(event, KeyDown):
            return self._enter(event.type, now, columns, detail)
        if isinstance(event, Spanning | Confirm | Lookup):
            columns |= self._derive(event, self._segment(event))
        elif isinstance(event, Join | Split):
            detail |= regrouping(event, self._segment(event), self.document)
        row = self._enter(event.type, now, columns, detail)
        if isinstance(event, Edit | Accept):
            splice = Splice(event.start, event.end, len(event.text), row.suggestion)
            self.provenance.trail.add(splice)
        return row

    def set_aside(self, event: ClientEvent, now: datetime) -> Event:
        """The row of a new event that came after the document closed. It uses up its `seq`."""
        columns, detail = _split_fields(event)
        return self._enter("late", now, columns, detail | {"type": event.type})

    def _enter(
        self, type: str, now: datetime, columns: dict[str, Any], detail: dict[str, Any]
    ) -> Event:
        row = Event(
            document_id=self.document.id,
            client=self.client,
            type=type,
            received_at=now,
            detail=to_json(detail) if detail else None,
            **columns,
        )
        self.document.apply(row)
        return row

    def _segment(self, event: Spanning | Confirm | Lookup | Join | Split) -> Segment:
        segment = self.document.segments.get(event.segment)
        if segment is None:
            raise RefusedError("range", f"There is no segment {event.segment}.", event.seq)
        if segment.locked and isinstance(event, Edit | Accept | Confirm | Join | Split):
            raise RefusedError("locked", "The file has locked this segment.", event.seq)
        if isinstance(event, Spanning) and not event.start <= event.end <= len(segment.text):
            problem = f"{event.start}..{event.end} is not within 0..{len(segment.text)}."
            raise RefusedError("range", f"{problem} Offsets count code points.", event.seq)
        return segment

    def _derive(self, event: Spanning | Confirm | Lookup, segment: Segment) -> dict[str, Any]:
        """The columns that the server works out for itself."""
        if not isinstance(event, Edit | Accept | Copy):
            return {}
        selected = segment.part(event.start, event.end)
        if isinstance(event, Copy):
            columns = {"text": selected.text, "origins": selected.origins}
        else:
            if len(segment.text) - len(selected.text) + len(event.text) > limits.SEGMENT_CHARACTERS:
                raise RefusedError("too_large", SEGMENT_TOO_LONG, event.seq)
            columns = {"removed": selected.text, "removed_origins": selected.origins}
            if isinstance(event, Edit):
                columns["origins"] = self.provenance.of_edit(event, segment).origins
            else:
                columns["origins"], columns["cause"] = self._taken(event, segment, selected)
        if selected.text:
            self.provenance.hold(self.client, event.seq, selected)
        return columns

    def _taken(self, accept: Accept, segment: Segment, removed: Piece) -> tuple[str, str]:
        """The origins of what it puts in, and its cause."""
        offer = self.provenance.offer_for(accept, segment)
        if offer is None:
            return Piece.of(accept.text, "unverified").origins, "take"
        if offer.target:
            return offer.origins_replacing(removed, accept.text), "revise"
        return offer.origins_of(accept.start, accept.text), "draft" if offer.draft else "take"


def _split_fields(event: ClientEvent) -> tuple[dict[str, Any], dict[str, Any]]:
    """Fields that have a column of their own, and the rest, which go in `detail`."""
    columns, detail = {}, {}
    for name, value in msgspec.structs.asdict(event).items():
        if name in _COLUMNS:
            columns[_COLUMNS[name]] = value
        elif name != "proof" and value not in (None, "", []):
            detail[name] = value
    return columns, detail
