"""The tables `rules` and `settled_rules`."""

import secrets
from datetime import datetime
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from foreword import limits
from foreword.clock import now
from foreword.errors import BadInputError, NotFoundError
from foreword.store import retiring
from foreword_models.learning.rules import Rule, key_of

NO_SUCH_RULE = "There is no such rule. It may have been deleted."


class StoredRule(NamedTuple):
    id: str
    project_id: str
    unwanted: str
    wanted: str
    source: str
    created_at: datetime

    @property
    def rule(self) -> Rule:
        return Rule(self.unwanted, self.wanted, self.source)


def all_of(db: DuckDBPyConnection, owner: str, project_id: str | None = None) -> list[StoredRule]:
    rows = db.execute(
        """SELECT id, project_id, unwanted, wanted, source, created_at FROM rules
        WHERE owner = ? AND project_id = coalesce(?, project_id) ORDER BY created_at DESC""",
        [owner, project_id],
    ).fetchall()
    return [StoredRule(*row) for row in rows]


def add(db: DuckDBPyConnection, owner: str, project_id: str, rule: Rule) -> StoredRule:
    """It replaces an earlier rule about the same text, and one that says the opposite, if they
    are tied to the same words."""
    earlier, key = all_of(db, owner, project_id), key_of(rule.unwanted)
    replaced = [
        other
        for other in earlier
        if key_of(other.source) == key_of(rule.source)
        and (
            key_of(other.unwanted) == key
            or (key_of(other.wanted) == key and key_of(other.unwanted) == key_of(rule.wanted))
        )
    ]
    if len(earlier) - len(replaced) >= limits.RULES:
        raise BadInputError(
            f"A project may have {limits.RULES:,} rules. Delete some, or use a glossary."
        )
    for other in replaced:
        delete(db, owner, other.id)
    stored = StoredRule(secrets.token_hex(8), project_id, *rule, now())
    db.execute(
        """INSERT INTO rules (owner, id, project_id, unwanted, wanted, source, created_at)
        VALUES (?, ?, ?, ?, ?, ?, ?)""",
        [owner, *stored],
    )
    return stored


def get(db: DuckDBPyConnection, owner: str, rule_id: str) -> StoredRule:
    for stored in all_of(db, owner):
        if stored.id == rule_id:
            return stored
    raise NotFoundError(NO_SUCH_RULE)


def settle(db: DuckDBPyConnection, project_id: str, digest: int) -> None:
    query = "INSERT INTO settled_rules SELECT ?, ? EXCEPT FROM settled_rules"
    db.execute(query, [project_id, digest])


def settled(db: DuckDBPyConnection, project_id: str) -> list[int]:
    query = "SELECT digest FROM settled_rules WHERE project_id = ?"
    return [digest for (digest,) in db.execute(query, [project_id]).fetchall()]


def delete(db: DuckDBPyConnection, owner: str, rule_id: str) -> str:
    """Returns its project."""
    query = "DELETE FROM rules WHERE owner = ? AND id = ? RETURNING project_id"
    if not (rows := db.execute(query, [owner, rule_id]).fetchall()):
        raise NotFoundError(NO_SUCH_RULE)
    retiring.learners(db, "id", rule_id, "rule")
    db.execute("UPDATE meta SET erasure_due = true")
    return str(rows[0][0])


def delete_all(db: DuckDBPyConnection, owner: str, project_id: str) -> None:
    retiring.learners(db, "project_id", project_id, "erased")
    db.execute("DELETE FROM rules WHERE owner = ? AND project_id = ?", [owner, project_id])
    db.execute("UPDATE meta SET erasure_due = true")
