"""Whose job comes next. Pure: the caller says what each job has cost."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T")
DEPOSIT_SECONDS = 0.03
"""Charged when a job starts, so that one person's tabs do not take all workers at once."""


class Shares:
    """Start-time fair queueing: the next turn goes to whoever has had the least time.

    Nobody saves up by being idle, since no account is below that of the last one served.
    """

    def __init__(self) -> None:
        self._floor = 0.0
        self._used: dict[Hashable, float] = {}

    def __len__(self) -> int:
        return len(self._used)

    def used(self, person: Hashable) -> float:
        return max(self._used.get(person, 0.0), self._floor)

    def is_due(self, person: Hashable, account: float) -> bool:
        """Whether those being served have passed both this account and the person's own."""
        return self._floor >= max(account, self.used(person))

    def begin(self, person: Hashable, in_turn: bool = True) -> None:
        """A job that is not `in_turn` has only filled a gap, and says nothing of the others."""
        used = self.used(person)
        self._used[person] = used + DEPOSIT_SECONDS
        if in_turn and used > self._floor:
            self._floor = used
            self._used = {who: time for who, time in self._used.items() if time > used}

    def end(self, person: Hashable, seconds: float) -> None:
        self._used[person] = self.used(person) + seconds - DEPOSIT_SECONDS

    def forgive(self) -> None:
        """For when nobody wants anything, so that nobody has been kept from it."""
        self._floor, self._used = 0.0, {}


class Line(Generic[T]):
    """Jobs that wait, each person's in order of arrival."""

    def __init__(self) -> None:
        self._people: dict[T, Hashable] = {}

    def __len__(self) -> int:
        return len(self._people)

    def add(self, job: T, person: Hashable) -> None:
        self._people[job] = person

    def remove(self, job: T) -> bool:
        is_here = job in self._people
        self._people.pop(job, None)
        return is_here

    @property
    def people(self) -> Iterable[Hashable]:
        return self._people.values()

    @property
    def oldest(self) -> T | None:
        return next(iter(self._people), None)

    def first(self, shares: Shares) -> T | None:
        return min(self._people, key=lambda job: shares.used(self._people[job]), default=None)
