"""How much to give up, going by how long keys wait for a worker. Pure: time is passed in."""

from enum import IntEnum


class Shedding(IntEnum):
    """Each level includes those before it."""

    NOTHING = 0
    PREFETCH = 1
    LENGTH = 2
    SUGGESTIONS = 3


BEGINS_AT_SECONDS = {Shedding.PREFETCH: 0.015, Shedding.LENGTH: 0.06, Shedding.SUGGESTIONS: 0.09}
"""The usual wait at which each level begins. It ends below half of that."""
HOLD_SECONDS = 2.0
"""A level outlasts its cause by this long, since it removes the very waits that called for it."""
WEIGHT = 0.15
"""Of one wait in the usual one."""
LONGEST_SECONDS = 0.3
"""One wait counts for no more, so that a single slow call sheds no suggestion."""
HALF_LIFE_SECONDS = 1.0


class Pressure:
    def __init__(self) -> None:
        self._level = Shedding.NOTHING
        self._usual = self._noted_at = self._needed_at = 0.0

    def note(self, waited: float, now: float) -> None:
        self.level(now)
        usual = self._usual_at(now)
        self._usual, self._noted_at = usual + WEIGHT * (min(waited, LONGEST_SECONDS) - usual), now
        reached = (level for level, wait in BEGINS_AT_SECONDS.items() if self._usual >= wait)
        self._level = max((self._level, *reached))
        if self._level and self._usual >= BEGINS_AT_SECONDS[self._level] / 2:
            self._needed_at = now

    def level(self, now: float) -> Shedding:
        while self._level and now - self._needed_at >= HOLD_SECONDS:
            self._level = Shedding(self._level - 1)
            self._needed_at += HOLD_SECONDS
        return self._level

    def _usual_at(self, now: float) -> float:
        return self._usual * float(0.5 ** ((now - self._noted_at) / HALF_LIFE_SECONDS))
