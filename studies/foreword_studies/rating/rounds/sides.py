"""Which of a pair is shown first."""

from collections import Counter
from collections.abc import Hashable
from random import Random

from foreword_studies.rating.rounds.pool import Unit
from foreword_studies.store.rating_tables import Item


class Sides:
    """Balances each pair over its raters, and then two systems within and across raters."""

    def __init__(self, items: dict[int, Item]) -> None:
        self._items = items
        self._firsts: Counter[Hashable] = Counter()

    def note(self, rater: str, first: int, second: int) -> None:
        self._firsts.update(self._keys(rater, first, second))
        self._firsts["second", second] += 1

    def order(self, rater: str, unit: Unit, random: Random) -> tuple[int, int]:
        def wear(order: tuple[int, int]) -> tuple[int, int, int]:
            pair, own, systems, first = map(self._firsts.__getitem__, self._keys(rater, *order))
            return pair, own + systems, first - self._firsts["second", order[0]]

        one, other = random.sample(unit, 2)
        return min((one, other), (other, one), key=wear)

    def _keys(self, rater: str, first: int, second: int) -> tuple[Hashable, ...]:
        systems = (self._items[first].system, self._items[second].system)
        return (first, second), (rater, systems), ("systems", systems), ("first", first)
