"""The workers that a server has just now."""

import asyncio
import logging
import secrets
import threading
from collections.abc import Sequence
from pathlib import Path
from weakref import WeakSet

from foreword.remote.broker import brokers
from foreword.remote.dispatch import Dispatcher
from foreword.remote.engines import RemoteGenerator, RemoteTranslator
from foreword.remote.link import Link, beat
from foreword.remote.machines import Machine, RemoteWorker
from foreword.remote.marks import Mark
from foreword.remote.messages import (
    ALL_SERVERS,
    ALL_WORKERS,
    BEAT_SECONDS,
    Beacon,
    Failure,
    Hello,
    Message,
    Result,
    Step,
    Verdict,
)
from foreword.remote.seating import Seating
from foreword.settings import Settings
from foreword_models.catalog.card import Card
from foreword_models.engines.loading import check_suggests, load_engine
from foreword_models.engines.scheduler import Scheduler
from foreword_models.engines.vocabulary import read_vocabulary
from foreword_models.prediction.model import Model

logger = logging.getLogger(__name__)
MAX_THREADS = 2048
"""Of all workers together. Each has a thread here."""
STRANGER_HELLOS = 50
"""A worker names an earlier server for a moment after a restart, which is no cause for alarm."""


class Fleet:
    """It changes on the event loop. The schedulers' threads read it under `changed`."""

    def __init__(self, settings: Settings) -> None:
        self.address = f"server.{secrets.token_hex(8)}"
        self.workers: dict[str, RemoteWorker] = {}
        self.seating: Seating[Machine] = Seating()
        self.changed = threading.Condition()
        self.is_closed = False
        self.timeout_seconds = settings.worker_timeout_seconds
        self._settings = settings
        self._link = Link(brokers(settings), settings.nats_group, self)
        self._dispatchers: WeakSet[Dispatcher] = WeakSet()
        self._spare: list[Scheduler] = []
        """Those of workers that have gone. They finish their jobs elsewhere, and are reused."""
        self._lobby = Scheduler(1)
        self._beating: asyncio.Task[None] | None = None
        self._erasures = 0
        self._strangers: dict[str, int] = {}

    @property
    def has_broker(self) -> bool:
        return self._link.is_up

    @property
    def schedulers(self) -> list[Scheduler]:
        return [*self._spare, *(worker.scheduler for worker in self.workers.values())]

    def start(self) -> None:
        self._link.start()
        self._beating = asyncio.create_task(beat(self._beat))

    def load(self, folder: Path, scheduler: Scheduler) -> Model:
        card = Card.read(folder)
        check_suggests(card)
        mark, own = Mark.read(folder), self._settings.own_inference
        engine = load_engine(folder, card, scheduler.workers) if own else None
        vocabulary = engine.vocabulary if engine else read_vocabulary(folder)
        here = self._own(scheduler) if engine else Machine(self._lobby)
        dispatcher = Dispatcher(self, mark, vocabulary, engine, here)
        with self.changed:
            self._dispatchers.add(dispatcher)
        remote = RemoteTranslator if card.kind == "translation" else RemoteGenerator
        return Model.around(remote(card, vocabulary, dispatcher), folder, dispatcher)

    def forget_text(self) -> None:
        """Have workers drop whatever they have cached."""
        self._erasures += 1

    async def close(self) -> None:
        if self._beating:
            self._beating.cancel()
            self._link.send(ALL_WORKERS, Beacon(self.address, frozenset(), 0, is_leaving=True))
            await self._link.close()
        with self.changed:
            self.is_closed = True
            self.changed.notify_all()
        for scheduler in (*self._spare, self._lobby):
            await asyncio.to_thread(scheduler.close)

    def connected(self) -> Sequence[str]:
        return self.address, ALL_SERVERS

    def disconnected(self) -> None:
        for worker in list(self.workers.values()):
            self._drop(worker, None)

    def receive(self, message: Message) -> None:
        if worker := self.workers.get(message.sender):
            worker.silent_beats = 0
        if isinstance(message, Hello):
            self._greet(message, worker)
        elif isinstance(message, Step | Result | Failure):
            is_awaited = worker is not None and worker.deliver(message)
            if isinstance(message, Step) and not is_awaited:
                self._link.send(message.sender, Verdict(self.address, message.number, False))

    def _own(self, scheduler: Scheduler) -> Machine:
        """One for all models, so that their documents are counted together."""
        with self.changed:
            known = (each.here for each in self._dispatchers if each.here.scheduler is scheduler)
            return next(known, None) or Machine(scheduler)

    def _beat(self) -> None:
        with self.changed:
            dispatchers = list(self._dispatchers)
        for dispatcher in dispatchers:
            dispatcher.note_workers()
        marks = frozenset(dispatcher.mark for dispatcher in dispatchers)
        self._link.send(ALL_WORKERS, Beacon(self.address, marks, self._erasures))
        for worker in list(self.workers.values()):
            worker.silent_beats += 1
            if worker.silent_beats > round(self.timeout_seconds / BEAT_SECONDS):
                self._drop(worker, "has left" if worker.hello.is_leaving else "has fallen silent")

    def _greet(self, hello: Hello, worker: RemoteWorker | None) -> None:
        if hello.server != self.address:
            if worker:
                self._drop(worker, "has left")
            if hello.server:
                self._note_stranger(hello.server)
            return
        if worker is None and (scheduler := self._scheduler_for(hello.threads)):
            worker = RemoteWorker(hello, scheduler, self._link, self.address)
            logger.info("The worker %s has joined. Threads: %d.", worker.name, hello.threads)
            earlier: frozenset[Mark] = frozenset()
        elif worker and hello != worker.hello:
            earlier = worker.hello.models
        else:
            return
        for mark in hello.models - earlier:
            logger.info("The worker %s serves %s.", worker.name, mark.name)
        with self.changed:
            worker.hello, self.workers[hello.sender] = hello, worker
            self.changed.notify_all()

    def _scheduler_for(self, threads: int) -> Scheduler | None:
        if spare := next((each for each in self._spare if each.workers == threads), None):
            self._spare.remove(spare)
            return spare
        has_room = threads + sum(each.workers for each in self.schedulers) <= MAX_THREADS
        return Scheduler(threads) if has_room else None

    def _drop(self, worker: RemoteWorker, how: str | None) -> None:
        with self.changed:
            del self.workers[worker.hello.sender]
            self.changed.notify_all()
        worker.lose()
        self._spare.append(worker.scheduler)
        if how:
            logger.info("The worker %s %s. Calls: %d.", worker.name, how, worker.calls)

    def _note_stranger(self, server: str) -> None:
        if len(self._strangers) < 100 or server in self._strangers:
            self._strangers[server] = self._strangers.get(server, 0) + 1
        if self._strangers.get(server) == STRANGER_HELLOS:
            logger.warning(
                "Some workers in the group %s work for another server. "
                "Give each server, with its workers, a nats_group of its own.",
                self._settings.nats_group,
            )
