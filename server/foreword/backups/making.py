"""Making a backup. A database is copied before its files, which are written before their rows."""

import io
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from shutil import rmtree
from typing import IO

import httpx

from foreword.accounts.keys import Keys, sync_folder
from foreword.backups import archive, layout
from foreword.backups.archive import Manifest, Packer
from foreword.backups.holding import held_for_use
from foreword.backups.ledger import LEDGER, mark_of
from foreword.clock import real_now
from foreword.errors import BadInputError, ForewordError
from foreword.store import copying

Copier = Callable[[Path], Path]
"""Given a database's folder, it returns a copy of that database's live rows."""


def back_up(data: Path, server: httpx.Client | None, file: Path, overwrite: bool) -> Manifest:
    if not (data / layout.DATABASE).exists() and not (data / layout.RESTORING).exists():
        raise BadInputError(f"{data} holds no data. Set FOREWORD_DATA to the server's folder.")
    if file.resolve().is_relative_to(data.resolve()):
        raise BadInputError("A backup in the data folder would be lost with it. Put it elsewhere.")
    with _whole_or_nothing(file, overwrite) as output, ExitStack() as stack:
        copier: Copier = partial(_copy_by_server, server, data) if server else partial(_copy, data)
        if server is None:
            stack.enter_context(held_for_use(data))
            stack.callback(rmtree, data / layout.COPIES, ignore_errors=True)
        with archive.packing(output, real_now(), mark_of(Keys(data), "folder")) as packer:
            _pack(packer, data, copier)
    return packer.manifest


def _pack(packer: Packer, data: Path, copier: Copier) -> None:
    for folder in layout.database_folders(data):
        try:
            _pack_database(packer, data, folder, copier)
            for path in layout.files_beside(folder, data):
                with suppress(FileNotFoundError), path.open("rb") as source:
                    packer.add(path.relative_to(data).as_posix(), source)
        except (ForewordError, FileNotFoundError):
            if folder.exists():
                raise
    # What was erased meanwhile may be here in part. The ledger comes last, and so knows of it.
    files = packer.manifest.files
    for name in [name for name in files if not (data / name).parent.exists()]:
        del files[name]
    has_ledger = (data / LEDGER).exists()
    packer.add(LEDGER, io.BytesIO((data / LEDGER).read_bytes() if has_ledger else b""))


def _pack_database(packer: Packer, data: Path, folder: Path, copier: Copier) -> None:
    copy = copier(folder)
    try:
        with copy.open("rb") as source:
            with suppress(PermissionError):  # Windows keeps an open file.
                copy.unlink()
            packer.add((folder / layout.DATABASE).relative_to(data).as_posix(), source)
    finally:
        copy.unlink(missing_ok=True)


def _copy(data: Path, folder: Path) -> Path:
    (data / layout.COPIES).mkdir(mode=0o700, exist_ok=True)
    copying.copy_closed(folder / layout.DATABASE, copy := data / layout.COPIES / "copy.duckdb")
    return copy


def _copy_by_server(server: httpx.Client, data: Path, folder: Path) -> Path:
    order = {"study": None if folder == data else folder.name}
    try:
        return (
            data / layout.COPIES / str(server.post("/api/backup-copies", json=order).json()["copy"])
        )
    except httpx.TransportError:
        raise ForewordError("The server stopped during the backup. Run it again.") from None


@contextmanager
def _whole_or_nothing(file: Path, overwrite: bool) -> Iterator[IO[bytes]]:
    def check_free() -> None:
        if os.path.lexists(file) and not overwrite:
            raise BadInputError(f"{file} exists. Choose another name, or add --overwrite.")

    if not file.parent.is_dir() or (file.exists() and not file.is_file()):
        raise BadInputError(f"{file} cannot be written. Name a file in a folder that exists.")
    check_free()
    descriptor, name = tempfile.mkstemp(".unfinished", f"{file.name}.", file.parent)
    try:
        with os.fdopen(descriptor, "wb") as output:
            yield output
            output.flush()
            os.fsync(descriptor)
        check_free()
        Path(name).replace(file)
        sync_folder(file.parent)
    finally:
        Path(name).unlink(missing_ok=True)
