"""Whose text may be learned from, and the table `training_consents`."""

import json
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from foreword.clock import real_now
from foreword.store import projects, retiring
from foreword.trained.records import Scope, Source, pair_of

_WITHIN = {
    "project": "project_id = ? AND owner = ?",
    "team": """project_id IN (SELECT project_id FROM training_consents)
        AND owner NOT IN (SELECT id FROM accounts WHERE is_removed)""",
}


def learnable(db: DuckDBPyConnection, scope: Scope, pair: str) -> list[Source]:
    """All that a model for this scope and pair may learn from.

    Left out: what a colleague shares, and a memory that came in a package for one job alone.
    """
    if scope.kind not in _WITHIN:
        return [
            Source("document", id, None, owner)
            for id, _, owner in _documents(
                db, "list_contains(?::VARCHAR[], owner)", [[*scope.people]], pair
            )
        ]
    within, given = _WITHIN[scope.kind], [scope.id, scope.owner] if scope.kind == "project" else []
    found = [Source("document", *row) for row in _documents(db, within, given, pair)]
    for *row, languages in db.execute(
        f"""SELECT id, project_id, owner, languages FROM collections
        WHERE {within} AND document_id IS NULL AND entries > 0 ORDER BY created_at, id""",
        given,
    ).fetchall():
        tags = json.loads(languages)
        if any(pair_of(source, target) == pair for source in tags for target in tags):
            found.append(Source("collection", *row))
    return found


def _documents(
    db: DuckDBPyConnection, within: str, given: Sequence[object], pair: str
) -> list[tuple[str, str, str]]:
    rows = db.execute(
        f"""SELECT id, project_id, owner, source_lang, target_lang FROM documents
        WHERE {within} ORDER BY created_at, id""",
        given,
    ).fetchall()
    return [row[:3] for row in rows if pair_of(*row[3:]) == pair]


def given_by(db: DuckDBPyConnection, owner: str) -> list[str]:
    """The projects that they let the team's models learn from."""
    query = "SELECT project_id FROM training_consents WHERE owner = ? ORDER BY given_at"
    return [id for (id,) in db.execute(query, [owner]).fetchall()]


def with_ledger_ids(db: DuckDBPyConnection) -> list[tuple[str, str, str]]:
    """Owner, project and id. A consent that is given again has a new id."""
    query = (
        "SELECT owner, project_id, project_id || ' ' || epoch_us(given_at) FROM training_consents"
    )
    return db.execute(query).fetchall()


def give(db: DuckDBPyConnection, owner: str, project_id: str) -> None:
    if projects.get(db, owner, project_id).id not in given_by(db, owner):
        row = [owner, project_id, real_now()]
        db.execute("INSERT INTO training_consents VALUES (?, ?, ?)", row)


def withdraw(db: DuckDBPyConnection, owner: str, project_id: str) -> None:
    projects.get(db, owner, project_id)
    db.execute("DELETE FROM training_consents WHERE project_id = ?", [project_id])
    retiring.learners(db, "project_id", project_id, "consent", scope="team")
