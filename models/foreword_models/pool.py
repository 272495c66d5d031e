"""The models that a server has in use: each is installed and loaded once, in the background."""

import asyncio
import logging
import subprocess
from dataclasses import dataclass
from typing import Literal

import msgspec

from foreword_models.catalog import install
from foreword_models.catalog.shelf import Shelf
from foreword_models.engines.scheduler import Scheduler
from foreword_models.errors import ModelError
from foreword_models.prediction.model import Model
from foreword_models.processes import child_command

logger = logging.getLogger(__name__)
MAX_LOADED = 4


@dataclass(frozen=True)
class Status:
    stage: Literal["downloading", "converting", "loading", "ready", "failed"]
    percent: int = 0
    problem: str = ""


class ModelPool:
    def __init__(self, shelf: Shelf, workers: int) -> None:
        self.shelf = shelf
        self._scheduler = Scheduler(workers)
        self._tasks: dict[str, asyncio.Task[Model | None]] = {}
        self._statuses: dict[str, Status] = {}
        self._installers: set[subprocess.Popen[bytes]] = set()

    def status(self, name: str) -> Status | None:
        return self._statuses.get(name)

    def prepare(self, name: str) -> None:
        """Start to get a model ready, or try again if that failed."""
        task = self._tasks.pop(name, None)
        if task is None or self._statuses[name].stage == "failed":
            self._statuses[name] = Status("loading" if self.shelf.has(name) else "downloading")
            task = asyncio.create_task(self._get_ready(name))
        self._tasks[name] = task
        # The least recently used goes. Its memory is freed when its last typist leaves.
        for unused in [other for other in self._tasks if self._tasks[other].done()][:-MAX_LOADED]:
            del self._tasks[unused], self._statuses[unused]

    async def model(self, name: str) -> Model:
        if name not in self._tasks:
            self.prepare(name)
        model = await asyncio.shield(self._tasks[name])
        if model is None:
            raise ModelError(self._statuses[name].problem)
        return model

    async def close(self) -> None:
        for installer in list(self._installers):
            installer.kill()
        models = await asyncio.gather(*self._tasks.values())
        await asyncio.to_thread(self._scheduler.close)
        for model in filter(None, models):
            model.engine.close()

    async def _get_ready(self, name: str) -> Model | None:
        try:
            if not self.shelf.has(name):
                await asyncio.to_thread(self._install, name)
            self._statuses[name] = Status("loading")
            model = await asyncio.to_thread(Model.load, self.shelf.folder(name), self._scheduler)
        except Exception as error:  # Damaged files fail in the readers of several libraries.
            remedy = f"{name} does not load ({error}). Remove it with `foreword models remove`."
            problem = str(error) if isinstance(error, ModelError) else remedy
            self._report(name, Status("failed", problem=problem))
            return None
        self._report(name, Status("ready"))
        return model

    def _install(self, name: str) -> None:
        command = child_command(install.__name__, str(self.shelf.root), name)
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            self._installers.add(child)
            for line in child.stdout or ():
                status = msgspec.json.decode(line, type=Status)
                if status.stage == "failed":
                    raise ModelError(status.problem)
                self._report(name, status)
        self._installers.discard(child)
        if child.returncode:
            raise ModelError(f"Installing {name} was interrupted. It resumes on the next try.")

    def _report(self, name: str, status: Status) -> None:
        earlier, self._statuses[name] = self._statuses[name], status
        if status.stage == "failed":
            logger.error("%s", status.problem)
        elif status.stage != earlier.stage:
            logger.info("%s: %s", name, status.stage)
        elif status.percent // 10 > earlier.percent // 10:
            logger.info("%s: %s %d%%", name, status.stage, status.percent)
