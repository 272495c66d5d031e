"""Sends one model's jobs, and the calls that they make, to the machine that has their document."""

import logging
import time
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from foreword.remote.engines import Remainder
from foreword.remote.machines import FailedError, LostError, Machine, RemoteWorker
from foreword.remote.marks import Mark
from foreword.remote.tasks import Report
from foreword_models.engines.engine import Engine
from foreword_models.engines.pressure import Shedding
from foreword_models.engines.scheduler import Asker, Job, Scheduler, asker
from foreword_models.engines.vocabulary import Vocabulary
from foreword_models.errors import ModelError, NoWorkerError

if TYPE_CHECKING:
    from foreword.remote.fleet import Fleet

logger = logging.getLogger(__name__)
GRACE_TIMEOUTS = 6
"""Calls wait for a worker until there has been none for so many of `worker_timeout_seconds`."""
LOADING_SECONDS = 60
"""And until there has been none for so long, if one is loading the model."""
_errand: ContextVar[tuple[Job, Machine] | None] = ContextVar("errand", default=None)


class Dispatcher(Scheduler):
    """Stands where a model's scheduler would. Each machine has a real one, so turns are taken
    and load is shed there just as without workers."""

    def __init__(
        self, fleet: "Fleet", mark: Mark, vocabulary: Vocabulary, own: Engine | None, here: Machine
    ) -> None:
        """Without an engine of its `own`, `here` is only where jobs wait for a worker."""
        self.mark, self.here, self.workers = mark, here, here.threads
        self._fleet, self._vocabulary, self._own = fleet, vocabulary, own
        self._queues: WeakKeyDictionary[Job, Scheduler] = WeakKeyDictionary()
        self._served_at = time.monotonic()
        self._has_warned = False

    def submit(self, job: Job) -> None:
        machine, work = self._seat(job.owner) or self.here, job.work

        def work_there(job: Job) -> None:
            token = _errand.set((job, machine))
            try:
                work(job)
            finally:
                _errand.reset(token)

        job.work, self._queues[job] = work_there, machine.scheduler
        machine.scheduler.submit(job)

    def withdraw(self, job: Job) -> bool:
        return self._queues[job].withdraw(job)

    def must_stop(self, job: Job) -> bool:
        return self._queues[job].must_stop(job)

    def shedding(self, owner: Asker) -> Shedding:
        home = self._fleet.seating.home((self.mark, owner))
        if home is None or home not in self._machines([]):
            return Shedding.NOTHING
        return home.scheduler.shedding(owner)

    def run(self, remainder: Remainder, report: Report) -> Any:
        job, machine = _errand.get() or (None, None)
        failed: list[Machine] = []
        while task := remainder():
            if machine not in self._machines(failed):
                machine = self._await_seat(job.owner if job else asker.get(), failed)
            if not isinstance(machine, RemoteWorker):
                return task.run(self._own, report)
            try:
                return machine.call(self.mark, self._vocabulary, task, report)
            except LostError:
                pass
            except FailedError as error:
                logger.error("%s failed on the worker %s: %s.", self.mark.name, machine.name, error)
                failed.append(machine)
        return None

    def close(self) -> None:
        if self._own:
            self._own.close()

    def note_workers(self) -> None:
        """Call at each beat."""
        if self._machines([]):
            self._served_at, self._has_warned = time.monotonic(), False

    def _machines(self, failed: list[Machine]) -> list[Machine]:
        with self._fleet.changed:
            workers = [w for w in self._fleet.workers.values() if self.mark in w.hello.models]
        return [each for each in (*workers, *([self.here] * bool(self._own))) if each not in failed]

    def _seat(self, owner: Asker, failed: list[Machine] | None = None) -> Machine | None:
        with self._fleet.changed:
            if machines := self._machines(failed or []):
                return self._fleet.seating.seat((self.mark, owner), machines, time.monotonic())
        return None

    def _await_seat(self, owner: Asker, failed: list[Machine]) -> Machine:
        fleet = self._fleet
        with fleet.changed:
            while (machine := self._seat(owner, failed)) is None:
                if failed:
                    raise ModelError("No worker could do it.")
                is_loading = any(self.mark in w.hello.loading for w in fleet.workers.values())
                grace = GRACE_TIMEOUTS * fleet.timeout_seconds + is_loading * LOADING_SECONDS
                left = self._served_at + grace - time.monotonic()
                if left <= 0 or fleet.is_closed:
                    raise self._unserved()
                fleet.changed.wait(left)
        return machine

    def _unserved(self) -> NoWorkerError:
        problem = f"No worker serves {self.mark.name} just now."
        if not (self._has_warned or self._fleet.is_closed):
            self._has_warned = True
            logger.warning("%s Start one, or read its log.", problem)
        return NoWorkerError(problem)
