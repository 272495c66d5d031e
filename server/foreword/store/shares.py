"""The tables `shares` and `share_attachments`. `collections.unshare` ends a share."""

import json
import secrets
from datetime import datetime
from typing import Any, Literal, NamedTuple

from duckdb import DuckDBPyConnection

from foreword.clock import now
from foreword.errors import BadInputError, NotFoundError
from foreword.sharing import limits
from foreword.store import collections, projects
from foreword.text.log import to_json

Kind = Literal["glossary", "memory", "preset"]
GONE = "There is no such shared thing. Its sharing may have been stopped."


class Share(NamedTuple):
    id: str
    owner: str
    kind: Kind
    name: str
    description: str
    collection_id: str | None
    document_kind: str | None
    settings: dict[str, Any] | None
    created_at: datetime
    languages: list[str]
    entries: int | None
    users: int
    """The colleagues who have attached or applied it."""
    raters: int
    mean_stars: float | None


class Attachment(NamedTuple):
    id: str
    share_id: str
    project_id: str | None
    created_at: datetime


def all_of(db: DuckDBPyConnection, share_id: str | None = None) -> list[Share]:
    rows = db.execute(
        """SELECT shares.*, coalesce(languages::VARCHAR[], []), entries, (
                SELECT count(DISTINCT owner) FROM share_attachments
                WHERE share_id = shares.id AND owner != shares.owner
            ), coalesce(raters, 0), mean_stars
        FROM shares LEFT JOIN collections ON collections.id = collection_id LEFT JOIN (
            SELECT share_id, count(*) AS raters, avg(stars) AS mean_stars
            FROM share_ratings GROUP BY share_id
        ) ON share_id = shares.id
        WHERE shares.id = coalesce(?, shares.id) ORDER BY lower(shares.name), shares.id""",
        [share_id],
    ).fetchall()
    return [Share(*row)._replace(settings=row[7] and json.loads(row[7])) for row in rows]


def get(db: DuckDBPyConnection, share_id: str) -> Share:
    if not (found := all_of(db, share_id)):
        raise NotFoundError(GONE)
    return found[0]


def check(db: DuckDBPyConnection, share_id: str) -> None:
    if not db.execute("SELECT 1 FROM shares WHERE id = ?", [share_id]).fetchall():
        raise NotFoundError(GONE)


def add_collection(
    db: DuckDBPyConnection, owner: str, name: str, description: str, collection_id: str
) -> Share:
    """A glossary is attached to its own project too, so that the team's terms count there."""
    collection = collections.get(db, owner, None, collection_id)
    if collection.document_id:
        raise BadInputError(
            "A memory that came in a package serves its job alone. "
            "To share it, download it and add it to a project."
        )
    if len(collection.languages) < 2:
        raise BadInputError("It has only one language, so it would serve nobody.")
    if db.execute("SELECT 1 FROM shares WHERE collection_id = ?", [collection_id]).fetchall():
        raise BadInputError(f"This {collection.kind} is shared already.")
    share = _add(db, owner, [collection.kind, name, description, collection_id, None, None])
    if collection.kind == "glossary":
        attach(db, owner, share.id, collection.project_id)
    return share


def add_preset(
    db: DuckDBPyConnection, owner: str, name: str, description: str, kind: str, settings: object
) -> Share:
    return _add(db, owner, ["preset", name, description, None, kind, to_json(settings)])


def _add(db: DuckDBPyConnection, owner: str, values: list[str | None]) -> Share:
    query = "SELECT count(*), count(*) FILTER (owner = ?) FROM shares"
    [(everybodys, own)] = db.execute(query, [owner]).fetchall()
    if everybodys >= limits.SHARES or own >= limits.SHARES_A_MEMBER:
        raise BadInputError(
            f"A member may share {limits.SHARES_A_MEMBER} things, and a team {limits.SHARES:,}. "
            "Stop sharing one first."
        )
    share_id = secrets.token_hex(8)
    db.execute(
        "INSERT INTO shares VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", [share_id, owner, *values, now()]
    )
    return get(db, share_id)


def describe(db: DuckDBPyConnection, share_id: str, name: str, description: str) -> Share:
    query = "UPDATE shares SET name = ?, description = ? WHERE id = ?"
    db.execute(query, [name, description, share_id])
    return get(db, share_id)


def attachments(db: DuckDBPyConnection, owner: str) -> list[Attachment]:
    query = "SELECT * EXCLUDE (owner) FROM share_attachments WHERE owner = ? ORDER BY created_at"
    return [Attachment(*row) for row in db.execute(query, [owner]).fetchall()]


def attach(db: DuckDBPyConnection, owner: str, share_id: str, project_id: str | None) -> Attachment:
    """Safe to repeat."""
    check(db, share_id)
    if project_id:
        projects.get(db, owner, project_id)
    for known in attachments(db, owner):
        if (known.share_id, known.project_id) == (share_id, project_id):
            return known
    made = Attachment(secrets.token_hex(8), share_id, project_id, now())
    db.execute(
        "INSERT INTO share_attachments VALUES (?, ?, ?, ?, ?)", [*made[:2], owner, *made[2:]]
    )
    return made


def detach(db: DuckDBPyConnection, owner: str, attachment_id: str) -> tuple[Attachment, Share]:
    for known in attachments(db, owner):
        if known.id == attachment_id:
            db.execute("DELETE FROM share_attachments WHERE id = ?", [attachment_id])
            return known, get(db, known.share_id)
    raise NotFoundError("It is not attached. Its sharing may have been stopped.")


def erase_member(db: DuckDBPyConnection, owner: str) -> None:
    """All but their votes, which need a recount."""
    for (share_id,) in db.execute("SELECT id FROM shares WHERE owner = ?", [owner]).fetchall():
        collections.unshare(db, share_id)
    for table in ("share_attachments", "share_ratings", "share_comments"):
        db.execute(f"DELETE FROM {table} WHERE owner = ?", [owner])
    db.execute("DELETE FROM share_recommendations; DELETE FROM recommender_standings")
    db.execute("UPDATE share_comments SET sentiment = NULL; UPDATE meta SET erasure_due = true")
