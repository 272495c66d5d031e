"""A DuckDB file for each asker, holding just what they may see, and brought up to date on use."""

import hashlib
import shutil
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import duckdb

from foreword.accounts import FIRST_OWNER
from foreword.errors import StorageError
from foreword.extension import extension
from foreword.store.database import NO_EXTENSIONS, Database, literal
from foreword.store.schema import MIGRATIONS, VIEWS
from foreword.text.log import LOGS

_OPEN_TO_THE_TEAM = (
    *("shares", "share_ratings", "share_comments", "recommender_standings"),
    *("term_votes", "term_states", "term_weights"),
)
TEAM_TABLES = {
    **{table: f"FROM {table}" for table in _OPEN_TO_THE_TEAM},
    "share_attachments": "FROM share_attachments WHERE owner = $owner",
    "share_recommendations": "FROM share_recommendations WHERE owner = $owner",
    # The first owner has no row among the accounts until they change their name.
    "team_members": f"""SELECT owner, coalesce(name, '{FIRST_OWNER.name}') FROM (
            SELECT owner FROM shares UNION SELECT owner FROM term_weights
            UNION SELECT owner FROM share_ratings UNION SELECT owner FROM share_comments
        ) LEFT JOIN accounts ON id = owner""",
}
"""Each with the rows that a member may see."""
TRAINED_TABLES = {
    "trained_models": "FROM trained_models WHERE $owner IN (owner, 'all') OR scope = 'team'",
    **{
        table: f"FROM {table} WHERE $owner IN (owner, 'all')"
        for table in ("trained_sources", "trained_uses", "training_consents")
    },
}
_BY_ROW = TEAM_TABLES | TRAINED_TABLES
TABLES = ("meta", "projects", "documents", "segments", *LOGS, *_BY_ROW, *extension().tables)
EVERYBODY = "all"
"""Asks for a whole database, which has no secrets between those who may query it."""

_PACKAGES = (Path(__file__).parents[1], *extension().packages)
_DERIVED = extension().derived_tables
_WHOLE = frozenset(extension().tables) - set(_DERIVED)
"""These say of no row whose it is, or whether it has changed."""
_CATCH_UP = (
    # A document's segments change only when its checkpoint does.
    """CREATE OR REPLACE TEMP TABLE stale AS
        SELECT id, saved_event FROM documents WHERE $owner IN (owner, 'all')
        EXCEPT SELECT id, saved_event FROM snapshot.documents""",
    "DELETE FROM snapshot.segments WHERE document_id IN (SELECT id FROM stale)",
    "INSERT INTO snapshot.segments FROM segments WHERE document_id IN (SELECT id FROM stale)",
    "DELETE FROM snapshot.documents",
    "INSERT INTO snapshot.documents FROM documents WHERE $owner IN (owner, 'all')",
    "DELETE FROM snapshot.projects",
    "INSERT INTO snapshot.projects FROM projects WHERE $owner IN (owner, 'all')",
)
_STATE = "SELECT (SELECT count(*) FROM snapshot.documents), " + ", ".join(
    f"(SELECT max(id) FROM snapshot.{log})" for log in LOGS
)
_EMPTY_FILES: dict[str, bytes] = {}
"""By their tables. Binding the views is slow, and every person, study and deletion needs one."""


class Refreshed(NamedTuple):
    path: Path
    state: tuple[int | None, ...]
    """Differs whenever it has been made anew, or has gained a document or a row of a log."""


class Snapshots:
    def __init__(self, database: Database, folder: Path) -> None:
        """Call before the database is opened."""
        self._database, self._folder = database, folder
        self.work_folder, self._seal = folder / "work", folder / "seal"
        self._code = _code()  # Now, since an upgrade may come before this server stops.
        self._times_made = Counter[str]()
        is_sound = False
        with suppress(OSError):
            is_sound = self._seal.read_text() == self._fingerprint()
            self._seal.unlink()
        if not is_sound:
            self.discard()

    def seal(self) -> None:
        """Keeps them for the next start, if that finds the closed database just as it is now."""
        with suppress(OSError):
            self._seal.write_text(self._fingerprint())

    def _fingerprint(self) -> str:
        file = self._database.path.stat()
        has_log = Path(f"{self._database.path}.wal").exists()
        state = (file.st_ino, file.st_size, file.st_mtime_ns, has_log)
        return hashlib.sha256(repr((self._code, state)).encode()).hexdigest()

    def discard(self) -> None:
        """Snapshots only ever gain log rows, so a deletion starts them afresh."""
        shutil.rmtree(self._folder, ignore_errors=True)
        if self._folder.exists():
            raise StorageError(f"Another program is holding {self._folder}. Close it.")

    def refresh(self, person: str, tables: frozenset[str]) -> Refreshed:
        """Blocks, but not the writer. No query may be running on this person's snapshot.

        A large table catches up only if it is among `tables`.
        """
        path = self._folder / person / "foreword.duckdb"
        try:
            return self._database.with_room(lambda: self._refresh(person, tables, path))
        except (duckdb.Error, OSError) as error:
            raise StorageError(f"No snapshot could be made ({error}). Is the disk full?") from error

    def _refresh(self, person: str, tables: frozenset[str], path: Path) -> Refreshed:
        try:
            if not path.exists():
                self._times_made[person] += 1
                self._create(path)
            with self._database.reader() as db:
                db.execute(f"ATTACH {literal(path)} AS snapshot")
                try:
                    _catch_up(db, person, tables)
                    [state] = db.execute(_STATE).fetchall()
                    return Refreshed(path, (self._times_made[person], *state))
                finally:
                    db.execute("DETACH snapshot")
        except (duckdb.Error, OSError):
            shutil.rmtree(path.parent, ignore_errors=True)
            raise

    def _create(self, path: Path) -> None:
        with self._database.reader() as db:
            definitions = db.execute(
                """SELECT sql FROM duckdb_tables()
                WHERE database_name = current_database() AND table_name IN (SELECT unnest(?))""",
                [TABLES],
            ).fetchall()
        definitions.append(("CREATE TABLE team_members (id VARCHAR, name VARCHAR);",))
        tables = "".join(sorted(sql for (sql,) in definitions))
        path.parent.mkdir(parents=True, exist_ok=True)
        if tables in _EMPTY_FILES:
            path.write_bytes(_EMPTY_FILES[tables])
            return
        with duckdb.connect(path, config={"threads": "1", **NO_EXTENSIONS}) as snapshot:
            snapshot.execute(f"BEGIN; {tables} {VIEWS}; COMMIT; CHECKPOINT")
        _EMPTY_FILES[tables] = path.read_bytes()


@cache
def _code() -> str:
    """Stored views are partly Python's work, which can change while the version's number stays."""
    files = sorted(path for package in _PACKAGES for path in package.rglob("*.py"))
    stamps = [(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, files)]
    return repr((duckdb.__version__, MIGRATIONS, extension().migrations, VIEWS, stamps))


def _catch_up(db: duckdb.DuckDBPyConnection, person: str, tables: frozenset[str]) -> None:
    db.begin()
    try:
        for statement in _CATCH_UP:
            _execute(db, statement, person)
        for table in tables & ({"meta"} | (_WHOLE if person == EVERYBODY else set())):
            db.execute(f"DELETE FROM snapshot.{table}; INSERT INTO snapshot.{table} FROM {table}")
        for table in tables.intersection(_BY_ROW):
            db.execute(f"DELETE FROM snapshot.{table}")
            _execute(db, f"INSERT INTO snapshot.{table} {_BY_ROW[table]}", person)
        if tables.intersection(_DERIVED):
            _catch_up_derived(db)
        for log in tables.intersection(LOGS):
            [(newest,)] = db.execute(f"SELECT coalesce(max(id), 0) FROM snapshot.{log}").fetchall()
            theirs = (
                ""
                if person == EVERYBODY
                else "AND document_id IN (SELECT id FROM snapshot.documents)"
            )
            db.execute(f"INSERT INTO snapshot.{log} FROM {log} WHERE id > {newest} {theirs}")
    except duckdb.Error:
        db.rollback()
        raise
    db.commit()


def _execute(db: duckdb.DuckDBPyConnection, statement: str, person: str) -> None:
    db.execute(statement, {"owner": person} if "$owner" in statement else None)


def _catch_up_derived(db: duckdb.DuckDBPyConnection) -> None:
    ledger = _DERIVED[0]
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE derived_anew AS SELECT document_id FROM (
            FROM {ledger} WHERE document_id IN (SELECT id FROM snapshot.documents)
            EXCEPT FROM snapshot.{ledger})"""
    )
    for table in _DERIVED:
        db.execute(
            f"""DELETE FROM snapshot.{table} WHERE document_id IN (FROM derived_anew);
            INSERT INTO snapshot.{table} FROM {table} WHERE document_id IN (FROM derived_anew)"""
        )
