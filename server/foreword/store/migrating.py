"""Opening a database of an earlier format. A copy is migrated, and then takes the file's place."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from foreword.accounts.keys import sync_folder
from foreword.errors import StorageError
from foreword.store import schema

Connect = Callable[[Path], DuckDBPyConnection]


def open_up_to_date(path: Path, spare: Path, connect: Connect) -> DuckDBPyConnection:
    """Until all its migrations have succeeded, the file is as the earlier Foreword needs it."""
    connection = connect(path)
    try:
        schema.check_known(versions := schema.versions_of(connection))
        if versions == (0, 0):
            schema.bring_up_to_date(connection)
        if versions in ((0, 0), schema.known_versions()):
            return connection
        connection.execute("CHECKPOINT")  # The copy must lack nothing that is in DuckDB's own log.
    except BaseException:
        connection.close()
        raise
    connection.close()
    try:
        _migrate_copy(path, spare, connect)
    except (duckdb.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error).partition("\n")[0]
        raise StorageError(
            f"The database could not be upgraded ({cause}). It is as it was, and the earlier "
            "Foreword still opens it. An upgrade needs room for a second copy."
        ) from error
    finally:
        _remove(spare)
    return connect(path)


def _migrate_copy(path: Path, spare: Path, connect: Connect) -> None:
    _remove(spare)
    shutil.copy(path, spare)
    with connect(spare) as copy:
        schema.bring_up_to_date(copy)
        copy.execute("CHECKPOINT")
    with spare.open("r+b") as file:
        os.fsync(file.fileno())
    spare.replace(path)
    sync_folder(path.parent)


def _remove(spare: Path) -> None:
    shutil.rmtree(f"{spare}.tmp", ignore_errors=True)
    for leftover in spare.parent.glob(f"{spare.name}*"):
        leftover.unlink()
