"""One typist's recent distributions, and the model calls that fetch more."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from foreword_models.engines.distribution import Distribution
from foreword_models.engines.engine import Engine
from foreword_models.engines.pressure import Shedding
from foreword_models.engines.scheduler import Job, Scheduler, asker
from foreword_models.engines.vocabulary import Tokens
from foreword_models.errors import ModelError

MAX_NODES = 64
KEY_TOKENS = 96
"""Paths that agree this far back share a distribution, so the window may slide."""
TURN_SECONDS = 0.15
"""Where suggestions are shed, a key waits this long for a worker."""
LOOK_AGAIN_SECONDS = 0.01

T = TypeVar("T")
Key = tuple[str, Tokens]


class TurnMissedError(Exception):
    """The machine is overloaded, and the key has waited long enough."""


@dataclass(eq=False)
class _Fetch(Job):
    computing: Key | None = None
    failure: Exception | None = None


class Lookahead:
    """Lives on the event loop. Worker threads reach it through the loop only."""

    def __init__(self, engine: Engine, scheduler: Scheduler) -> None:
        self._engine, self._scheduler = engine, scheduler
        self._loop = asyncio.get_running_loop()
        self._nodes: OrderedDict[Key, Distribution] = OrderedDict()
        self._jobs: list[_Fetch] = []
        self._news = asyncio.Event()
        self._gives_up_at: float | None = None

    @property
    def shedding(self) -> Shedding:
        """What the present key must do without."""
        if self._gives_up_at is None:
            return Shedding.NOTHING
        return self._scheduler.shedding(asker.get())

    def begin_key(self, may_shed: bool) -> None:
        self._gives_up_at = time.monotonic() + TURN_SECONDS if may_shed else None

    def is_coming(self, source: str, path: Tokens) -> bool:
        return any(job.computing == (source, path[-KEY_TOKENS:]) for job in self._jobs)

    def lookup(self, source: str, path: Tokens) -> Distribution | None:
        key = (source, path[-KEY_TOKENS:])
        node = self._nodes.get(key)
        if node is not None:
            self._nodes.move_to_end(key)
        return node

    async def fetch(self, source: str, path: Tokens, floor: float) -> None:
        """Wait for the distribution after `path`.

        The call decodes on while its tokens are at least `floor` likely, because one more step
        costs a fraction of a new call.
        """
        key = (source, path[-KEY_TOKENS:])
        while key not in self._nodes:
            self._withdraw_waiting()
            job = next((job for job in self._jobs if job.computing == key), None)
            for other in self._jobs:
                other.cancelled = other is not job
            job = job or self._submit(source, path, floor, live=True)
            job.live = True
            while key not in self._nodes and job in self._jobs:
                await self._news_of(job)
            if job.failure is not None:
                raise ModelError(f"{self._engine.card.name} failed: {job.failure}")

    def prefetch(self, source: str, path: Tokens, floor: float) -> None:
        if not (self.is_coming(source, path) or self.shedding):
            self._submit(source, path, floor, live=False)

    async def idle(self) -> None:
        while self._jobs:
            self._news.clear()
            await self._news.wait()

    def forget_requests(self, stop_running: bool) -> None:
        """A new key has come, so nobody waits for earlier work any more."""
        self._withdraw_waiting()
        for job in self._jobs:
            job.live = False
            job.cancelled |= stop_running

    def close(self) -> None:
        """Free the distributions now, since a reference cycle may keep this object for long."""
        self.forget_requests(stop_running=True)
        self._nodes.clear()

    async def call(self, function: Callable[[], T]) -> T:
        """Run some other use of the model as a live job."""
        results: list[T] = []
        job = self._start(lambda _: results.append(function()), live=True)
        while job in self._jobs:
            await self._news_of(job)
        if not results:
            raise ModelError(f"{self._engine.card.name} failed: {job.failure}")
        return results[0]

    async def _news_of(self, job: _Fetch) -> None:
        self._news.clear()
        if self._gives_up_at is None:
            await self._news.wait()
            return
        left = self._gives_up_at - time.monotonic()
        try:
            async with asyncio.timeout(left if left > 0 else LOOK_AGAIN_SECONDS):
                await self._news.wait()
        except TimeoutError:
            if self.shedding == Shedding.SUGGESTIONS and self._scheduler.withdraw(job):
                self._jobs.remove(job)
                raise TurnMissedError from None

    def _withdraw_waiting(self) -> None:
        self._jobs = [job for job in self._jobs if not self._scheduler.withdraw(job)]

    def _submit(self, source: str, path: Tokens, floor: float, live: bool) -> _Fetch:
        before_last = self.lookup(source, path[:-1]) if path else None
        key = (source, path[-KEY_TOKENS:])

        def decode(job: _Fetch) -> None:
            if key not in self._nodes:  # An earlier job may have got this far meanwhile.
                self._engine.decode(source, path, before_last, self._follower(job, key, floor))

        return self._start(decode, live, key)

    def _follower(self, job: _Fetch, key: Key, floor: float) -> Callable[[Distribution], bool]:
        vocabulary = self._engine.vocabulary
        likelihood = 1.0

        def on_step(node: Distribution) -> bool:
            nonlocal likelihood, key
            probability, token = node.likeliest
            likelihood *= probability
            reached, key = key, (key[0], (*key[1], token)[-KEY_TOKENS:])
            goes_on = not (
                likelihood < floor or vocabulary.ends_text(token) or self._scheduler.must_stop(job)
            )
            job.computing = key if goes_on else None
            self._loop.call_soon_threadsafe(self._arrived, reached, node)
            return goes_on

        return on_step

    def _start(self, work: Callable[[_Fetch], None], live: bool, key: Key | None = None) -> _Fetch:
        def run(_: Job) -> None:
            try:
                work(job)
            except Exception as error:
                job.failure = error
                raise
            finally:
                self._loop.call_soon_threadsafe(self._finished, job)

        job = _Fetch(run, live, computing=key)
        self._jobs.append(job)
        self._scheduler.submit(job)
        return job

    def _arrived(self, key: Key, node: Distribution) -> None:
        self._nodes[key] = node
        if len(self._nodes) > MAX_NODES:
            self._nodes.popitem(last=False)
        self._news.set()

    def _finished(self, job: _Fetch) -> None:
        self._jobs.remove(job)
        self._news.set()
