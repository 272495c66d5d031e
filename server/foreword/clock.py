"""The server's time, as the log stores it."""

from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime, timedelta

from foreword.steady_clock import SteadyClock

steady = SteadyClock()
EPOCH = datetime(1970, 1, 1)
RUNS_ON = timedelta(milliseconds=50)
"""A rehearsal loads the server far more than people do, and that must cost it no virtual time."""


@dataclass
class VirtualClock:
    """Once it is set, it runs on at the real speed for a moment, and then waits."""

    time: datetime | None = None
    set_at: datetime = EPOCH

    def set(self, time: datetime) -> None:
        self.time, self.set_at = time, real_now()

    def now(self) -> datetime:
        return self.time + min(real_now() - self.set_at, RUNS_ON) if self.time else real_now()


virtual_clock: ContextVar[VirtualClock | None] = ContextVar("virtual_clock", default=None)
"""Set for the requests and sockets of a simulated person."""


def now() -> datetime:
    virtual = virtual_clock.get()
    return virtual.now() if virtual else real_now()


def real_now() -> datetime:
    """In UTC and without a zone, so that a query's answer does not depend on where it runs."""
    return EPOCH + timedelta(seconds=steady.now())


def certain_now() -> datetime:
    """For what cannot be taken back. It is at least this late, even if a recent jump was wrong."""
    return EPOCH + timedelta(seconds=steady.certain())


def to_milliseconds(time: datetime) -> float:
    return (time - EPOCH) / timedelta(milliseconds=1)


def from_milliseconds(milliseconds: float) -> datetime:
    return EPOCH + timedelta(milliseconds=milliseconds)
