"""The backup's file: a ZIP of the data folder's files, and a manifest with their checksums."""

import hashlib
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO, Annotated
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec
from msgspec import Meta, Struct

from foreword.backups import layout
from foreword.backups.ledger import LEDGER
from foreword.errors import BadInputError, StorageError

FORMAT = 1
MANIFEST = "foreword-backup.json"
PIECE_BYTES = 1024 * 1024
WHOLE_BYTES = 256 * 1024 * 1024
"""For the manifest and the ledger, which are read whole. That is over a million lines."""
_INCOMPRESSIBLE = (".bin", ".safetensors", ".wav")
_ODD_PART = re.compile(r"[. ]*|.*[\\:\x00].*", re.DOTALL)
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    NotImplementedError,
    RuntimeError,
    ValueError,
)


class Entry(Struct):
    bytes: Annotated[int, Meta(ge=0)]
    sha256: str


class Heading(Struct):
    """What every format will have."""

    format: int
    foreword: str


class Manifest(Heading):
    began_at: datetime
    folder: str
    """The data folder's mark in its ledger."""
    files: dict[str, Entry]

    @property
    def bytes(self) -> int:
        return sum(entry.bytes for entry in self.files.values())


class Packer:
    def __init__(self, archive: ZipFile, began_at: datetime, folder: str) -> None:
        self._archive = archive
        self.manifest = Manifest(FORMAT, version("foreword"), began_at, folder, {})

    def add(self, name: str, source: IO[bytes]) -> None:
        if not is_safe(name):
            raise BadInputError(f"{name!r} in the data folder could not be restored. Rename it.")
        self._archive.compression = ZIP_STORED if name.endswith(_INCOMPRESSIBLE) else ZIP_DEFLATED
        digest, size = hashlib.sha256(), 0
        with self._archive.open(name, "w", force_zip64=True) as target:
            while piece := source.read(PIECE_BYTES):
                digest.update(piece)
                size += target.write(piece)
        self.manifest.files[name] = Entry(size, digest.hexdigest())


@contextmanager
def packing(file: IO[bytes], began_at: datetime, folder: str) -> Iterator[Packer]:
    with ZipFile(file, "w", compresslevel=1) as archive:
        yield (packer := Packer(archive, began_at, folder))
        text = msgspec.json.format(msgspec.json.encode(packer.manifest))
        archive.writestr(MANIFEST, text, ZIP_DEFLATED)


def is_safe(name: str) -> bool:
    """It lands among Foreword's own files, on any system."""
    parts = name.split("/")
    return parts[0] in layout.kept_names() and not any(map(_ODD_PART.fullmatch, parts))


class Backup:
    """Only what the manifest lists is ever read."""

    def __init__(self, path: Path, archive: ZipFile) -> None:
        self.path, self._archive = path, archive
        if MANIFEST not in archive.namelist():
            raise BadInputError(f"{path} is not a backup that `foreword backup` made.")
        with _as_damage(path), self._open(MANIFEST) as file:
            text = file.read(WHOLE_BYTES)
            heading = msgspec.json.decode(text, type=Heading)
            if heading.format > FORMAT:
                raise BadInputError(
                    f"{path} is from a newer Foreword ({heading.foreword[:40]}). Upgrade Foreword."
                )
            self.manifest = msgspec.json.decode(text, type=Manifest)
            files = self.manifest.files
            if missing := {layout.DATABASE, layout.SECRET, LEDGER} - files.keys():
                raise ValueError(f"it has no {min(missing)}")
            if odd := [name for name in files if not is_safe(name)]:
                raise ValueError(f"{odd[0][:100]!r} has no place in a data folder")
            if files[LEDGER].bytes > WHOLE_BYTES:
                raise ValueError("its ledger is too large")

    def ledger(self) -> bytes:
        return b"".join(self._pieces(LEDGER))

    def unpack(self, folder: Path) -> None:
        if (needed := self.manifest.bytes) > (free := shutil.disk_usage(folder).free):
            raise StorageError(
                f"The backup needs {needed / 1e6:,.0f} MB, and the disk has {free / 1e6:,.0f} MB "
                "free. Make room, or set FOREWORD_DATA."
            )
        for name in self.manifest.files:
            for parent in reversed(Path(name).parents):
                (folder / parent).mkdir(mode=0o700, exist_ok=True)
            (folder / name).touch(0o600, exist_ok=False)
            with (folder / name).open("wb") as file:
                file.writelines(self._pieces(name))

    def _pieces(self, name: str) -> Iterator[bytes]:
        expected, digest = self.manifest.files[name], hashlib.sha256()
        with _as_damage(self.path), self._open(name) as file:
            if self._archive.getinfo(name).file_size != expected.bytes:
                raise ValueError(f"{name} has another size")
            while piece := file.read(PIECE_BYTES):
                digest.update(piece)
                yield piece
            if digest.hexdigest() != expected.sha256:
                raise ValueError(f"{name} has another checksum")

    def _open(self, name: str) -> IO[bytes]:
        # The other methods unpack a whole piece at once, however large that becomes.
        if self._archive.getinfo(name).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ValueError(f"{name} is compressed in another way")
        return self._archive.open(name)


@contextmanager
def reading(path: Path) -> Iterator[Backup]:
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
        except (*_DAMAGE, OSError):
            raise BadInputError(
                f"{path} is not a backup that `foreword backup` made, or its end is missing. "
                "Copy it again, or use another."
            ) from None
        with archive:
            yield Backup(path, archive)


@contextmanager
def _as_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, OSError, msgspec.DecodeError) as error:
        cause = str(error)[:200] or "it ends too soon"
        raise BadInputError(
            f"{path} is damaged ({cause}). Copy it again, or use another."
        ) from None
