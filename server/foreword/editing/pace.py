"""A token bucket. Time is passed in."""


class Pace:
    def __init__(self, a_second: float, burst: float) -> None:
        self._rate, self._slack = a_second, burst / a_second
        self._paid_until = 0.0

    def delay(self, cost: float, now: float) -> float:
        """How long to wait after something of this cost."""
        self._paid_until = max(self._paid_until, now) + cost / self._rate
        return max(0.0, self._paid_until - now - self._slack)

    def allows(self, now: float) -> bool:
        """Whether one more may come at once. A refusal costs nothing."""
        if is_allowed := self._paid_until - now <= self._slack - 1 / self._rate:
            self.delay(1, now)
        return is_allowed
