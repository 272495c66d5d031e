"""One process at a time holds the data folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import rmtree

from filelock import FileLock, Timeout

from foreword.backups import layout, swapping
from foreword.errors import FolderBusyError
from foreword.store import copying


@contextmanager
def held(data: Path, remedy: str = "Stop it, or set FOREWORD_DATA.") -> Iterator[None]:
    """First completes a restore that was cut short, or removes what it had unpacked."""
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    # DuckDB's own lock lapses while the file is being rewritten.
    lock = FileLock(data / "lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise FolderBusyError(f"Another Foreword is using {data}. {remedy}") from None
    try:
        swapping.finish(data)
        yield
    finally:
        lock.release()


@contextmanager
def held_for_use(data: Path) -> Iterator[None]:
    """Refuses a folder of which any part is from a newer version, before a byte is changed."""
    with held(data):
        copying.refuse_newer(folder / layout.DATABASE for folder in layout.database_folders(data))
        rmtree(data / layout.COPIES, ignore_errors=True)
        yield
