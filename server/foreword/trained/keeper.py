"""One database's trained models. Its rows say what exists, and memory and files follow them."""

import asyncio
import logging
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from foreword.errors import StorageError
from foreword.store import trained
from foreword.store.writer import Writer
from foreword.trained.lineup import Lineup
from foreword.trained.records import Version
from foreword_models.assist import TRAINED

logger = logging.getLogger(__name__)
FOLDER = "trained"
RETRY_SECONDS = 5
WEIGHTS, WORK = "model", "work"
"""In a version's folder: what is served, and what a run keeps until its verdict."""


class Keeper:
    def __init__(self, writer: Writer, folder: Path, lineup: Lineup) -> None:
        self.writer, self.root, self._lineup = writer, folder / FOLDER, lineup
        self.rows = trained.Rows([], [], {})
        self.workers: dict[str, asyncio.Task[Any]] = {}
        """By version. Each is cancelled, and awaited, before that version's files are erased."""
        self._reading: asyncio.Task[None] | None = None
        self._is_stale = self._is_closed = False
        self._erasing: dict[str, asyncio.Task[None]] = {}

    def folder(self, name: str) -> Path:
        return self.root / name.removeprefix(TRAINED)

    def weights(self, name: str) -> Path:
        return self.folder(name) / WEIGHTS

    def work(self, name: str) -> Path:
        return self.folder(name) / WORK

    def versions(self) -> list[Version]:
        return self.rows.versions

    async def start(self) -> None:
        """Completes whatever a crash cut short."""
        self._lineup.keepers.append(self)
        await self.follow()
        await asyncio.gather(*self._erasing.values())

    def follow_soon(self) -> None:
        """Call after any change to the rows, which any deletion may have made."""
        self._is_stale = True
        if not self._is_closed and (self._reading is None or self._reading.done()):
            self._reading = asyncio.create_task(self._read())
            self._lineup.unsettle()

    async def settled(self) -> None:
        """Memory is as the rows are."""
        if self._reading and not self._reading.done():
            await asyncio.shield(self._reading)

    async def follow(self) -> None:
        self.follow_soon()
        await self.settled()
        if self._is_stale:
            raise StorageError("The trained models could not be read. Is the disk full?")

    async def erased(self) -> None:
        """No file is left of any version that has ended. A version's worker must not wait here."""
        await self.follow()
        await asyncio.shield(asyncio.gather(*self._erasing.values()))
        if leftovers := self._leftovers():
            raise StorageError(f"Another program is holding {leftovers[0].name}. Close it.")

    async def close(self) -> None:
        await self.settled()
        self._is_closed = True
        await asyncio.gather(*map(self._stop, list(self.workers)), *self._erasing.values())
        with suppress(ValueError):
            self._lineup.keepers.remove(self)
        self._lineup.follow()

    async def _read(self) -> None:
        try:
            while self._is_stale:
                self._is_stale = False
                self.rows = await self.writer.run(trained.load)
        except StorageError as error:
            # Any of them may have been retired, so none serves until the rows can be read.
            self._is_stale, self.rows = True, trained.Rows([], [], {})
            logger.error("%s", error)
            asyncio.get_running_loop().call_later(RETRY_SECONDS, self.follow_soon)
        self._lineup.follow()
        for path in () if self._is_stale else self._leftovers():
            if (key := str(path)) not in self._erasing:
                self._erasing[key] = asyncio.create_task(self._erase(path))

    def _leftovers(self) -> list[Path]:
        kept = {self.folder(each.name) for each in self.versions() if each.has_files}
        done = (self.work(each.name) for each in self.versions() if each.state == "offered")
        ended = [path for path in self.root.glob("*/") if path not in kept]
        return ended + [path for path in done if path.exists()]

    async def _erase(self, path: Path) -> None:
        try:
            if path.parent == self.root:
                await self._stop(TRAINED + path.name)
            await asyncio.to_thread(shutil.rmtree, path, ignore_errors=True)
        finally:
            del self._erasing[str(path)]

    async def _stop(self, name: str) -> None:
        if worker := self.workers.pop(name, None):
            worker.cancel()
            await asyncio.wait([worker])
