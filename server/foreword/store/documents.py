"""Documents as stored: a row, its segments, and the event up to which they are current."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import msgspec
from duckdb import DuckDBPyConnection

from foreword.clock import now
from foreword.errors import NotFoundError
from foreword.store import history, projects
from foreword.text.document import ClientMark, Document
from foreword.text.log import to_json
from foreword.text.segment import Segment
from foreword_models.assist import Assist


class Listing(NamedTuple):
    id: str
    project_id: str
    kind: str
    title: str
    source_lang: str | None
    target_lang: str | None
    updated_at: datetime
    words: int
    segments: int
    confirmed: int


def create(db: DuckDBPyConnection, owner: str, project: str | None, document: Document) -> None:
    project_id = projects.find_or_create(db, owner, project).id
    assist, created = to_json(document.assist), now()
    db.execute(
        """INSERT INTO documents (id, owner, project_id, kind, title, source_lang, target_lang,
            first_assist, assist, created_at, updated_at)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        [
            *(document.id, owner, project_id, document.kind, document.title),
            *(document.source_lang, document.target_lang, assist, assist, created, created),
        ],
    )
    with db.appender("segments") as appender:
        appender.append_rows(
            (document.id, position, s.id, s.source, s.separator, "", "", False, False)
            for position, s in enumerate(document.segments.values())
        )


def check_owner(db: DuckDBPyConnection, owner: str, document_id: str) -> None:
    query = "SELECT 1 FROM documents WHERE id = ? AND owner = ?"
    if not db.execute(query, [document_id, owner]).fetchall():
        raise NotFoundError("There is no such document. It may have been deleted.")


def heading(db: DuckDBPyConnection, owner: str, document_id: str) -> Document:
    """The document without its segments."""
    check_owner(db, owner, document_id)
    [(kind, title, source_lang, target_lang, assist, revision, clients)] = db.execute(
        """SELECT kind, title, source_lang, target_lang, assist, revision, clients
        FROM documents WHERE id = ?""",
        [document_id],
    ).fetchall()
    return Document(
        document_id,
        kind,
        title,
        source_lang,
        target_lang,
        msgspec.json.decode(assist, type=Assist),
        segments={},
        revision=revision,
        clients=msgspec.json.decode(clients, type=dict[str, ClientMark]),
    )


def project_of(db: DuckDBPyConnection, owner: str, document_id: str) -> projects.Project:
    query = "SELECT project_id FROM documents WHERE id = ?"
    return projects.get(db, owner, db.execute(query, [document_id]).fetchall()[0][0])


def load(db: DuckDBPyConnection, owner: str, document_id: str) -> Document:
    """Reads no events, so it takes the same time however long the log is."""
    document = heading(db, owner, document_id)
    rows = db.execute(
        """SELECT id, source, separator, text, origins, confirmed, touched
        FROM segments WHERE document_id = ? ORDER BY position""",
        [document_id],
    ).fetchall()
    document.segments = {row[0]: Segment(*row) for row in rows}
    return document


def checkpoint(document: Document, last_event: int) -> Callable[[DuckDBPyConnection], None]:
    """Capture the document now, and return the change that stores it."""
    changed = [replace(document.segments[id]) for id in document.changed_segments]
    document.changed_segments.clear()
    state = [to_json(document.assist), document.revision, to_json(document.clients), last_event]

    def store(db: DuckDBPyConnection) -> None:
        db.execute(
            """UPDATE documents SET assist = ?, revision = ?, clients = ?, saved_event = ?
            WHERE id = ?""",
            [*state, document.id],
        )
        if not changed:
            return
        columns = ["document_id", "id", "text", "origins", "confirmed", "touched"]
        with db.appender("segments", columns=columns, action="update", key=columns[:2]) as appender:
            appender.append_rows(
                (document.id, s.id, s.text, s.origins, s.confirmed, s.touched) for s in changed
            )
        db.execute(
            r"""UPDATE documents SET updated_at = $now, words = (
                SELECT sum(len(regexp_extract_all(text, '\S+')))
                FROM segments WHERE document_id = $id
            ) WHERE id = $id""",
            {"now": now(), "id": document.id},
        )

    return store


def recover(db: DuckDBPyConnection) -> None:
    """After a crash, replay the events that came after each document's last checkpoint."""
    behind = db.execute(
        """SELECT documents.id, owner, saved_event, max(events.id)
        FROM events JOIN documents ON documents.id = document_id
        WHERE events.id > saved_event GROUP BY ALL"""
    ).fetchall()
    for document_id, owner, saved_event, last_event in behind:
        document = load(db, owner, document_id)
        document.replay(history.events(db, document_id, after=saved_event))
        checkpoint(document, last_event)(db)


def listings(db: DuckDBPyConnection, owner: str, project_id: str | None = None) -> list[Listing]:
    rows = db.execute(
        """SELECT documents.id, project_id, kind, title, source_lang, target_lang, updated_at,
            words, count(*), count(*) FILTER (confirmed)
        FROM documents JOIN segments ON document_id = documents.id
        WHERE owner = ? AND project_id = coalesce(?, project_id)
        GROUP BY ALL ORDER BY updated_at DESC""",
        [owner, project_id],
    ).fetchall()
    return [Listing(*row) for row in rows]


def rename(db: DuckDBPyConnection, owner: str, document_id: str, title: str) -> None:
    check_owner(db, owner, document_id)
    db.execute("UPDATE documents SET title = ? WHERE id = ?", [title, document_id])


def delete(db: DuckDBPyConnection, document_id: str) -> None:
    for table in ("events", "answers", "segments"):
        db.execute(f"DELETE FROM {table} WHERE document_id = ?", [document_id])
    db.execute("DELETE FROM documents WHERE id = ?", [document_id])
    db.execute("UPDATE meta SET erasure_due = true")
