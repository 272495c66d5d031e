"""Who gets the cores next."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    work: Callable[["Job"], None]
    live: bool
    """Somebody is waiting for it. Otherwise it is prefetch."""
    cancelled: bool = False


class Scheduler:
    """Live jobs run first, in order of arrival.

    A model cannot be stopped while it reads its input, so prefetch leaves one worker free. The
    queues are short because each typist withdraws their waiting jobs with their next key.
    """

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._live: deque[Job] = deque()
        self._prefetch: deque[Job] = deque()
        self._idle = workers
        self._closed = False
        self._changed = threading.Condition()
        self._threads = [
            threading.Thread(target=self._serve, name="inference", daemon=True)
            for _ in range(workers)
        ]
        for thread in self._threads:
            thread.start()

    def submit(self, job: Job) -> None:
        with self._changed:
            (self._live if job.live else self._prefetch).append(job)
            self._changed.notify()

    def withdraw(self, job: Job) -> bool:
        """Take a job out of its queue. False means that it has started."""
        with self._changed:
            for queue in (self._live, self._prefetch):
                if job in queue:
                    queue.remove(job)
                    return True
        return False

    def must_stop(self, job: Job) -> bool:
        """Running jobs ask this after each step."""
        return job.cancelled or self._closed or (not job.live and len(self._live) > self._idle)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _next_queue(self) -> deque[Job] | None:
        if self._live:
            return self._live
        spare = self._idle > 1 or self.workers == 1
        return self._prefetch if self._prefetch and spare else None

    def _serve(self) -> None:
        while True:
            with self._changed:
                while not self._closed and (queue := self._next_queue()) is None:
                    self._changed.wait()
                if self._closed or queue is None:
                    return
                job = queue.popleft()
                self._idle -= 1
            try:
                job.work(job)
            except Exception:
                logger.exception("A model call failed")
            with self._changed:
                self._idle += 1
