"""What each document has taught of its owner's pace and choices."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
import numpy as np
from duckdb import DuckDBPyConnection

from foreword.clock import now
from foreword.store.changes import Batched
from foreword.text.log import to_json
from foreword_models.policy.experience import Experience
from foreword_models.policy.learner import Subjects, together

RECENT_DOCUMENTS = 200
Stored = dict[str, tuple[float, list[list[float]], list[float]]]
Dismissed = tuple[int, str, str]


def of_document(db: DuckDBPyConnection, document_id: str) -> tuple[Subjects, list[Dismissed]]:
    query = "SELECT experience, dismissed FROM habits WHERE document_id = ?"
    for experience, dismissed in db.execute(query, [document_id]).fetchall():
        return _subjects(experience), msgspec.json.decode(dismissed, type=list[Dismissed])
    return {}, []


def of_person(db: DuckDBPyConnection, owner: str, but_for: str = "") -> Subjects:
    rows = db.execute(
        f"""SELECT experience FROM habits WHERE owner = ? AND document_id != ?
        ORDER BY updated_at DESC LIMIT {RECENT_DOCUMENTS}""",
        [owner, but_for],
    ).fetchall()
    return together(_subjects(experience) for (experience,) in rows)


def capture(document_id: str, subjects: Subjects, dismissed: Sequence[Dismissed]) -> Batched:
    """The change that stores them, unless the document has been deleted by then."""
    stored = {
        name: (e.count, e.curvature.tolist(), e.pull.tolist()) for name, e in subjects.items()
    }
    return Batched(_store, (document_id, to_json(stored), to_json(list(dismissed)), now()))


def _store(db: DuckDBPyConnection, captured: list[tuple[str, str, str, datetime]]) -> None:
    latest = {row[0]: row for row in captured}
    columns = [list(column) for column in zip(*latest.values(), strict=True)]
    db.execute("DELETE FROM habits WHERE list_contains(?, document_id)", columns[:1])
    db.execute(
        """INSERT INTO habits SELECT owner, captured.*
        FROM (SELECT unnest(?) AS id, unnest(?), unnest(?), unnest(?)) AS captured
        JOIN documents USING (id)""",
        columns,
    )


def forget(db: DuckDBPyConnection, owner: str) -> None:
    db.execute("DELETE FROM habits WHERE owner = ?", [owner])


def erase(db: DuckDBPyConnection, owner: str) -> None:
    forget(db, owner)
    db.execute("UPDATE meta SET erasure_due = true")


def _subjects(experience: str) -> Subjects:
    stored = msgspec.json.decode(experience, type=Stored)
    return {
        name: Experience(count, np.array(curvature), np.array(pull))
        for name, (count, curvature, pull) in stored.items()
    }
