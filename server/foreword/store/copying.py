"""Reading whole databases without changing them: for a backup, and to learn their format."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from foreword.errors import StorageError
from foreword.store import schema
from foreword.store.database import NO_EXTENSIONS, USUAL_MEMORY, literal

_NO_TRACE = {"threads": "1", "temp_directory": "", **NO_EXTENSIONS}


def read_only(file: Path) -> DuckDBPyConnection:
    """Never for a file that this process has open: closing it would drop DuckDB's lock."""
    return duckdb.connect(file, read_only=True, config={**_NO_TRACE})


def refuse_newer(files: Iterable[Path], what: str = "The data folder") -> None:
    """One that cannot be read is left for whoever opens it to report."""
    with duckdb.connect(config={**_NO_TRACE}) as db:
        for file in files:
            try:
                db.execute(f"ATTACH {literal(file)} AS asked (READ_ONLY)")
                schema.check_known(schema.versions_of(db, "asked"), what)
            except duckdb.Error as error:
                if "version number" in str(error):
                    raise StorageError(
                        f"{what} was written by a newer DuckDB, and so by a newer Foreword. "
                        "Nothing was changed. Upgrade Foreword."
                    ) from None
            finally:
                db.execute("DETACH DATABASE IF EXISTS asked")


def copy_rows(db: DuckDBPyConnection, target: Path) -> None:
    """All tables as of one moment, while commits go on. A new file has no deleted rows in it."""
    [(name,)] = db.execute("SELECT current_database()").fetchall()
    try:
        db.execute(f"ATTACH {literal(target)} AS backup (READ_WRITE)")
        db.execute(f'BEGIN; COPY FROM DATABASE "{name}" TO backup; COMMIT')
        db.execute("CHECKPOINT backup; DETACH backup")
    except duckdb.Error:
        for step in ("ROLLBACK", "DETACH backup"):
            with suppress(duckdb.Error):
                db.execute(step)
        for leftover in (target, Path(f"{target}.wal")):
            leftover.unlink(missing_ok=True)
        raise


def copy_closed(file: Path, target: Path) -> None:
    """It is not migrated, so this can come before an upgrade's first start."""
    try:
        with read_only(file) as db:
            try:
                db.execute(f"SET memory_limit = '{USUAL_MEMORY}'")
                copy_rows(db, target)
            except duckdb.Error:  # Very long texts need more.
                db.execute("RESET memory_limit")
                copy_rows(db, target)
    except duckdb.Error as error:
        cause = str(error).partition("\n")[0]
        raise StorageError(
            f"{file} could not be copied ({cause}). Is the disk full, or the file damaged?"
        ) from error
