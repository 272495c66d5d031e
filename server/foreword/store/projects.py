"""Projects. Each person has a default one, which cannot be deleted."""

import secrets
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from foreword.clock import now
from foreword.errors import BadInputError, NotFoundError
from foreword.store import collections, retiring

DEFAULT_NAME = "My documents"


class Project(NamedTuple):
    id: str
    name: str
    is_default: bool


def all_of(db: DuckDBPyConnection, owner: str) -> list[Project]:
    """The default project comes first."""
    rows = db.execute(
        "SELECT id, name, is_default FROM projects WHERE owner = ? ORDER BY 3 DESC, lower(name)",
        [owner],
    ).fetchall()
    return [Project(*row) for row in rows] or [_insert(db, owner, DEFAULT_NAME, is_default=True)]


def get(db: DuckDBPyConnection, owner: str, project_id: str | None) -> Project:
    for project in all_of(db, owner):
        if project_id in (None, project.id):
            return project
    raise NotFoundError("There is no such project. It may have been deleted.")


def find(db: DuckDBPyConnection, owner: str, id_or_name: str | None) -> Project:
    wanted = id_or_name and id_or_name.strip()
    named = (project.id for project in all_of(db, owner) if project.name == wanted)
    return get(db, owner, next(named, wanted))


def find_or_create(db: DuckDBPyConnection, owner: str, id_or_name: str | None) -> Project:
    try:
        return find(db, owner, id_or_name)
    except NotFoundError:
        return _insert(db, owner, str(id_or_name).strip(), is_default=False)


def rename(db: DuckDBPyConnection, owner: str, project_id: str, name: str) -> None:
    get(db, owner, project_id)
    if any(other.name == name and other.id != project_id for other in all_of(db, owner)):
        raise BadInputError(f"There is a project called {name} already. Choose another name.")
    db.execute("UPDATE projects SET name = ? WHERE id = ?", [name, project_id])


def delete(db: DuckDBPyConnection, owner: str, project_id: str) -> None:
    if get(db, owner, project_id).is_default:
        raise BadInputError("The default project cannot be deleted.")
    if db.execute("SELECT 1 FROM documents WHERE project_id = ?", [project_id]).fetchall():
        raise BadInputError("This project still has documents. Delete them first.")
    _delete(db, project_id)


def delete_all(db: DuckDBPyConnection, owner: str) -> list[str]:
    """For somebody whose documents have been deleted. Returns the projects' ids."""
    ids = [project.id for project in all_of(db, owner)]
    for project_id in ids:
        _delete(db, project_id)
    return ids


def _delete(db: DuckDBPyConnection, project_id: str) -> None:
    collections.delete(db, "project_id", project_id)
    retiring.project(db, project_id)
    for table in ("rules", "settled_rules", "unlearned", "share_attachments"):
        db.execute(f"DELETE FROM {table} WHERE project_id = ?", [project_id])
    db.execute("DELETE FROM projects WHERE id = ?", [project_id])
    db.execute("UPDATE meta SET erasure_due = true")


def _insert(db: DuckDBPyConnection, owner: str, name: str, is_default: bool) -> Project:
    project = Project(secrets.token_hex(8), name, is_default)
    db.execute(
        "INSERT INTO projects VALUES (?, ?, ?, ?, ?)", [project.id, owner, name, is_default, now()]
    )
    return project
