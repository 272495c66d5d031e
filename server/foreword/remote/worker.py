"""`foreword worker`: runs one server's model calls. It stores and logs no text."""

import asyncio
import logging
import queue
import re
import secrets
import signal
import socket
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import msgspec

from foreword.logs import start_logging
from foreword.remote.broker import brokers
from foreword.remote.holdings import Holdings
from foreword.remote.link import Link, beat
from foreword.remote.messages import (
    ALL_SERVERS,
    ALL_WORKERS,
    BEAT_SECONDS,
    Beacon,
    Call,
    Failure,
    Hello,
    Message,
    Result,
    Step,
    Verdict,
)
from foreword.remote.packing import pack
from foreword.remote.tasks import AnyTask
from foreword.settings import Settings
from foreword_models.catalog.shelf import Shelf
from foreword_models.engines import device

logger = logging.getLogger(__name__)
LOYAL_TIMEOUTS = 4
"""A server may be silent so many times longer than a worker, before workers look for another."""
LEAVING_SECONDS = 5
CALLS_A_THREAD = 8
"""A server sends one, and more only while it moves a lost worker's. The rest are refused."""
Verdicts = queue.SimpleQueue[bool]


class Worker:
    def __init__(self, settings: Settings) -> None:
        self.address = ""
        self.server: str | None = None
        """The first that it hears, until that one has gone."""
        self.holdings = Holdings(Shelf(settings.models), settings.workers)
        self._link = Link(brokers(settings), settings.nats_group, self)
        self._host = re.sub(r"[^ -~]", "?", socket.gethostname())[:100]
        self._threads = settings.workers
        self._loyal_seconds = LOYAL_TIMEOUTS * settings.worker_timeout_seconds
        self._executor = ThreadPoolExecutor(settings.workers, "inference")
        self._calls: dict[tuple[str, int], Verdicts] = {}
        self._silent_beats = 0
        self._is_leaving = False

    async def run(self, stop: asyncio.Event) -> None:
        self._link.start()
        beating = asyncio.create_task(beat(self._beat))
        await stop.wait()
        self._is_leaving = True
        for _ in range(round(LEAVING_SECONDS / BEAT_SECONDS)):
            self._say_hello()
            await asyncio.sleep(BEAT_SECONDS)
            if not self._calls:
                break
        beating.cancel()
        self._leave_server()
        self._say_hello()
        await self._link.close()
        await asyncio.to_thread(self._executor.shutdown, cancel_futures=True)
        await self.holdings.close()

    def connected(self) -> Sequence[str]:
        """As somebody new, since the server must not wait for what was lost in the break."""
        self.address, self._silent_beats = f"worker.{secrets.token_hex(8)}", 0
        return self.address, ALL_WORKERS

    def disconnected(self) -> None:
        for verdicts in self._calls.values():
            verdicts.put(False)
        self._calls.clear()

    def receive(self, message: Message) -> None:
        if isinstance(message, Beacon) and not (self.server or self._is_leaving):
            self.server = message.sender
            logger.info("Working for the server %s.", self.server[-6:])
        if message.sender != self.server:
            return
        self._silent_beats = 0
        if isinstance(message, Beacon):
            self._heed(message)
        elif isinstance(message, Call):
            self._take(message)
        elif isinstance(message, Verdict) and (
            verdicts := self._calls.get((message.sender, message.number))
        ):
            verdicts.put(message.goes_on)

    def _heed(self, beacon: Beacon) -> None:
        if beacon.is_leaving:
            logger.info("The server has stopped.")
            self._leave_server()
            self.holdings.follow(frozenset(), None)
        else:
            self.holdings.follow(beacon.models, (beacon.sender, beacon.erasures))

    def _leave_server(self) -> None:
        self.server = None
        self.disconnected()

    def _beat(self) -> None:
        self._silent_beats += self._link.is_up
        if self.server and self._silent_beats * BEAT_SECONDS > self._loyal_seconds:
            logger.info("The server has fallen silent.")
            self._leave_server()
        self.holdings.tend()
        self._say_hello()

    def _say_hello(self) -> None:
        held = frozenset() if self._is_leaving else frozenset(self.holdings.held)
        hello = Hello(
            self.address,
            self._host,
            self.server,
            self._threads,
            held,
            self.holdings.loading,
            self._is_leaving,
        )
        self._link.send(ALL_SERVERS, hello)

    def _take(self, call: Call) -> None:
        key = call.sender, call.number
        if key in self._calls:
            return
        if len(self._calls) >= CALLS_A_THREAD * self._threads:
            self._link.send(call.sender, Failure(self.address, call.number, "too many calls"))
            return
        verdicts = self._calls[key] = queue.SimpleQueue()
        loop = asyncio.get_running_loop()
        done = loop.run_in_executor(self._executor, self._answer, call, self.address, verdicts)
        done.add_done_callback(lambda _: self._calls.pop(key, None))

    def _answer(self, call: Call, address: str, verdicts: Verdicts) -> None:
        def is_wanted() -> bool:
            return (call.sender, call.number) in self._calls

        cause = ""

        def report(value: object) -> bool:
            nonlocal cause
            if is_wanted() and not cause:
                self._link.send(call.sender, Step(address, call.number, pack(value)))
                try:
                    return verdicts.get(timeout=self._loyal_seconds)
                except queue.Empty:
                    cause = "the server was too slow"
            return False

        if not is_wanted():
            return
        try:
            task = msgspec.msgpack.decode(call.task, type=AnyTask)
            value = pack(task.run(self.holdings.use(call.model), report))
        except Exception as error:  # Its message may quote the text, so only its kind is told.
            cause = type(error).__name__
            logger.error("A call to %s failed with %s.", call.model.name, cause)
        if is_wanted():
            number = call.number
            reply = Failure(address, number, cause) if cause else Result(address, number, value)
            self._link.send(call.sender, reply)


def work(settings: Settings) -> None:
    """Until SIGTERM or Ctrl+C, which let the calls under way end."""

    async def run() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        await Worker(settings).run(stop)

    start_logging(settings.log_level)
    device.prefer(settings.device, settings.compute_type)
    asyncio.run(run())
