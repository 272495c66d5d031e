"""Knowing that a model's files are as they were installed.

CTranslate2 checks nothing: with changed weights it writes nonsense, and with a changed size it may
end the process. A CRC is enough, since it guards against accidents, and is the quickest to read.
"""

import secrets
import zlib
from contextlib import suppress
from pathlib import Path

import msgspec

from foreword_models.assist import is_trained
from foreword_models.errors import ModelError

CHECKSUMS_FILE = "checksums.json"
BLOCK_BYTES = 2**18


def seal(folder: Path) -> None:
    paths = (path for path in folder.iterdir() if path.is_file() and path.suffix != ".lock")
    sums = {path.name: _checksum(path) for path in paths if not path.name.startswith(".")}
    sums.pop(CHECKSUMS_FILE, None)
    draft = folder / f".{CHECKSUMS_FILE}.{secrets.token_hex(4)}"
    try:
        draft.write_bytes(msgspec.json.encode(sums))
        draft.replace(folder / CHECKSUMS_FILE)
    finally:
        draft.unlink(missing_ok=True)


def verify(folder: Path, name: str = "", only: str | None = None) -> None:
    """A model from before there were checksums gets them now."""
    try:
        sums = msgspec.json.decode((folder / CHECKSUMS_FILE).read_bytes(), type=dict[str, int])
    except FileNotFoundError:
        if only is None:
            with suppress(OSError):  # The folder may be read-only.
                seal(folder)
        return
    except (msgspec.DecodeError, UnicodeError):
        raise damage(folder, name, CHECKSUMS_FILE) from None
    for file, expected in sums.items():
        if only in (None, file):
            if not (folder / file).is_file():
                raise damage(folder, name, file, "missing")
            if _checksum(folder / file) != expected:
                raise damage(folder, name, file)


def damage(folder: Path, name: str, file: str, state: str = "damaged") -> ModelError:
    name = name or folder.name.replace("--", "/")
    remedy = (
        "Delete it on its training page, and train again"
        if is_trained(name)
        else f"Remove it (models page, or `foreword models remove {name}`) and add it again"
    )
    return ModelError(f"{name} does not load: its file {file} is {state}. {remedy}.")


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
    return checksum
