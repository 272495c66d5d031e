"""Zip files: read within limits, and rewritten with some members replaced."""

import copy
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePosixPath
from typing import Self
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from foreword import limits
from foreword.errors import BadInputError

_DAMAGE = (BadZipFile, EOFError, OSError, OverflowError, RuntimeError, ValueError, zlib.error)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_OFFICE_CONTAINER = bytes.fromhex("d0cf11e0")


@dataclass
class _Budget:
    size: int = 0
    members: int = 0
    depth: int = 0


_outer_budget: ContextVar[_Budget | None] = ContextVar("budget", default=None)


class _UndeclaredName(ZipInfo):
    """Keeps the bytes of a name in an unknown encoding, which zipfile would garble into UTF-8."""

    __slots__ = ()

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:  # noqa: N802
        return self.orig_filename.encode("cp437"), self.flag_bits


class Archive:
    """Archives that are opened inside `with Archive(...)` share its limits.

    The sizes that the members state are checked at once, and no more than that is ever unpacked.
    """

    def __init__(self, data: bytes, unpacked_bytes: int | None = None) -> None:
        self._data, self._most = data, unpacked_bytes or limits.UNPACKED_BYTES
        self._budget = budget = _outer_budget.get() or _Budget()
        if budget.depth >= limits.ARCHIVE_DEPTH:
            raise BadInputError(f"Archives may lie {limits.ARCHIVE_DEPTH} deep in one another.")
        if data.startswith(_OFFICE_CONTAINER):
            raise BadInputError(
                "The file has a password, or is in an old Office format. Save it in today's "
                "format, without a password."
            )
        try:
            self._zip = ZipFile(BytesIO(data))
        except _DAMAGE:
            raise BadInputError("The file is not a zip archive, or is cut short.") from None
        self._members: dict[str, ZipInfo] = {}
        for member in self._zip.infolist():
            self._admit(member)
        self.names = list(self._members)
        """Of the files, in the archive's order, with `/` between folders."""

    def __enter__(self) -> Self:
        self._budget.depth += 1
        self._token = _outer_budget.set(self._budget)
        return self

    def __exit__(self, *_: object) -> None:
        self._budget.depth -= 1
        _outer_budget.reset(self._token)

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def size(self, name: str) -> int:
        return self._members[name].file_size

    def read(self, name: str) -> bytes:
        if name not in self._members:
            raise BadInputError(f"The archive lacks {name}.")
        member = self._members[name]
        try:
            with self._zip.open(member) as file:
                # A plain read() would unpack all of a member that understates its size.
                return file.read(member.file_size + 1)
        except _DAMAGE as error:
            raise BadInputError(f"{name} is damaged ({str(error) or 'it is cut short'}).") from None

    def check(self) -> None:
        """Damage to a member that is only copied would else come to light at the export."""
        for name in self.names:
            self.read(name)

    def rewritten(
        self, replaced: Mapping[str, bytes], renamed: Mapping[str, str] | None = None
    ) -> bytes:
        """Members keep their order, dates and packing. A name that is new is added at the end."""
        if not replaced:
            return self._data
        output = BytesIO()
        with ZipFile(output, "w", ZIP_DEFLATED) as result:
            result.comment = self._zip.comment
            for member in self._zip.infolist():
                name, data, entry = _name(member), b"", copy.copy(member)
                if name in self._members:
                    data = replaced[name] if name in replaced else self.read(name)
                if renamed and name in renamed:
                    entry.filename = renamed[name]
                elif not member.flag_bits & _UTF8_NAME:
                    entry.__class__ = _UndeclaredName
                result.writestr(entry, data)
            for name, data in replaced.items():
                if name not in self._members:
                    result.writestr(name, data)
        return output.getvalue()

    def _admit(self, member: ZipInfo) -> None:
        name, budget = _name(member), self._budget
        budget.members += 1
        budget.size += member.file_size
        if budget.members > limits.ARCHIVE_MEMBERS:
            raise BadInputError(f"An archive may hold {limits.ARCHIVE_MEMBERS:,} files.")
        if budget.size > self._most:
            raise BadInputError(
                f"With {name}, the archive unpacks to more than the limit of "
                f"{self._most // 2**20} MB."
            )
        if name.endswith("/"):
            return
        if member.flag_bits & _ENCRYPTED:
            raise BadInputError(f"{name} is encrypted. Pack it again without a password.")
        # zipfile cannot bound what the other methods unpack.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadInputError(f"{name} is packed in an unusual way. Pack it again with Deflate.")
        if name in self._members:
            raise BadInputError(f"The archive holds {name} twice.")
        self._members[name] = member


def _name(member: ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def extension(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


@contextmanager
def inside(name: str) -> Iterator[None]:
    """Puts a file's name before any refusal."""
    try:
        yield
    except BadInputError as error:
        raise BadInputError(f"{name}: {error}") from None
