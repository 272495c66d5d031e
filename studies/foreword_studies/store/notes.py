"""What an experimenter writes down while watching. docs/watching.md explains each column."""

from datetime import datetime

from duckdb import DuckDBPyConnection

from foreword_studies.store.coding.material import forget_remark
from foreword_studies.store.coding.terms import follow_rewording
from foreword_studies.store.records import Record, put, remove


class Note(Record, frozen=True):
    table, unique = "notes", ("id",)

    id: str
    participant_id: str | None
    """None for a note on the whole study."""
    document_id: str | None
    author: str
    noted_at: datetime
    edited_at: datetime | None
    text: str


def reword(db: DuckDBPyConnection, note: Note) -> None:
    put(db, note)
    follow_rewording(db, note.text, "note", note.id)


def erase(db: DuckDBPyConnection, id: str) -> None:
    remove(db, Note, id=id)
    forget_remark(db, "note", id)
    db.execute("UPDATE meta SET erasure_due = true")
