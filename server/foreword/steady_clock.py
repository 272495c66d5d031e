"""The system's clock, with its jumps noticed. All times are in seconds.

A jump may be a mistake, or may put a mistake right, as when a virtual machine wakes. Nothing here
can tell which. So it is followed, but not in the middle of something that is being timed, and what
cannot be taken back waits until it has lasted.
"""

import logging
import sys
import threading
import time
from collections import deque
from collections.abc import Callable

logger = logging.getLogger(__name__)
SMALLEST_JUMP, DRIFT = 1.0, 0.001
DOUBTED_SECONDS = 24 * 3600


def elapsed() -> float:
    """Unlike `time.monotonic`, it goes on while the machine sleeps."""
    if sys.platform == "win32":
        return time.monotonic()
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    return time.clock_gettime(time.CLOCK_MONOTONIC)


class SteadyClock:
    def __init__(
        self, wall: Callable[[], float] = time.time, ticks: Callable[[], float] = elapsed
    ) -> None:
        self._wall, self._ticks = wall, ticks
        self._lock = threading.RLock()  # Whoever logs a jump may ask the time.
        self._read_at = self._held_until = ticks()
        self._skew = wall() - self._read_at
        self._withheld = 0.0
        self._doubted: deque[tuple[float, float]] = deque()
        """When each recent jump was, and how far."""

    def now(self) -> float:
        with self._lock:
            return self._read() - self._withheld

    def certain(self) -> float:
        with self._lock:
            wall = self._read()
            while self._doubted and self._doubted[0][0] < self._read_at - DOUBTED_SECONDS:
                self._doubted.popleft()
            return wall - max(0.0, self._withheld, sum(jump for _, jump in self._doubted))

    def hold(self, seconds: float) -> None:
        """`now` makes no jump for so long."""
        with self._lock:
            self._read()
            self._held_until = max(self._held_until, self._read_at + seconds)

    def _read(self) -> float:
        ticks, wall = self._ticks(), self._wall()
        while (after := self._ticks()) - ticks > SMALLEST_JUMP / 10:  # It was kept waiting between.
            ticks, wall = after, self._wall()
        jump, passed = wall - ticks - self._skew, ticks - self._read_at
        self._skew, self._read_at = wall - ticks, ticks
        if abs(jump) > SMALLEST_JUMP + DRIFT * passed:
            self._withheld += jump
            self._doubted.append((ticks, jump))
            logger.warning("The system's clock has jumped by %+.0f s.", jump)
        if ticks >= self._held_until:
            self._withheld = 0.0
        return wall
