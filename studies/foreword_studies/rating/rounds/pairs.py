"""Which items are compared. Each family's comparisons are connected, so it has one ranking."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from random import Random

from foreword_studies.rating.rounds.pool import Unit
from foreword_studies.store.rating_tables import Item


def design(items: Iterable[Item], comparisons: int, random: Random) -> set[Unit]:
    """A small family gets all pairs. A large one gets random rings, each through all its items."""
    pairs: set[Unit] = set()
    for family in _families(items):
        if len(family) <= comparisons + 1:
            pairs.update(map(unit_of, combinations((item.item for item in family), 2)))
        else:
            for _ in range((comparisons + 1) // 2):
                ring = _alternating(family, random)
                pairs.update(map(unit_of, pairwise([*ring, ring[0]])))
    return pairs


def planned(items: Sequence[Item]) -> list[Unit]:
    """The items' own pairs, and bridges where an item that joined two parts has been erased."""
    leaders = {item.item: item.item for item in items}

    def leader(item: int) -> int:
        while leaders[item] != item:
            leaders[item] = item = leaders[leaders[item]]
        return item

    pairs = [unit_of((it.item, rival)) for it in items for rival in it.rivals if rival in leaders]
    for one, other in pairs:
        leaders[leader(one)] = leader(other)
    for family in _families(items):
        for one, other in pairwise(item.item for item in family):
            if leader(one) != leader(other):
                leaders[leader(one)] = leader(other)
                pairs.append(unit_of((one, other)))
    return pairs


def unit_of(items: Iterable[int | None]) -> Unit:
    return tuple(sorted(item for item in items if item is not None))


def _families(items: Iterable[Item]) -> Iterable[list[Item]]:
    families = defaultdict(list)
    for item in items:
        families[item.family].append(item)
    return families.values()


def _alternating(family: list[Item], random: Random) -> list[int]:
    """Each system is spread evenly, since a pair from one system says nothing about systems."""
    systems = defaultdict(list)
    for item in random.sample(family, len(family)):
        systems[item.system].append(item.item)
    places = [
        ((place + 0.5) / len(own), rank, item)
        for rank, own in enumerate(systems.values())
        for place, item in enumerate(own)
    ]
    return [item for _, _, item in sorted(places)]
