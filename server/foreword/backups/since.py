"""What has been withdrawn, removed or revoked since a backup, from wherever that can be known."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from foreword.accounts.keys import Keys
from foreword.backups import archive, layout
from foreword.backups.archive import Backup
from foreword.backups.ledger import LEDGER, Kind, Line, line_for, mark_of, read_lines, stamp
from foreword.clock import real_now
from foreword.errors import BadInputError, ForewordError
from foreword.extension import extension

UNDELETABLE = ("account", "study", "round")
"""Somebody else's decision, which may have been a mistake. A withdrawal is the person's own."""
GAP = "gap"
"""A line that says when a restore had no later ledger, so that none knows of the time before."""


class Since:
    def __init__(self, backup: Backup, undeletes: bool) -> None:
        self._backup, self._undeletes = backup, undeletes
        self.lines: dict[str, Line] = {}
        """By mark, the latest."""
        self.sources: list[str] = []
        """Those that tell of the time after the backup began."""
        self.doubts: list[str] = []
        self.left_out, self.undeleted = Counter[str](), 0
        self.take(read_lines(backup.ledger())[0])

    def consult(self, data: Path, given: Sequence[Path]) -> None:
        for path in given:
            if not self._read(path):
                raise BadInputError(
                    f"{path} is no ledger, backup or data folder of the server that was backed up."
                )
        file = self._backup.path
        for path in (data, *sorted(file.parent.glob("*"))):
            is_alike = path.suffix == file.suffix and path.is_file() and path != file
            if path not in given and (path == data or is_alike):
                with suppress(ForewordError, OSError):
                    self._read(path, may_be_text=False)

    def note_gap(self) -> None:
        if not self.sources:
            self.take([Line(stamp(real_now()), GAP, "0" * 40)])

    def when(self, keys: Keys, kind: Kind, id: str = "") -> str:
        """Empty if the ledger does not have it."""
        line = self.lines.get(mark_of(keys, kind, id))
        return line.time if line and line.kind == kind else ""

    def leaves_out(self, keys: Keys, kind: Kind, id: str = "") -> bool:
        """Ask once for each thing in the backup, since the answers are counted."""
        if self._undeletes and kind in UNDELETABLE and (time := self.when(keys, kind, id)):
            # Other copies of the ledger keep the deletion, so a later line must overrule it.
            line = line_for(keys, kind, id)
            self.lines[line.mark] = Line(max(time, line.time), "undeleted", line.mark)
            self.undeleted += 1
        is_gone = bool(self.when(keys, kind, id))
        self.left_out[kind] += is_gone
        return is_gone

    def _read(self, path: Path, may_be_text: bool = True) -> bool:
        """Whether it is of the same server."""
        if path.is_dir():
            self.take(extension().keeping.withdrawals(path))
            has_ledger = (path / LEDGER).exists()
            return has_ledger and self._read_ledger(path / LEDGER)
        with path.open("rb") as file:
            is_backup = file.read(2) == b"PK"
        if not is_backup:
            return may_be_text and self._read_ledger(path)
        with archive.reading(path) as other:
            if other.manifest.folder != self._backup.manifest.folder:
                return False
            self.take(lines := read_lines(other.ledger())[0])
            if other.manifest.began_at > self._backup.manifest.began_at and self._is_whole(lines):
                self.sources.append(f"{path} (until {other.manifest.began_at:%Y-%m-%d %H:%M} UTC)")
            return True

    def _read_ledger(self, path: Path) -> bool:
        """Another server's lines are kept too, for the day when its backup is restored here."""
        with path.open("rb") as file:
            lines, damaged = read_lines(file.read(archive.WHOLE_BYTES))
        self.take(lines)
        if damaged:
            self.doubts.append(f"{path} has damaged lines ({damaged:,}), which were skipped.")
        is_ours = any(line.mark == self._backup.manifest.folder for line in lines)
        if is_ours and self._is_whole(lines):
            is_live = (path.parent / layout.SECRET).exists()
            self.sources.append(str(path) if is_live else f"{path} (until it was copied)")
        return is_ours

    def _is_whole(self, lines: Sequence[Line]) -> bool:
        began = stamp(self._backup.manifest.began_at)
        return not any(line.kind == GAP and line.time > began for line in lines)

    def take(self, lines: Sequence[Line]) -> None:
        for line in lines:
            self.lines[line.mark] = max(line, self.lines.get(line.mark, line))
