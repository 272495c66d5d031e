"""A worker, as the server sees it."""

import itertools
import queue
import threading
from typing import Any

from foreword.remote.link import Link
from foreword.remote.marks import Mark
from foreword.remote.messages import Call, Failure, Hello, Result, Step, Verdict
from foreword.remote.packing import pack, unpack
from foreword.remote.tasks import AnyTask, Report
from foreword_models.engines.scheduler import Scheduler
from foreword_models.engines.vocabulary import Vocabulary

STEP_SECONDS = 120
"""For a worker that lives but does not answer. A large model may read for long."""
Reply = Step | Result | Failure


class LostError(Exception):
    """The worker has gone."""


class FailedError(Exception):
    """The worker could not do this call."""


class Machine:
    """Somewhere that calls run. Its scheduler has a thread for each of its own."""

    is_own = True

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler, self.threads = scheduler, scheduler.workers


class RemoteWorker(Machine):
    is_own = False

    def __init__(self, hello: Hello, scheduler: Scheduler, link: Link, server: str) -> None:
        super().__init__(scheduler)
        self.hello, self._link, self._server = hello, link, server
        self.name = f"{hello.host} ({hello.sender[-6:]})"
        self.silent_beats = self.calls = 0
        self._replies: dict[int, queue.SimpleQueue[Reply | None]] = {}
        self._is_lost = threading.Event()

    _numbers = itertools.count()
    """Shared, so that a worker which comes back is not taken to answer a newer call."""

    def call(self, model: Mark, vocabulary: Vocabulary, task: AnyTask, report: Report) -> Any:
        """Blocks a scheduler's thread, just as a call to an engine does."""
        number = next(self._numbers)
        replies = self._replies[number] = queue.SimpleQueue()
        self.calls += 1
        try:
            if self._is_lost.is_set():
                raise LostError
            self._link.send(self.hello.sender, Call(self._server, number, model, pack(task)))
            while isinstance(reply := self._next(replies), Step):
                goes_on = False
                try:
                    goes_on = report(_value(reply, task.step, vocabulary))
                finally:
                    self._link.send(reply.sender, Verdict(self._server, number, goes_on))
            return _value(reply, task.result, vocabulary)
        finally:
            del self._replies[number]

    def deliver(self, reply: Reply) -> bool:
        """False if nobody waits for it."""
        if replies := self._replies.get(reply.number):
            replies.put(reply)
        return replies is not None

    def lose(self) -> None:
        self._is_lost.set()
        for replies in list(self._replies.values()):
            replies.put(None)

    def _next(self, replies: queue.SimpleQueue[Reply | None]) -> Step | Result:
        try:
            reply = replies.get(timeout=STEP_SECONDS)
        except queue.Empty:
            raise FailedError("no answer") from None
        if reply is None:
            raise LostError
        if isinstance(reply, Failure):
            raise FailedError(reply.cause)
        return reply


def _value(reply: Step | Result, kind: Any, vocabulary: Vocabulary) -> Any:
    try:
        return unpack(reply.value, kind, vocabulary)
    except ValueError:
        raise FailedError("a malformed answer") from None
