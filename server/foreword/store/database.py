"""The DuckDB file. One thread uses it, but for snapshots, which read through their own cursor."""

import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import duckdb
import psutil
from duckdb import DuckDBPyConnection

from foreword.store import rewriting
from foreword.store.migrating import open_up_to_date

NO_EXTENSIONS = {"autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}
USUAL_MEMORY = "128MB"
"""DuckDB caches blocks up to its limit, so a low one keeps a long-running server small."""
SHORT_CHECKPOINTS = {"wal_autocheckpoint": "8MB", "max_vacuum_tasks": "1"}
"""Commits wait for a checkpoint, and each merging of row groups in it takes up to half a second."""

T = TypeVar("T")


def literal(text: Path | str) -> str:
    """For SQL that takes no parameters, as ATTACH and COPY do not."""
    return "'" + str(text).replace("'", "''") + "'"


def is_erasure_due(db: DuckDBPyConnection) -> bool:
    return db.execute("SELECT erasure_due FROM meta").fetchall()[0][0] is not False


def _connect(path: Path) -> DuckDBPyConnection:
    # Replaying DuckDB's own log after a crash may need more than the usual memory.
    return duckdb.connect(path, config={"threads": "1", **SHORT_CHECKPOINTS, **NO_EXTENSIONS})


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: DuckDBPyConnection | None = None
        self._in_use = threading.RLock()
        """Held to close the file, and by a reader on another thread."""
        self._fresh = path.with_name("rewritten.duckdb")
        self._round = 1
        """Of erasing. Each deletion begins another, and a copy serves only its own."""
        self._copied_round = 0
        self._is_crowded = False

    @property
    def connection(self) -> DuckDBPyConnection:
        if connection := self._connection:
            return connection
        with self._in_use:
            if self._connection is None:
                connection = open_up_to_date(self.path, self._fresh, _connect)
                with suppress(duckdb.Error):
                    connection.execute(f"SET memory_limit = '{USUAL_MEMORY}'")
                self._connection, self._is_crowded = connection, False
            return self._connection

    @contextmanager
    def transaction(self) -> Iterator[DuckDBPyConnection]:
        connection = self.connection
        try:
            connection.begin()
            yield connection
            connection.commit()
        except duckdb.Error:
            self.close()  # A failed write can leave DuckDB unusable until it is opened again.
            raise
        except BaseException:
            connection.rollback()
            raise

    def note_crowd(self, is_crowded: bool) -> None:
        """No row groups are merged while many people would wait for that."""
        connection = self.connection
        if is_crowded != self._is_crowded:
            connection.execute(f"SET max_vacuum_tasks = {int(not is_crowded)}")
            self._is_crowded = is_crowded

    @contextmanager
    def reader(self) -> Iterator[DuckDBPyConnection]:
        with self._in_use, self.connection.cursor() as cursor:
            yield cursor

    def with_room(self, work: Callable[[], T]) -> T:
        """Very long texts do not fit the usual memory, so work that fails runs again with more."""
        try:
            return work()
        except duckdb.Error as error:
            if "memory_limit" not in str(error) and "allocate" not in str(error):
                raise
        with self._in_use:
            self._set_memory(f"{psutil.virtual_memory().total * 3 // 4}B")
            try:
                return work()
            finally:
                with suppress(duckdb.Error):
                    self._set_memory(USUAL_MEMORY)

    def _set_memory(self, limit: str) -> None:
        with self.reader() as cursor:
            cursor.execute(f"SET memory_limit = '{limit}'")

    def note_erasing(self) -> bool:
        """Whether any is due. From now on `erasure_due` is null, until the next deletion."""
        with self.transaction() as db:
            [(due,)] = db.execute("SELECT erasure_due FROM meta").fetchall()
            if due:
                self._round += 1
                db.execute("UPDATE meta SET erasure_due = NULL")
            return due is not False

    def copy_live_rows(self) -> None:
        """The long part of erasing, after `note_erasing`. It need not be on the writer's thread."""
        with self.reader() as db:
            if is_new := self._copied_round != (begun := self._round):
                self._drop_fresh()
            with self._fresh_attached(db):
                if is_new:
                    db.execute(f'COPY FROM DATABASE "{self.path.stem}" TO fresh (SCHEMA)')
                # The second time adds what was committed during the first.
                is_same = rewriting.catch_up(db) and rewriting.catch_up(db)
            self._copied_round = begun if is_same else 0

    def erase_deleted(self, wait: bool = True) -> bool:
        """Deleted rows stay in DuckDB's file, so a copy of the live ones takes its place.

        Without `wait` it gives up, and says so, rather than hold up commits for long.
        """
        if not self.note_erasing():
            return True
        if not self._in_use.acquire(blocking=wait):
            return False
        try:
            self.note_erasing()  # Whoever had it in use may have deleted more.
            while not self._complete_fresh():
                if not wait:
                    return False
                self.copy_live_rows()
            self.connection.execute("CHECKPOINT")
            self.close()
            # What DuckDB spills from memory outlives a crash.
            shutil.rmtree(f"{self.path}.tmp", ignore_errors=True)
            self._fresh.replace(self.path)
            _ = self.connection
            return True
        except duckdb.Error:
            self.close()
            self._drop_fresh()
            raise
        finally:
            self._in_use.release()

    def _complete_fresh(self) -> bool:
        copied, self._copied_round = self._copied_round, 0
        if copied != self._round:
            return False
        with self._fresh_attached(db := self.connection):
            is_same = rewriting.catch_up(db)
            db.execute("UPDATE fresh.meta SET erasure_due = false")
        return is_same

    @contextmanager
    def _fresh_attached(self, db: DuckDBPyConnection) -> Iterator[None]:
        db.execute(f"ATTACH {literal(self._fresh)} AS fresh")
        try:
            yield
            db.execute("CHECKPOINT fresh; DETACH fresh")
        except duckdb.Error:
            with suppress(duckdb.Error):
                db.execute("DETACH fresh")
            self._drop_fresh()
            raise

    def _drop_fresh(self) -> None:
        self._copied_round = 0
        for leftover in self.path.parent.glob(f"{self._fresh.name}*"):
            leftover.unlink()

    def close(self) -> None:
        with self._in_use:
            connection, self._connection = self._connection, None
            if connection is not None:
                with suppress(duckdb.Error):
                    connection.close()
