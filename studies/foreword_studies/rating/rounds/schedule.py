"""What each rater sees next. It is pure: the seed and the times are passed in."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import chain, islice
from random import Random
from typing import Literal, NamedTuple

from foreword_studies.rating.rounds import pairs
from foreword_studies.rating.rounds.pairs import unit_of
from foreword_studies.rating.rounds.pool import Bag, Group, Pool, Unit
from foreword_studies.rating.rounds.sides import Sides
from foreword_studies.rating.rounds.trail import Trail
from foreword_studies.rating.scheme import Scheme
from foreword_studies.store.fairness_tables import PHASES
from foreword_studies.store.rating_tables import Item, Judgement, Purpose, Rater

Pause = Literal["invited", "guidelines", "failed", "excluded", "closed", "finished", "lesson"]
HOLD = timedelta(minutes=30)
"""A turn that stays unanswered for longer goes back into the pool."""
REPEAT_GAP = 8
"""A repeat comes at least so many ratings after its first showing."""
LOOK_AHEAD = 20
"""How many units are tried for one that is unlike the rater's last."""


class Turn(NamedTuple):
    item: int
    purpose: Purpose = "rating"
    other_item: int | None = None
    shown_label: str | None = None


class Schedule:
    def __init__(
        self, scheme: Scheme, items: dict[int, Item], seed: str, retired: Collection[int] = ()
    ) -> None:
        self.scheme, self.items, self.seed = scheme, items, seed
        self.raters: dict[str, Rater] = {}
        self.trails: dict[str, Trail] = defaultdict(Trail)
        offered = [item for item in items.values() if item.item not in retired]
        rated = [item for item in offered if item.role == "rating"]
        is_paired = scheme.task == "pairwise"
        units = pairs.planned(rated) if is_paired else [(item.item,) for item in rated]
        self.pool = Pool(
            {unit: self._group(unit) for unit in units}, scheme.min_raters, scheme.max_raters
        )
        keyed = [
            (item.role == "qualification", unit_of((item.item, *item.rivals)))
            for item in offered
            if item.answer is not None and all(rival in items for rival in item.rivals)
        ]
        self.test = Bag(unit for is_test, unit in keyed if is_test)
        self.known = Bag(unit for is_test, unit in keyed if not is_test)
        self._places: Counter[tuple[int, Group]] = Counter()
        self._holds: dict[str, tuple[datetime, Unit]] = {}
        """By rater, the oldest first."""
        self._sides = Sides(items)

    def may_see(self, rater: str, item: int) -> bool:
        """Not their own text, nor one that was made from it."""
        who, text = self.raters[rater], self.items[item]
        return not (
            (text.participant_id and text.participant_id == who.participant_id)
            or (text.author and text.author == who.author)
        )

    def has_more(self, rater: str) -> bool:
        is_spent = self.trails[rater].turns >= self.scheme.turns_per_rater
        return not is_spent and self._wanted(rater, self._random(rater)) is not None

    def next_of_test(self, rater: str) -> Turn | None:
        random = self._random(rater)
        unit = next(self._unseen(rater, self.test, random), None)
        return self._turn(rater, unit, "qualification", random) if unit else None

    def next(self, rater: str, now: datetime) -> Turn | None:
        """It changes nothing but lapsed holds, until `show` is told of the turn."""
        self.expire(now)
        trail, random = self.trails[rater], self._random(rater)
        if trail.turns >= self.scheme.turns_per_rater or not (unit := self._wanted(rater, random)):
            return None

        def is_due(done: int, share: float) -> bool:
            """The share is kept closely, and yet no beat gives these turns away."""
            return done + random.random() < share * (trail.turns + 1)

        if is_due(trail.checks, self.scheme.known_share) and (check := self._check(rater, random)):
            return check
        if is_due(trail.purposes["repeat"], self.scheme.repeat_share) and (
            repeat := self._repeat(trail, random)
        ):
            return repeat
        return self._turn(rater, unit, "rating", random)

    def show(self, shown: Judgement) -> None:
        trail, unit = self.trails[shown.rater], unit_of((shown.item, shown.other_item))
        if shown.purpose == "rating":
            group = self._group(unit)
            self._places[trail.purposes["rating"], group] += 1
            trail.groups[group] += 1
        if shown.other_item is not None and shown.purpose != "repeat":
            self._sides.note(shown.rater, shown.item, shown.other_item)
        (trail.repeated if shown.purpose == "repeat" else trail.seen).add(unit)
        if shown.purpose in PHASES:  # A repeat would be coloured by the label.
            trail.repeated.add(unit)
        trail.purposes[shown.purpose] += 1
        is_keyed = shown.purpose == "rating" and self.items[shown.item].answer is not None
        trail.checks += shown.purpose == "known" or is_keyed
        trail.last = unit

    def hold(self, shown: Judgement, now: datetime) -> None:
        """Keeps their place at the item, from now on."""
        self.release(shown.rater)
        if unit := self._pooled(shown):
            self._holds[shown.rater] = (now + HOLD, unit)
            self.pool.change(unit, held=1)

    def has_place(self, shown: Judgement, is_answered: bool = False) -> bool:
        """An answer that has been given is worth keeping even where none was wanted."""
        is_offered = unit_of((shown.item, shown.other_item)) in self.pool.groups
        if shown.purpose == "rating" and not is_offered:  # It has become an example, or the test.
            return False
        if self._is_held(shown) or not (unit := self._pooled(shown)):
            return True
        return self.pool.taken(unit) < self.pool.most if is_answered else self.pool.wants(unit)

    def release(self, rater: str) -> None:
        if rater in self._holds:
            self.pool.change(self._holds.pop(rater)[1], held=-1)

    def expire(self, now: datetime) -> None:
        while (oldest := next(iter(self._holds), None)) and self._holds[oldest][0] <= now:
            self.release(oldest)

    def count(self, answered: Judgement) -> Unit | None:
        """The unit, if this adds to its raters. Tell the pool then whether it is in doubt."""
        if self._is_held(answered):
            self.release(answered.rater)
        if answered.skipped or not (unit := self._pooled(answered)):
            return None
        self.trails[answered.rater].rated.append(answered)
        self.pool.change(unit, answered=1)
        return unit

    def _pooled(self, shown: Judgement) -> Unit | None:
        unit = unit_of((shown.item, shown.other_item))
        counts = shown.purpose == "rating" and not self.raters[shown.rater].excluded
        return unit if counts and unit in self.pool.groups else None

    def _is_held(self, shown: Judgement) -> bool:
        hold = self._holds.get(shown.rater)
        return hold is not None and hold[1] == self._pooled(shown)

    def _check(self, rater: str, random: Random) -> Turn | None:
        """An output with a known answer counts as a rating for as long as it wants one."""
        pool = self.pool
        unseen = self._unseen(rater, self.known, random)
        free = (
            it for it in unseen if it not in pool.groups or pool.wants(it) or not pool.lacks(it)
        )
        if not (unit := self._unlike(self.trails[rater], free)):
            return None
        return self._turn(rater, unit, "rating" if pool.wants(unit) else "known", random)

    def _wanted(self, rater: str, random: Random) -> Unit | None:
        """Of the system that they have had least of, and then that others have had least here."""
        trail, sizes = self.trails[rater], self.pool.sizes
        groups = sorted(
            sizes,
            key=lambda group: (
                (trail.groups[group] + 0.5) / sizes[group],
                self._places[trail.purposes["rating"], group],
                random.random(),
            ),
        )
        for are_further in (False, True):
            for group in groups:
                bags = self.pool.bags(group, are_further)
                if unit := self._unlike(
                    trail, chain.from_iterable(self._unseen(rater, bag, random) for bag in bags)
                ):
                    return unit
        return None

    def _unseen(self, rater: str, bag: Bag[Unit], random: Random) -> Iterator[Unit]:
        seen = self.trails[rater].seen
        for unit in bag.shuffled(random):
            if unit not in seen and all(self.may_see(rater, item) for item in unit):
                yield unit

    def _unlike(self, trail: Trail, units: Iterator[Unit]) -> Unit | None:
        """The first that is of another family than their last, or else has other texts."""
        families = {self.items[item].family for item in trail.last} - {""}
        fallback: list[Unit] = []
        for unit in islice(units, LOOK_AHEAD):
            if self.items[unit[0]].family not in families and set(unit).isdisjoint(trail.last):
                return unit
            fallback.append(unit)
        return min(fallback, key=lambda unit: len({*unit} & {*trail.last}), default=None)

    def _repeat(self, trail: Trail, random: Random) -> Turn | None:
        if not (earlier := range(len(trail.rated) - REPEAT_GAP)):
            return None
        tried = (trail.rated[n] for n in random.sample(earlier, min(len(earlier), LOOK_AHEAD)))
        firsts = {unit_of((first.item, first.other_item)): first for first in tried}
        if not (unit := self._unlike(trail, (it for it in firsts if it not in trail.repeated))):
            return None
        item, other = firsts[unit].item, firsts[unit].other_item
        return Turn(item, "repeat") if other is None else Turn(other, "repeat", item)

    def _turn(self, rater: str, unit: Unit, purpose: Purpose, random: Random) -> Turn:
        if len(unit) == 1:
            return Turn(unit[0], purpose)
        first, second = self._sides.order(rater, unit, random)
        return Turn(first, purpose, second)

    def _group(self, unit: Sequence[int]) -> Group:
        return tuple(sorted(self.items[item].system or "" for item in unit))

    def _random(self, rater: str) -> Random:
        return Random(f"{self.seed} {rater} {self.trails[rater].purposes.total()}")
