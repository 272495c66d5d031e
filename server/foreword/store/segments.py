"""The table `segments`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
from duckdb import DuckDBPyConnection

from foreword.text.document import Document
from foreword.text.log import to_json
from foreword.text.segment import Segment

_CHANGING = ["document_id", "id", "text", "origins", "confirmed", "touched"]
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


def capture(document: Document) -> Callable[[DuckDBPyConnection], None] | None:
    """Take the segments that have changed as they are now, and return what stores them."""
    ids, document.changed_segments = document.changed_segments, set()
    changed = {id: replace(document.segments[id]) for id in ids if id in document.segments}
    # Only a join or a split retires an id, and it moves all the segments after it.
    order = list(document.segments) if len(changed) < len(ids) else None

    def store(db: DuckDBPyConnection) -> None:
        if order is None:
            rows = [(s.id, s.text, s.origins, s.confirmed, s.touched) for s in changed.values()]
            return _update(db, document.id, _CHANGING, rows)
        db.execute(
            "DELETE FROM segments WHERE document_id = ? AND id IN (SELECT unnest(?))",
            [document.id, list(ids)],
        )
        kept = [(id, position) for position, id in enumerate(order) if id not in changed]
        _update(db, document.id, ["document_id", "id", "position"], kept)
        new = [(position, changed[id]) for position, id in enumerate(order) if id in changed]
        return insert(db, document.id, new)

    return store if ids else None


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


def _update(db: DuckDBPyConnection, document_id: str, columns: list[str], rows: list[Any]) -> None:
    if rows:
        with db.appender("segments", columns=columns, action="update", key=columns[:2]) as appender:
            appender.append_rows((document_id, *row) for row in rows)
