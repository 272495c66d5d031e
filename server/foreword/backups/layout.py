"""What in a data folder is Foreword's, and which of that is worth keeping."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from foreword.backups.ledger import LEDGER
from foreword.extension import extension

DATABASE, SECRET = "foreword.duckdb", "secret.json"
COPIES, RESTORING, SET_ASIDE = "backing-up", "restoring", "before-restore"
_BESIDE_A_DATABASE = ("*.duckdb*", "*.new", "snapshots", "~*")
_PASSING = (*_BESIDE_A_DATABASE, "server.json", COPIES)


def kept_names() -> tuple[str, ...]:
    more = extension().keeping
    return (DATABASE, SECRET, LEDGER, "tables", "trained", more.folder_name, *more.other_names)


def database_folders(data: Path) -> list[Path]:
    folders = (data, *extension().keeping.folders(data))
    return [each for each in folders if (each / DATABASE).exists()]


def own_entries(data: Path) -> list[Path]:
    """All that a restore replaces. The operator may keep other things in the folder."""
    patterns = (*kept_names(), f"{DATABASE}.*", "rewritten.duckdb*", "snapshots", "server.json")
    return [path for path in sorted(data.iterdir()) if _is_any(path, (*patterns, COPIES))]


def foreign_entries(data: Path) -> list[Path]:
    known = (*kept_names(), *_PASSING, "lock", "lost+found")
    return [path for path in sorted(data.iterdir()) if not _is_any(path, known)]


def files_beside(database_folder: Path, data: Path) -> Iterator[Path]:
    """Those that go with its database, which is copied in another way, as the ledger is."""
    if database_folder == data:
        apart = (DATABASE, LEDGER, extension().keeping.folder_name)
        entries = [data / name for name in kept_names() if name not in apart]
    else:
        listed = sorted(database_folder.glob("*"))
        entries = [path for path in listed if not _is_any(path, _BESIDE_A_DATABASE)]
    for entry in entries:
        # What a run keeps until its verdict changes all the time, and holds the text once more.
        for path in entry.glob("*/model") if entry.name == "trained" else [entry]:
            yield from filter(Path.is_file, [path, *sorted(path.rglob("*"))])


def _is_any(path: Path, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(path.name, pattern) for pattern in patterns)
