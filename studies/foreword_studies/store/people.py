"""What concerns all of one participant's rows."""

from contextlib import suppress
from pathlib import Path

from duckdb import DuckDBPyConnection, Error

from foreword.store import documents, projects, retiring
from foreword.store.copying import read_only
from foreword_studies.store import analysed, rounds
from foreword_studies.store.coding import agreement
from foreword_studies.store.records import put
from foreword_studies.store.tables import Participant


def erase(db: DuckDBPyConnection, remains: Participant) -> list[str]:
    """Leaves the one row that says that they are gone. Returns their projects' ids."""
    put(db, remains)
    if remains.status == "withdrawn":
        retiring.learners(db, "owner", remains.id, "consent")
    rounds.erase_participant(db, remains.id)
    for document_id in document_ids(db, remains.id):
        documents.delete(db, document_id)
    tables = db.execute(
        """SELECT table_name FROM duckdb_columns()
        WHERE column_name = 'participant_id' AND database_name = current_database()"""
    ).fetchall()
    for (table,) in tables:
        db.execute(f"DELETE FROM {table} WHERE participant_id = ?", [remains.id])
    analysed.forget(db)
    agreement.forget(db)
    return projects.delete_all(db, remains.id)


def end_training_consent(db: DuckDBPyConnection, person: Participant) -> None:
    put(db, person)
    retiring.learners(db, "owner", person.id, "consent")


def document_ids(db: DuckDBPyConnection, participant_id: str) -> list[str]:
    rows = db.execute("SELECT id FROM documents WHERE owner = ?", [participant_id]).fetchall()
    return [id for (id,) in rows]


def pasted_share(db: DuckDBPyConnection, participant_id: str) -> float:
    """Of all that they put into their tasks' final texts, practice apart."""
    [(share,)] = db.execute(
        """SELECT sum(length(regexp_replace(origins, '[^p]', '', 'g')))
            / nullif(sum(length(replace(origins, 'i', ''))), 0)
        FROM segments JOIN task_runs USING (document_id)
        WHERE participant_id = ? AND task_runs.position IS NOT NULL""",
        [participant_id],
    ).fetchall()
    return float(share or 0)


def withdrawn_in(file: Path) -> list[str]:
    """For a database that nobody has open. Empty if it cannot be read."""
    with suppress(Error), read_only(file) as db:
        query = "SELECT id FROM participants WHERE status = 'withdrawn' AND NOT simulated"
        return [id for (id,) in db.execute(query).fetchall()]
    return []
