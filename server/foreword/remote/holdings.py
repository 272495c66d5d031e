"""The models that a worker has loaded: those that its server uses, if its own copy is the same."""

import asyncio
import logging
import time
from collections.abc import Hashable
from dataclasses import dataclass

from foreword.remote.marks import Mark
from foreword_models.assist import is_trained
from foreword_models.catalog.card import Card
from foreword_models.catalog.shelf import Shelf
from foreword_models.engines.engine import Engine
from foreword_models.engines.loading import load_engine
from foreword_models.engines.memory import release_freed_memory
from foreword_models.errors import ModelError

logger = logging.getLogger(__name__)
TEXT_SECONDS = 45 * 60
"""An engine caches text, and only a new one is free of it."""
RETRY_SECONDS = 30
"""For a model that cannot be had, unless the shelf is seen to change first."""


@dataclass
class _Held:
    engine: Engine
    era: Hashable = None
    first_used_at: float | None = None


class Holdings:
    def __init__(self, shelf: Shelf, threads: int) -> None:
        self.held: dict[Mark, _Held] = {}
        self._shelf, self._threads = shelf, threads
        self._wanted: frozenset[Mark] = frozenset()
        self._era: Hashable = None
        self._tasks: dict[Mark, asyncio.Task[None]] = {}
        self._problems: dict[Mark, tuple[str, tuple[int, float]]] = {}

    @property
    def loading(self) -> frozenset[Mark]:
        return frozenset(self._tasks.keys() - self._problems.keys())

    def follow(self, wanted: frozenset[Mark], era: Hashable) -> None:
        """No text outlasts the `era` in which it came."""
        self._wanted, self._era = wanted, era

    def use(self, mark: Mark) -> Engine:
        held = self.held[mark]
        if held.first_used_at is None:
            held.era, held.first_used_at = self._era, time.monotonic()
        return held.engine

    def tend(self) -> None:
        for mark in self.held.keys() - self._wanted:
            del self.held[mark]
            release_freed_memory()
        for mark in self._problems.keys() - self._wanted:
            del self._problems[mark]
        for mark in self._wanted - self._tasks.keys():
            if self._is_due(mark):
                self._tasks[mark] = asyncio.create_task(self._renew(mark))

    async def close(self) -> None:
        await asyncio.gather(*self._tasks.values())
        for held in self.held.values():
            held.engine.close()

    def _is_due(self, mark: Mark) -> bool:
        if (held := self.held.get(mark)) is None:
            return mark not in self._problems or self._problems[mark][1] != self._chance()
        if held.first_used_at is None:
            return False
        return held.era != self._era or time.monotonic() > held.first_used_at + TEXT_SECONDS

    def _chance(self) -> tuple[int, float]:
        return self._shelf.changed_at(), time.monotonic() // RETRY_SECONDS

    async def _renew(self, mark: Mark) -> None:
        """The old engine serves until the new one is there, and goes with its last call."""
        chance = self._chance()
        try:
            engine = await asyncio.to_thread(self._load, mark)
        except Exception as error:  # Damaged files fail in the readers of several libraries.
            remedy = f"It does not load ({error}). Remove it and add it again."
            problem = str(error) if isinstance(error, ModelError) else remedy
            if problem != self._problems.get(mark, [""])[0]:
                logger.warning("Not serving %s. %s", mark.name, problem)
            self._problems[mark] = problem, chance
            self.held.pop(mark, None)
        else:
            news = "Dropped the text cached for %s." if mark in self.held else "Serving %s."
            self.held[mark] = _Held(engine)
            self._problems.pop(mark, None)
            logger.info(news, mark.name)
        del self._tasks[mark]
        release_freed_memory()

    def _load(self, mark: Mark) -> Engine:
        if is_trained(mark.name) or not self._shelf.has(mark.name):
            raise ModelError(f"Install it on this machine: foreword models add {mark.name}")
        folder = self._shelf.folder(mark.name)
        if (own := Mark.read(folder)) != mark:
            raise ModelError(own.difference(mark))
        return load_engine(folder, Card.read(folder), self._threads)
