"""Which items, or pairs, still want a rater. Nothing here looks through all of them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from random import Random
from typing import Generic, NamedTuple, TypeVar

Unit = tuple[int, ...]
"""What one turn shows: an item, or a pair in ascending order."""
Group = tuple[str, ...]
"""The systems of a unit, in ascending order."""
T = TypeVar("T", bound=Hashable)


class Bag(Generic[T]):
    """A set that can be read from a random place on."""

    def __init__(self, members: Iterable[T] = ()) -> None:
        self._members = list(members)
        self._places = {member: place for place, member in enumerate(self._members)}

    def __len__(self) -> int:
        return len(self._members)

    def add(self, member: T) -> None:
        self._places[member] = len(self._members)
        self._members.append(member)

    def remove(self, member: T) -> None:
        place, last = self._places.pop(member), self._members.pop()
        if last != member:
            self._members[place], self._places[last] = last, place

    def shuffled(self, random: Random) -> Iterator[T]:
        """Fisher and Yates's shuffle, done only as far as it is read."""
        moved: dict[int, int] = {}
        for left in range(len(self._members), 0, -1):
            place = random.randrange(left)
            yield self._members[moved.get(place, place)]
            moved[place] = moved.get(left - 1, left - 1)


class Tally(NamedTuple):
    units: int
    ratings: int
    wanted: int
    short: int
    """Units with fewer raters than the least."""
    settled: int
    doubted: int
    """Uncertain, and open to another rater."""
    unresolved: int
    """Uncertain after the most raters."""


class Pool:
    """A unit wants `least` raters, and then one at a time while in doubt, up to `most`."""

    def __init__(self, groups: dict[Unit, Group], least: int, most: int) -> None:
        self.groups, self.least, self.most = groups, least, most
        self.sizes = Counter(groups.values())
        self.answered: Counter[Unit] = Counter()
        self.held: Counter[Unit] = Counter()
        """How many raters have it on their screens."""
        self.doubted: set[Unit] = set()
        self.wanted = least * len(groups)
        """How many more ratings are known to be needed."""
        self._levels: dict[Group, dict[int, Bag[Unit]]] = defaultdict(lambda: defaultdict(Bag))
        for unit, group in groups.items():
            self._levels[group][0].add(unit)

    def taken(self, unit: Unit) -> int:
        return self.answered[unit] + self.held[unit]

    def wants(self, unit: Unit) -> bool:
        return unit in self.groups and self.taken(unit) < self._target(unit)

    def lacks(self, unit: Unit) -> int:
        return max(0, self._target(unit) - self.answered[unit])

    def change(
        self, unit: Unit, held: int = 0, answered: int = 0, is_doubted: bool | None = None
    ) -> None:
        levels = self._levels[self.groups[unit]]
        if self.wants(unit):
            levels[self.taken(unit)].remove(unit)
        self.wanted -= self.lacks(unit)
        self.held[unit] += held
        self.answered[unit] += answered
        if is_doubted is not None:
            (self.doubted.add if is_doubted else self.doubted.discard)(unit)
        self.wanted += self.lacks(unit)
        if self.wants(unit):
            levels[self.taken(unit)].add(unit)

    def bags(self, group: Group, are_further: bool) -> list[Bag[Unit]]:
        """The least rated first: either those short of `least`, or those past it."""
        levels = sorted(self._levels[group].items(), key=lambda each: each[0])
        return [bag for taken, bag in levels if bag and (taken >= self.least) == are_further]

    def tally(self) -> Tally:
        enough = sum(count >= self.least for count in self.answered.values())
        unresolved = sum(self.answered[unit] >= self.most for unit in self.doubted)
        units, doubted = len(self.groups), len(self.doubted)
        counts = (units - enough, enough - doubted, doubted - unresolved, unresolved)
        return Tally(units, self.answered.total(), self.wanted, *counts)

    def _target(self, unit: Unit) -> int:
        further = min(self.most, self.answered[unit] + 1) if unit in self.doubted else 0
        return max(self.least, further)
