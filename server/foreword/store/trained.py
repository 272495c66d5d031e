"""The tables `trained_models`, `trained_sources` and `trained_uses`."""

import json
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import msgspec
from duckdb import DuckDBPyConnection

from foreword.errors import BadInputError
from foreword.store import projects, retiring
from foreword.store.training_consents import learnable
from foreword.text.log import to_json
from foreword.trained.records import Material, Scope, Source, Use, Version

KEPT = 10
"""Versions with files, for one scope and pair."""
REMEMBERED = 50
"""Refused and retired ones, likewise. Older rows go."""
_FIELDS = Version.__struct_fields__
_JSON = ("recipe", "figures")


class Rows(NamedTuple):
    versions: list[Version]
    """The newest first."""
    uses: list[Use]
    """The latest first."""
    learners: dict[str, list[str]]
    """The versions that learned from each thing, project and person, by its id."""


def load(db: DuckDBPyConnection) -> Rows:
    rows = db.execute(f"SELECT {', '.join(_FIELDS)} FROM trained_models ORDER BY created_at DESC")
    versions = [_version(row) for row in rows.fetchall()]
    query = "SELECT owner, project_id, pair, model FROM trained_uses ORDER BY position DESC"
    uses = [Use(*row) for row in db.execute(query).fetchall()]
    query = """SELECT thing, list(DISTINCT model)
        FROM (SELECT model, unnest([id, project_id, owner]) AS thing FROM trained_sources)
        WHERE thing IS NOT NULL GROUP BY thing"""
    return Rows(versions, uses, dict(db.execute(query).fetchall()) if versions else {})


def begin(db: DuckDBPyConnection, version: Version, scope: Scope, rules: Sequence[str]) -> Material:
    """It counts as having learned from all that it may, until `narrow`."""
    if scope.kind == "project":
        projects.get(db, scope.owner, scope.id)
    _make_room(db, version)
    sources = learnable(db, scope, version.pair)
    inherited = _sources_of_parent(db, version)
    values = [
        to_json(value) if name in _JSON else value
        for name, value in msgspec.structs.asdict(version).items()
    ]
    blanks = ", ".join("?" * len(values))
    db.execute(f"INSERT INTO trained_models ({', '.join(_FIELDS)}) VALUES ({blanks})", values)
    _add_sources(db, version.name, {*sources, *inherited, *_rules(db, scope, rules)})
    return Material.of(sources)


def narrow(db: DuckDBPyConnection, name: str, ids: Collection[str]) -> None:
    parent = _check_training(db, name)
    own = {source.id for source in _sources(db, name)}
    if not own.issuperset(ids):
        raise BadInputError("This draws on text that the model may not learn from.")
    inherited = _sources(db, parent) if parent else []
    if parent and not inherited:  # It was deleted by hand, so which were its own is not known.
        return
    db.execute(
        """DELETE FROM trained_sources
        WHERE model = ? AND kind != 'rule' AND id NOT IN (SELECT unnest(?::VARCHAR[]))""",
        [name, [*ids, *(source.id for source in inherited)]],
    )
    _count(db, name)


def finish(
    db: DuckDBPyConnection, name: str, figures: Any, findings: list[str], objections: list[str]
) -> None:
    _check_training(db, name)
    db.execute(
        """UPDATE trained_models SET state = ?, figures = ?, findings = ?, objections = ?
        WHERE name = ?""",
        ["refused" if objections else "offered", to_json(figures), findings, objections, name],
    )
    if objections:
        db.execute("DELETE FROM trained_sources WHERE model = ?", [name])


def delete(db: DuckDBPyConnection, name: str) -> None:
    """One that was on offer is retired, so that its users can be told. Any other row goes."""
    db.execute("DELETE FROM trained_models WHERE name = ? AND state != 'offered'", [name])
    retiring.retire(db, name, "deleted")


def use(db: DuckDBPyConnection, use: Use) -> None:
    projects.get(db, use.owner, use.project_id)
    stop_using(db, use.owner, use.project_id, use.model)
    db.execute(
        """INSERT INTO trained_uses
        SELECT ?, ?, ?, ?, coalesce(max(position), 0) + 1 FROM trained_uses""",
        list(use),
    )


def stop_using(db: DuckDBPyConnection, owner: str, project_id: str, name: str) -> None:
    query = "DELETE FROM trained_uses WHERE (owner, project_id, model) = (?, ?, ?)"
    db.execute(query, [owner, project_id, name])


def _make_room(db: DuckDBPyConnection, version: Version) -> None:
    alike = "FROM trained_models WHERE (scope, scope_id, pair) = (?, ?, ?) AND state"
    given = [version.scope, version.scope_id, version.pair]
    [(kept,)] = db.execute(f"SELECT count(*) {alike} IN ('training', 'offered')", given).fetchall()
    if kept >= KEPT:
        raise BadInputError(
            f"{KEPT} trained models are kept here for this work, which is the most. "
            "Delete one that you no longer need."
        )
    db.execute(
        f"""DELETE FROM trained_models WHERE name IN (
            SELECT name {alike} IN ('refused', 'retired')
            ORDER BY created_at DESC OFFSET {REMEMBERED - 1})""",
        given,
    )


def _sources_of_parent(db: DuckDBPyConnection, version: Version) -> list[Source]:
    """They become its own, so whatever retires the parent retires it too."""
    if version.parent is None:
        return []
    if not db.execute(
        "FROM trained_models WHERE (name, scope, scope_id, pair, state) = (?, ?, ?, ?, 'offered')",
        [version.parent, version.scope, version.scope_id, version.pair],
    ).fetchall():
        raise BadInputError(
            f"Nothing can be trained on top of {version.parent} here. "
            "It is retired, or was trained for others."
        )
    return _sources(db, version.parent)


def _rules(db: DuckDBPyConnection, scope: Scope, ids: Sequence[str]) -> list[Source]:
    query = "SELECT id FROM rules WHERE project_id = ? AND owner = ?"
    if not set(ids) <= {id for (id,) in db.execute(query, [scope.id, scope.owner]).fetchall()}:
        raise BadInputError("There is no such rule in this project. It may have been deleted.")
    return [Source("rule", id, scope.id, scope.owner) for id in ids]


def _check_training(db: DuckDBPyConnection, name: str) -> str | None:
    """Returns its parent."""
    query = "SELECT state, parent, retired_because FROM trained_models WHERE name = ?"
    [(state, parent, why)] = db.execute(query, [name]).fetchall() or [(None, None, None)]
    if state != "training":
        raise BadInputError(f"The training of {name} has ended: {why or 'it is not under way'}.")
    return parent and str(parent)


def _sources(db: DuckDBPyConnection, name: str) -> list[Source]:
    query = "SELECT kind, id, project_id, owner FROM trained_sources WHERE model = ?"
    return [Source(*row) for row in db.execute(query, [name]).fetchall()]


def _add_sources(db: DuckDBPyConnection, name: str, sources: Collection[Source]) -> None:
    with db.appender("trained_sources") as appender:
        appender.append_rows((name, *source) for source in sources)
    _count(db, name)


def _count(db: DuckDBPyConnection, name: str) -> None:
    sources = _sources(db, name)
    db.execute(
        "UPDATE trained_models SET documents = ?, collections = ?, people = ? WHERE name = ?",
        [*map(len, Material.of(sources)), len({source.owner for source in sources}), name],
    )


def _version(row: tuple[Any, ...]) -> Version:
    fields = dict(zip(_FIELDS, row, strict=True))
    return Version(**fields | {name: json.loads(fields[name] or "null") for name in _JSON})
