"""Which machine each document lives on. Pure."""

from collections import OrderedDict
from collections.abc import Hashable, Sequence
from typing import Generic, Protocol, TypeVar

ACTIVE_SECONDS = 10
"""A document counts against its machine for so long after a call."""
MAX_REMEMBERED = 100_000


class Seat(Protocol):
    threads: int
    is_own: bool
    """The server's own cores, which also have every socket to serve."""


M = TypeVar("M", bound=Seat)


class Seating(Generic[M]):
    """A document stays, since a writing model has its text cached there. It moves only if its
    machine is gone, or would still be the more crowded one, as when another has just joined."""

    def __init__(self) -> None:
        self._homes: OrderedDict[Hashable, M] = OrderedDict()
        self._active: OrderedDict[Hashable, tuple[float, M]] = OrderedDict()
        self._counts: dict[M, int] = {}

    def seat(self, document: Hashable, machines: Sequence[M], now: float) -> M:
        while self._active and next(iter(self._active.values()))[0] < now - ACTIVE_SECONDS:
            self._rest(next(iter(self._active)))
        if document in self._active:
            self._rest(document)
        home = self._homes.pop(document, None)
        chosen = min(machines, key=lambda machine: (self._crowding(machine), machine is not home))
        self._homes[document], self._active[document] = chosen, (now, chosen)
        self._counts[chosen] = self._counts.get(chosen, 0) + 1
        if len(self._homes) > MAX_REMEMBERED:
            self._homes.popitem(last=False)
        return chosen

    def home(self, document: Hashable) -> M | None:
        return self._homes.get(document)

    def _crowding(self, machine: M) -> float:
        """Documents for each thread, with one more."""
        return (self._counts.get(machine, 0) + 1) / machine.threads + machine.is_own

    def _rest(self, document: Hashable) -> None:
        _, machine = self._active.pop(document)
        self._counts[machine] -= 1
        if not self._counts[machine]:
            del self._counts[machine]
