"""Retiring what has learned from something, in the transaction that deletes that thing.

So no crash comes between the two. `trained/keeper.py` then unloads and erases to match the rows.
"""

from typing import Literal

from duckdb import DuckDBPyConnection

from foreword.clock import real_now
from foreword.trained.records import CAUSES, Cause


def learners(
    db: DuckDBPyConnection,
    column: Literal["id", "project_id", "owner"],
    id: str,
    cause: Cause,
    scope: str | None = None,
) -> None:
    """Every version, or every one of a kind of scope, that has such a source."""
    for (name,) in db.execute(
        f"""SELECT name FROM trained_models WHERE scope = coalesce(?, scope)
            AND name IN (SELECT model FROM trained_sources WHERE {column} = ?)""",
        [scope, id],
    ).fetchall():
        retire(db, name, cause)


def retire(db: DuckDBPyConnection, name: str, cause: Cause) -> None:
    db.execute(
        """UPDATE trained_models SET state = 'retired', retired_at = ?, retired_because = ?
        WHERE name = ? AND state IN ('training', 'offered')""",
        [real_now(), CAUSES[cause], name],
    )
    db.execute("DELETE FROM trained_sources WHERE model = ?", [name])


def project(db: DuckDBPyConnection, project_id: str) -> None:
    """Its own versions go altogether, since no page is left to list them."""
    learners(db, "project_id", project_id, "project")
    db.execute("DELETE FROM trained_models WHERE scope = 'project' AND scope_id = ?", [project_id])
    for table in ("trained_uses", "training_consents"):
        db.execute(f"DELETE FROM {table} WHERE project_id = ?", [project_id])
