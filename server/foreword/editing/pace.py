"""A token bucket. Time is passed in."""


class Pace:
    def __init__(self, a_second: float, burst: float) -> None:
        self._rate, self._slack = a_second, burst / a_second
        self._paid_until = 0.0

    def delay(self, cost: float, now: float) -> float:
        """How long to wait after something of this cost."""
        self._paid_until = max(self._paid_until, now) + cost / self._rate
        return max(0.0, self._paid_until - now - self._slack)
