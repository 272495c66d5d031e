"""The ledger: a line for each withdrawal, removal and revocation, so that no restore undoes it.

A line is a time, a kind and a keyed digest. It names nobody, and can be kept anywhere.
"""

import logging
import os
import re
import threading
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from foreword.accounts.keys import Keys, sync_folder
from foreword.clock import real_now

logger = logging.getLogger(__name__)
LEDGER = "ledger.txt"
Kind = Literal[
    "folder", "participant", "rater", "consent", "credential", "role", "account", "study", "round"
]
"""A `folder` line says whose ledger this is."""
_LINE = re.compile(r"(\d{4}-\d\d-\d\dT[\d:.]{15})Z ([a-z]+) ([0-9a-f]{40})")


class Line(NamedTuple):
    time: str
    kind: str
    mark: str

    def __str__(self) -> str:
        return f"{self.time}Z {self.kind} {self.mark}\n"


def read_lines(data: bytes) -> tuple[list[Line], int]:
    """With the number of lines that are damaged."""
    text = data.decode("utf-8-sig", "replace")
    lines = [Line(*found) for found in _LINE.findall(text)]
    return lines, sum(bool(rest.strip()) for rest in _LINE.sub("", text).split("\n"))


def text_of(lines: Iterable[Line]) -> str:
    return "".join(map(str, sorted(set(lines))))


def mark_of(keys: Keys, kind: Kind, id: str = "") -> str:
    """Each study has keys of its own, so a new one under an old name has none of the old marks."""
    return keys.sign("ledger", f"{kind} {id}")


def stamp(time: datetime) -> str:
    return time.isoformat(timespec="microseconds")


def line_for(keys: Keys, kind: Kind, id: str) -> Line:
    return Line(stamp(real_now()), kind, mark_of(keys, kind, id))


class Ledger:
    """One database's pen in the data folder's one ledger. It blocks until the disk has the line."""

    def __init__(self, data: Path, keys: Keys) -> None:
        self._path, self._keys = data / LEDGER, keys
        self._unwritten = ""
        self._in_use = threading.Lock()

    def begin(self) -> None:
        with suppress(OSError):
            if self._path.stat().st_size:
                return
        self.note("folder", "")

    def note(self, kind: Kind, *ids: str) -> None:
        """Call before erasing. A full disk must not prevent that, so the line may have to wait."""
        with self._in_use:
            self._unwritten += text_of(line_for(self._keys, kind, id) for id in ids)
        self.flush()

    def flush(self) -> None:
        with self._in_use:
            try:
                if self._unwritten:
                    self._append(self._unwritten)
                self._unwritten = ""
            except OSError as error:
                logger.error("%s could not be written (%s).", LEDGER, error.strerror)

    def _append(self, text: str) -> None:
        descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        with os.fdopen(descriptor, "w", encoding="ascii") as file:
            is_new = not os.fstat(descriptor).st_size
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        if is_new:
            sync_folder(self._path.parent)
