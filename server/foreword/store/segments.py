"""The table `segments`."""

from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
from duckdb import DuckDBPyConnection

from foreword.text.document import Document
from foreword.text.log import to_json
from foreword.text.segment import Segment

_CHANGING = ["text", "origins", "confirmed", "touched"]
_read_tags = msgspec.json.Decoder(dict[str, str]).decode
_read_notes = msgspec.json.Decoder(tuple[str, ...]).decode


class Confirmed(NamedTuple):
    document_id: str
    id: int
    source_lang: str
    target_lang: str
    source: str
    text: str
    form: str
    tags: dict[str, str]


class Captured(NamedTuple):
    document_id: str
    ids: set[int]
    changed: dict[int, Segment]
    order: list[int] | None
    """Of all segments, if a join or a split has moved them."""


def insert(db: DuckDBPyConnection, document_id: str, placed: list[tuple[int, Segment]]) -> None:
    with db.appender("segments") as appender:
        appender.append_rows((document_id, position, *_row(s)) for position, s in placed)


def load(db: DuckDBPyConnection, document_id: str) -> dict[int, Segment]:
    rows = db.execute(
        "SELECT * EXCLUDE (document_id, position) FROM segments WHERE document_id = ? "
        "ORDER BY position",
        [document_id],
    ).fetchall()
    segments = {row[0]: Segment(*row) for row in rows}
    for segment, (*_, tags, _, _, notes, _, _) in zip(segments.values(), rows, strict=True):
        segment.tags = _read_tags(tags) if tags else {}
        segment.notes = _read_notes(notes) if notes else ()
    return segments


def capture(document: Document) -> Captured:
    """Take the segments that have changed, as they are now."""
    ids, document.changed_segments = document.changed_segments, set()
    changed = {id: replace(document.segments[id]) for id in ids if id in document.segments}
    # Only a join or a split retires an id, and it moves all the segments after it.
    order = list(document.segments) if len(changed) < len(ids) else None
    return Captured(document.id, ids, changed, order)


def store(db: DuckDBPyConnection, captured: list[Captured]) -> None:
    latest: dict[tuple[str, int], tuple[Any, ...]] = {}
    for document_id, ids, changed, order in captured:
        if order is None:
            for id, s in changed.items():
                latest[document_id, id] = (s.text, s.origins, s.confirmed, s.touched)
            continue
        _update(db, _CHANGING, latest)
        latest = {}
        db.execute(
            "DELETE FROM segments WHERE document_id = ? AND id IN (SELECT unnest(?))",
            [document_id, list(ids)],
        )
        kept = {(document_id, id): (place,) for place, id in enumerate(order) if id not in changed}
        _update(db, ["position"], kept)
        new = [(place, changed[id]) for place, id in enumerate(order) if id in changed]
        insert(db, document_id, new)
    _update(db, _CHANGING, latest)


def confirmed(db: DuckDBPyConnection, project_id: str) -> list[Confirmed]:
    """A project's own memory, the most recently changed document last."""
    rows = db.execute(
        """SELECT document_id, segments.id, source_lang, target_lang, source, text, form, tags
        FROM segments JOIN documents ON documents.id = document_id
        WHERE project_id = ? AND confirmed AND source != '' AND trim(text) != ''
        ORDER BY updated_at, document_id, position""",
        [project_id],
    ).fetchall()
    return [Confirmed._make((*row[:-1], _read_tags(row[-1] or "{}"))) for row in rows]


def _row(s: Segment) -> tuple[Any, ...]:
    return (
        *(s.id, s.source, s.separator, s.text, s.origins, s.confirmed, s.touched, s.unit),
        to_json(s.tags) if s.tags else None,
        *(s.locked, s.context, to_json(s.notes) if s.notes else None, s.file, s.form),
    )


def _update(db: DuckDBPyConnection, columns: list[str], rows: dict[tuple[str, int], Any]) -> None:
    if rows:
        key = ["document_id", "id"]
        with db.appender("segments", columns=key + columns, action="update", key=key) as appender:
            appender.append_rows((*place, *row) for place, row in rows.items())
