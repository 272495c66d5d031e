"""Documents as stored: a row, its segments, and the event up to which they are current."""

from datetime import datetime
from typing import NamedTuple

import msgspec
from duckdb import DuckDBPyConnection

from foreword.clock import now
from foreword.errors import NotFoundError
from foreword.extension import extension
from foreword.store import collections, files, history, projects, retiring, segments
from foreword.store.changes import Batched, make
from foreword.text.document import ClientMark, Document
from foreword.text.log import LOGS, to_json
from foreword_models.assist import Assist

UNFINISHED = -1
_STATE = ["id", "assist", "revision", "clients", "saved_event"]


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
    file_name: str | None


def create(db: DuckDBPyConnection, owner: str, document: Document, file: bytes) -> None:
    """It is kept only if a checkpoint follows, with the events that brought its first text."""
    projects.get(db, owner, document.project_id)
    assist, created = to_json(document.assist), now()
    db.execute(
        """INSERT INTO documents (id, owner, project_id, kind, title, source_lang, target_lang,
            first_assist, assist, created_at, updated_at, file_name, remarks, saved_event)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        [
            *(document.id, owner, document.project_id, document.kind, document.title),
            *(document.source_lang, document.target_lang, assist, assist, created, created),
            *(document.file_name, to_json(document.remarks), UNFINISHED),
        ],
    )
    segments.insert(db, document.id, list(enumerate(document.segments.values())))
    files.store(db, document.id, file)
    _count_words(db, [document.id])


def check_owner(db: DuckDBPyConnection, owner: str, document_id: str) -> None:
    query = "SELECT 1 FROM documents WHERE id = ? AND owner = ?"
    if not db.execute(query, [document_id, owner]).fetchall():
        raise NotFoundError("There is no such document. It may have been deleted.")


def heading(db: DuckDBPyConnection, owner: str, document_id: str) -> Document:
    """The document without its segments."""
    check_owner(db, owner, document_id)
    [(*facts, assist, revision, clients, project_id, file_name, remarks)] = db.execute(
        """SELECT kind, title, source_lang, target_lang, assist, revision, clients, project_id,
            file_name, remarks::VARCHAR[]
        FROM documents WHERE id = ?""",
        [document_id],
    ).fetchall()
    kind, title, source_lang, target_lang = facts
    return Document(
        *(document_id, kind, title, source_lang, target_lang),
        assist=msgspec.json.decode(assist, type=Assist),
        segments={},
        revision=revision,
        clients=msgspec.json.decode(clients, type=dict[str, ClientMark]),
        project_id=project_id,
        file_name=file_name,
        remarks=tuple(remarks),
    )


def load(db: DuckDBPyConnection, owner: str, document_id: str) -> Document:
    """Reads no events, so it takes the same time however long the log is."""
    document = heading(db, owner, document_id)
    document.segments = segments.load(db, document_id)
    return document


def checkpoint(document: Document, last_event: int) -> Batched:
    """Capture the document now, and return the change that stores it."""
    assist, clients = to_json(document.assist), to_json(document.clients)
    state = (document.id, assist, document.revision, clients, last_event)
    return Batched(_store_checkpoints, (state, segments.capture(document)))


def _store_checkpoints(
    db: DuckDBPyConnection, checkpoints: list[tuple[tuple[object, ...], segments.Captured]]
) -> None:
    latest = {captured.document_id: state for state, captured in checkpoints}
    with db.appender("documents", columns=_STATE, action="update", key=["id"]) as appender:
        appender.append_rows(latest.values())
    if changed := [captured for _, captured in checkpoints if captured.ids]:
        segments.store(db, changed)
        _count_words(db, [captured.document_id for captured in changed])


def recover(db: DuckDBPyConnection) -> None:
    """After a crash, replay the events that came after each document's last checkpoint."""
    query = "SELECT id FROM documents WHERE saved_event = ?"
    for (unfinished,) in db.execute(query, [UNFINISHED]).fetchall():
        delete(db, unfinished)
    behind = db.execute(
        """SELECT documents.id, owner, saved_event, max(events.id)
        FROM events JOIN documents ON documents.id = document_id
        WHERE events.id > saved_event GROUP BY ALL"""
    ).fetchall()
    replayed = []
    for document_id, owner, saved_event, last_event in behind:
        document = load(db, owner, document_id)
        document.replay(history.events(db, document_id, after=saved_event))
        replayed.append(checkpoint(document, last_event))
    make(db, replayed)


def listings(db: DuckDBPyConnection, owner: str, project_id: str | None = None) -> list[Listing]:
    rows = db.execute(
        """SELECT documents.id, project_id, kind, title, source_lang, target_lang, updated_at,
            words, count(*), count(*) FILTER (confirmed OR locked), file_name
        FROM documents JOIN segments ON document_id = documents.id
        WHERE owner = ? AND project_id = coalesce(?, project_id)
        GROUP BY ALL ORDER BY updated_at DESC""",
        [owner, project_id],
    ).fetchall()
    return [Listing(*row) for row in rows]


def openings(db: DuckDBPyConnection, owner: str, project_id: str) -> dict[str, str]:
    """How each draft begins."""
    query = """SELECT document_id, text[:100] FROM documents JOIN segments
        ON document_id = documents.id WHERE owner = ? AND project_id = ? AND kind = 'writing'"""
    return dict(db.execute(query, [owner, project_id]).fetchall())


def rename(db: DuckDBPyConnection, owner: str, document_id: str, title: str) -> None:
    check_owner(db, owner, document_id)
    db.execute("UPDATE documents SET title = ? WHERE id = ?", [title, document_id])


def delete(db: DuckDBPyConnection, document_id: str) -> None:
    retiring.learners(db, "id", document_id, "document")
    for table in (*LOGS, "habits", "segments", "files", "unlearned", *extension().derived_tables):
        db.execute(f"DELETE FROM {table} WHERE document_id = ?", [document_id])
    db.execute("DELETE FROM documents WHERE id = ?", [document_id])
    collections.delete(db, "document_id", document_id)
    db.execute("UPDATE meta SET erasure_due = true")


def _count_words(db: DuckDBPyConnection, document_ids: list[str]) -> None:
    db.execute(
        r"""UPDATE documents SET updated_at = $now, words = counted.words FROM (
            SELECT document_id, sum(len(regexp_extract_all(text, '\S+'))) AS words
            FROM segments WHERE list_contains($ids, document_id) GROUP BY document_id
        ) AS counted WHERE id = document_id""",
        {"now": now(), "ids": document_ids},
    )
