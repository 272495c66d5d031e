"""The schema's version. A released migration is never edited: add the next one."""

from collections.abc import Sequence
from pathlib import Path

from duckdb import CatalogException, DuckDBPyConnection

from foreword.errors import StorageError
from foreword.extension import extension

_FOLDER = Path(__file__).parent
MIGRATIONS = [path.read_text("utf-8") for path in sorted(_FOLDER.glob("migrations/*.sql"))]
VIEWS = (_FOLDER / "views.sql").read_text("utf-8") + extension().views


def versions_of(database: DuckDBPyConnection, name: str = "") -> tuple[int, int]:
    """The server's and the extension's. `name` is that of an attached database."""
    try:
        found = database.execute(f"FROM {name}{'.' * bool(name)}meta")
    except CatalogException:
        return 0, 0
    columns = [column for column, *_ in found.description]
    row = dict(zip(columns, found.fetchall()[0], strict=True))
    return row["schema_version"], row.get("extension_version", 0)


def known_versions() -> tuple[int, int]:
    return len(MIGRATIONS), len(extension().migrations)


def check_known(versions: tuple[int, int], what: str = "The data folder") -> None:
    if any(found > known for found, known in zip(versions, known_versions(), strict=True)):
        raise StorageError(
            f"{what} is from a newer Foreword. It has format {'.'.join(map(str, versions))}, and "
            f"this one knows {'.'.join(map(str, known_versions()))}. Nothing was changed. "
            "Upgrade Foreword."
        )


def bring_up_to_date(database: DuckDBPyConnection) -> None:
    check_known(versions_of(database))
    migrate(database)
    migrate(database, extension().migrations, "extension_version")


def migrate(
    database: DuckDBPyConnection,
    migrations: Sequence[str] = MIGRATIONS,
    counter: str = "schema_version",
) -> None:
    """Each migration is one transaction, so an interrupted upgrade starts again cleanly."""
    database.execute(
        "CREATE TABLE IF NOT EXISTS meta AS SELECT 0 AS schema_version, false AS erasure_due"
    )
    [(version,)] = database.execute(f"SELECT {counter} FROM meta").fetchall()
    for number, migration in enumerate(migrations[version:], version + 1):
        database.execute(f"BEGIN; {migration}; UPDATE meta SET {counter} = {number}; COMMIT")
