"""One round in memory, as its database has it."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

from foreword.errors import NotFoundError
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.rating.rounds.drafts import folded
from foreword_studies.rating.rounds.marking import mirrored
from foreword_studies.rating.rounds.pool import Unit
from foreword_studies.rating.rounds.schedule import Schedule
from foreword_studies.rating.scheme import Mark, Scheme
from foreword_studies.store import rounds
from foreword_studies.store.rating_tables import Guidelines, Judgement, Rater, RaterKey
from foreword_studies.store.rounds import Contents

if TYPE_CHECKING:
    from foreword_studies.rating.rounds.panel import Panel

NO_ROUND = "There is no such round. It may have been deleted."
NO_RATER = "This link leads to nobody. If you withdrew, your ratings are erased."
R = TypeVar("R", bound="Roll")


class Roll:
    def __init__(self, fieldwork: Fieldwork, contents: Contents, keys: Sequence[RaterKey]) -> None:
        self.fieldwork, self.lock, self.round = fieldwork, fieldwork.rating_lock, contents.round
        self.is_stale = False
        """The database has changed, and this must be read again before anybody is shown it."""
        self.items = {item.item: item for item in contents.items}
        self.all_guidelines = {each.version: each for each in contents.guidelines}
        self.examples = sorted(contents.examples, key=lambda example: example.version)
        self.authors = {folded(name): name for it in contents.items if (name := it.author)}
        self.participants = {it.participant_id for it in contents.items if it.participant_id}
        self.keys = {key.rater: key for key in keys}
        self.by_key = {key.key: key.rater for key in keys}
        self.trials: dict[str, Panel] = {}
        """By key, the copies in which the experimenter is trying the round."""
        retired = {example.item for example in self.examples}
        self.schedule = Schedule(self.scheme, self.items, self.round.id, retired)
        self.raters = self.schedule.raters
        self.raters.update((rater.rater, rater) for rater in contents.raters)
        numbers = (int(it[1:]) for it in self.raters if re.fullmatch(r"R[0-9]{1,9}", it))
        self.last_number = max(numbers, default=0)
        """An erased rater's name is not given again, or a request for them would hit another."""
        self.turns: dict[str, dict[int, Judgement]] = defaultdict(dict)
        self.marks: dict[tuple[str, int], tuple[Mark, ...]] = defaultdict(tuple)
        self.answers: dict[Unit, list[tuple[Mark, ...]]] = defaultdict(list)
        """Those that count. A pair's are as if its lower number had been shown first."""
        for it in contents.marks:
            mark = Mark(it.criterion, it.label, it.side, it.start_offset, it.end_offset)  # type: ignore[arg-type]
            self.marks[it.rater, it.turn] += (mark,)
        self._retrace(contents.judgements)

    @property
    def scheme(self) -> Scheme:
        return self.round.scheme

    @property
    def guidelines(self) -> Guidelines:
        """The latest."""
        none = Guidelines(self.round.id, 1, "", self.round.created_at)
        return self.all_guidelines.get(max(self.all_guidelines, default=1), none)

    @property
    def path(self) -> str:
        return f"/studies/{self.fieldwork.id}/rounds/{self.round.id}"

    @property
    def open_key(self) -> str:
        return self.fieldwork.services.keys.sign("round", self.round.id)[:24]

    @property
    def open_link(self) -> str:
        return f"/rate/{self.fieldwork.alias}/{self.round.id}-{self.open_key}"

    @property
    def is_uploaded(self) -> bool:
        """It holds labels that were given elsewhere, which need not fit its scheme."""
        return any(rater.status == "imported" for rater in self.raters.values())

    @property
    def asks_identity(self) -> bool:
        """Whether saying who they are can keep a rater from their own texts."""
        recruits = (self.fieldwork.recruits.get(id) for id in self.participants)
        is_named = any(recruit and recruit.recruiter_id for recruit in recruits)
        return self.scheme.needs_identity or bool(self.authors) or is_named

    def link_of(self, rater: str) -> str:
        if rater not in self.keys:
            raise NotFoundError(NO_RATER)
        return f"/rate/{self.fieldwork.alias}/{self.round.id}-{self.keys[rater].key}"

    def completion_code(self, rater: str) -> str:
        """What they give their recruiter, to show that they took part."""
        return self.fieldwork.services.keys.sign("rated", self.keys[rater].key)[:8].upper()

    def tied_to(self, rater: str) -> str:
        """The participant's label, or the author, whose texts they are not given."""
        who = self.raters[rater]
        person = self.fieldwork.people.get(who.participant_id or "")
        return person.label if person else who.author or ""

    def check_stored(self) -> None:
        """Refuses in a preview."""

    def rater(self, name: str) -> Rater:
        self.check_exists()
        if name not in self.raters:
            raise NotFoundError(NO_RATER)
        return self.raters[name]

    def check_exists(self) -> None:
        """It may have been deleted while a request waited for the lock."""
        if self.round.id not in self.fieldwork.panels:
            raise NotFoundError(NO_ROUND)

    def involves(self, participant_id: str) -> bool:
        rates = any(rater.participant_id == participant_id for rater in self.raters.values())
        return rates or participant_id in self.participants

    def partner_of(self, item: int) -> int | None:
        """In a pairwise round, one that it is compared with."""
        if self.scheme.task != "pairwise":
            return None
        rivals = [rival for rival in self.items[item].rivals if rival in self.items]
        others = (other.item for other in self.items.values() if item in other.rivals)
        bridged = (sum(unit) - item for unit in self.schedule.pool.groups if item in unit)
        return rivals[0] if rivals else next(others, None) or next(bridged, None)

    def expected(self, shown: Judgement) -> tuple[Mark, ...] | None:
        """The known answer, for the sides on which a pair was shown."""
        first = self.items[shown.item]
        if shown.other_item is None or (first.answer and shown.other_item in first.rivals):
            return first.answer
        second = self.items[shown.other_item]
        return mirrored(second.answer) if second.answer and shown.item in second.rivals else None

    def is_answered(self, shown: Judgement) -> bool:
        return shown.answered_at is not None or self.raters[shown.rater].status == "imported"

    async def reload(self) -> None:
        """Call with the lock held. What was erased is forgotten here too."""
        self.is_stale = True
        fresh = await read(Roll, self.fieldwork, self.round.id)
        if self.items.keys() <= fresh.items.keys():
            fresh.trials = self.trials
        fresh.last_number = self.last_number
        vars(self).update(vars(fresh))

    async def refresh(self) -> None:
        if self.is_stale:
            async with self.lock:
                if self.is_stale and self.round.id in self.fieldwork.panels:
                    await self.reload()

    def count(self, answered: Judgement) -> Unit | None:
        if unit := self.schedule.count(answered):
            marks = self.marks[answered.rater, answered.turn]
            self.answers[unit].append(marks if unit[0] == answered.item else mirrored(marks))
        return unit

    def weigh(self, units: Iterable[Unit]) -> None:
        from foreword_studies.rating.rounds.doubt import in_doubt

        least = self.scheme.min_raters
        due = {unit: self.answers[unit] for unit in units if len(self.answers[unit]) >= least}
        doubted = in_doubt(self.scheme, due)
        for unit in due:
            self.schedule.pool.change(unit, is_doubted=unit in doubted)

    def _retrace(self, judgements: Sequence[Judgement]) -> None:
        for shown in sorted(judgements, key=lambda shown: shown.turn):
            self.turns[shown.rater][shown.turn] = shown
            self.schedule.show(shown)
            if self.is_answered(shown):
                self.count(shown)
        if self.answers and not self.is_uploaded:
            self.weigh(self.answers)
        lasts = (next(reversed(own.values())) for own in self.turns.values())
        waiting = [(it.shown_at or datetime.min, it) for it in lasts if not self.is_answered(it)]
        for shown_at, shown in sorted(waiting, key=lambda each: each[0]):
            self.schedule.hold(shown, shown_at)


async def read(kind: type[R], fieldwork: Fieldwork, round_id: str) -> R:
    """Call with the lock held."""
    writer = fieldwork.services.writer
    if (contents := await writer.read(rounds.load, round_id)) is None:
        raise NotFoundError(NO_ROUND)
    keys = await writer.read(rounds.load_keys, round_id)
    return await asyncio.to_thread(kind, fieldwork, contents, keys)
