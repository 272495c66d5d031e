"""Who gets the cores next."""

import logging
import math
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple

from foreword_models.engines.fairness import Line, Shares
from foreword_models.engines.pressure import HOLD_SECONDS, Pressure, Shedding
from foreword_models.errors import ModelError

logger = logging.getLogger(__name__)
SLICE_SECONDS = 0.25
"""A job that has had its turn for so long gives way to somebody else's key."""
ERRAND_HANDICAP_SECONDS = 0.1
"""An errand goes before other people's keys once they have had this much more time."""
TELLING_SECONDS = 0.05
"""A job that is withdrawn sooner says nothing of how long it would have waited."""
STUCK_SECONDS = 0.5
"""A wait this long counts before it has ended."""


class Asker(NamedTuple):
    person: str = ""
    document: str = ""


asker = ContextVar("asker", default=Asker())  # noqa: B039  It is a tuple.
"""Whose jobs the current task makes."""


@dataclass(eq=False)
class Job:
    work: Callable[["Job"], None]
    live: bool
    """A key is waiting for it."""
    cancelled: bool = False
    is_errand: bool = False
    """Unless it is live: somebody has asked for it, and can wait. Otherwise it is prefetch."""
    owner: Asker = field(default_factory=asker.get)
    queued_at: float = 0.0
    due_at: float = 0.0
    """For an errand, in the time of `Shares`."""
    turn_ends_at: float = 0.0


class Scheduler:
    """Live jobs run first, in turns that are fair between people.

    A model cannot be stopped while it reads its input, so other jobs leave one worker free. The
    queues are short because each typist withdraws their waiting jobs with their next key.
    """

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self.calls = 0
        self._running: dict[Job, bool] = {}
        """Each with whether it began in the background."""
        self.busy_seconds = self.waited_seconds = 0.0
        self._live, self._errands, self._prefetch = Line[Job](), Line[Job](), Line[Job]()
        self._shares, self._pressure = Shares(), Pressure()
        self._last_owner: Asker | None = None
        self._shared_at = -math.inf
        self._closed = False
        self._changed = threading.Condition()
        self._threads = [
            threading.Thread(target=self._serve, name="inference", daemon=True)
            for _ in range(workers)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def running(self) -> int:
        return len(self._running)

    @property
    def waiting(self) -> int:
        return len(self._live) + len(self._errands) + len(self._prefetch)

    @property
    def level(self) -> Shedding:
        with self._changed:
            return self._pressure.level(time.monotonic())

    def shedding(self, owner: Asker) -> Shedding:
        """That of the machine on which the owner's jobs run."""
        with self._changed:
            oldest = self._live.oldest
            if oldest and time.monotonic() - oldest.queued_at > STUCK_SECONDS:
                self._note_wait(oldest)
            return self.level

    def submit(self, job: Job) -> None:
        line = self._live if job.live else self._errands if job.is_errand else self._prefetch
        with self._changed:
            job.queued_at = time.monotonic()
            owners = (self._last_owner, *(other.owner for other in self._running))
            if any(owner not in (None, job.owner) for owner in owners):
                self._shared_at = job.queued_at
            self._last_owner = job.owner
            job.due_at = self._shares.used(job.owner.person) + ERRAND_HANDICAP_SECONDS
            line.add(job, job.owner.person)
            self._changed.notify()

    def withdraw(self, job: Job) -> bool:
        """Take a job out of its queue. False means that it has started."""
        with self._changed:
            if self._live.remove(job):
                if time.monotonic() - job.queued_at > TELLING_SECONDS:
                    self._note_wait(job)
                return True
            return self._errands.remove(job) or self._prefetch.remove(job)

    def must_stop(self, job: Job) -> bool:
        """Running jobs ask this after each step."""
        if job.cancelled or self._closed:
            return True
        with self._changed:
            if len(self._live) <= self.workers - self.running:
                return False
            is_over = time.monotonic() >= job.turn_ends_at
            if job.live:
                return is_over and any(each != job.owner.person for each in self._live.people)
            return is_over or not job.is_errand or job.owner.person in self._live.people

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _note_wait(self, job: Job) -> None:
        """A document that has the machine to itself waits only for itself, which is no load."""
        now = time.monotonic()
        if job.queued_at - self._shared_at < HOLD_SECONDS:
            self._pressure.note(now - job.queued_at, now)

    def _next(self) -> tuple[Job, bool] | None:
        """A job, and whether it is its turn. If not, it only fills a gap."""
        shares = self._shares
        live, errand = self._live.first(shares), self._errands.first(shares)
        has_room = sum(self._running.values()) < max(1, self.workers // 2)
        if live and errand and has_room and shares.is_due(errand.owner.person, errand.due_at):
            return errand, True
        if live:
            return live, True
        is_spare = self.workers - self.running > 1 or self.workers == 1
        filler = errand or self._prefetch.first(shares)
        return (filler, False) if filler and is_spare else None

    def _serve(self) -> None:
        while True:
            with self._changed:
                while not self._closed and (found := self._next()) is None:
                    self._changed.wait()
                if self._closed or found is None:
                    return
                job, in_turn = found
                is_live = self._live.remove(job)
                if is_live:
                    self._note_wait(job)
                    self.waited_seconds += time.monotonic() - job.queued_at
                else:
                    self._errands.remove(job)
                    self._prefetch.remove(job)
                self._shares.begin(job.owner.person, in_turn)
                self._running[job], self.calls = not is_live, self.calls + 1
                began = time.monotonic()
                job.turn_ends_at = began + SLICE_SECONDS * (in_turn or not job.is_errand)
            try:
                job.work(job)
            except ModelError:
                pass  # Whoever raised it has reported it.
            except Exception:
                logger.exception("A model call failed")
            with self._changed:
                self.busy_seconds += (seconds := time.monotonic() - began)
                del self._running[job]
                self._shares.end(job.owner.person, seconds)
                if not (self.running or self.waiting):
                    self._shares.forgive()
