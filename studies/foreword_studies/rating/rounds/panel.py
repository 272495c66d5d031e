"""The raters of one round at work. Nothing changes here until it is committed."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from msgspec.structs import replace

from foreword.clock import real_now
from foreword.errors import BadInputError
from foreword_studies.rating.rounds import guidance
from foreword_studies.rating.rounds.marking import is_correct
from foreword_studies.rating.rounds.roll import Roll
from foreword_studies.rating.rounds.schedule import Pause, Turn
from foreword_studies.rating.scheme import Mark
from foreword_studies.store import rounds
from foreword_studies.store.rating_tables import (
    Guidelines,
    Judgement,
    Rater,
    RaterKey,
    Rating,
    Round,
)
from foreword_studies.store.records import Record

P = ParamSpec("P")
T = TypeVar("T")
Work = Callable[Concatenate["Panel", P], Coroutine[Any, Any, T]]


def in_turn(work: Work[P, T]) -> Work[P, T]:
    """Under the round's lock, and to its end even if the browser has gone."""

    @wraps(work)
    async def locked(panel: "Panel", /, *args: P.args, **kwargs: P.kwargs) -> T:
        async def whole() -> T:
            async with panel.lock:
                panel.check_exists()
                if panel.is_stale:
                    await panel.reload()
                return await work(panel, *args, **kwargs)

        return await asyncio.shield(whole())

    return locked


class Panel(Roll):
    @in_turn
    async def note_read(self, rater: str, version: int) -> None:
        who = self.rater(rater)
        if (who.guidelines or 0) < version <= self.guidelines.version:
            await self.save(replace(who, guidelines=version))

    @in_turn
    async def next_turn(self, rater: str) -> Judgement | Pause:
        """The same one until it is answered, unless they stay away and others take their place."""
        if pause := self._pause(self.rater(rater)):
            return pause
        now, last = real_now(), next(reversed(self.turns[rater].values()), None)
        number = last.turn + 1 if last else 1
        self.schedule.expire(now)
        if last and not last.answered_at and self.schedule.has_place(last):
            self.schedule.hold(last, now)
            return last
        turn = await self._choose(rater)
        if isinstance(turn, str):
            if turn == "finished" and self.raters[rater].status != turn:
                await self.save(replace(self.raters[rater], status="finished"))
            return turn
        who = self.raters[rater]
        shown = Judgement(self.round.id, rater, number, *turn, who.guidelines, now)
        resumed = [replace(who, status="rating")] if who.status == "finished" else []
        await self.save(*resumed, new=[[shown]])
        self.schedule.show(shown)
        self.schedule.hold(shown, now)
        return shown

    @in_turn
    async def answer(
        self,
        seen: Judgement,
        marks: Sequence[Mark],
        comment: str | None = None,
        skipped: bool = False,
    ) -> Judgement:
        """A second answer to a turn changes nothing. One that was on a screen at closing counts."""
        who, rater, turn = self.rater(seen.rater), seen.rater, seen.turn
        # While this waited for the lock, an erased item's turn may have left its number to another.
        if (shown := self.turns[rater].get(turn)) is None or shown.shown_at != seen.shown_at:
            raise BadInputError("That text is no longer to be rated. Reload the page.")
        if self.is_answered(shown):
            return shown
        self.schedule.expire(real_now())
        given, known = () if skipped else tuple(marks), self.expected(shown)
        is_scored = known is not None and shown.purpose in ("rating", "known", "qualification")
        if skipped and shown.purpose != "qualification":
            is_scored = False
        answered = replace(
            shown,
            purpose=shown.purpose if self.schedule.has_place(shown, is_answered=True) else "late",
            guidelines=who.guidelines,
            answered_at=real_now(),
            skipped=skipped,
            correct=not skipped and is_correct(self.scheme, known or (), given)
            if is_scored
            else None,
            comment=comment or None,
        )
        rows = [
            Rating(self.round.id, rater, turn, n, it.criterion, it.label, it.side, it.start, it.end)
            for n, it in enumerate(given, 1)
        ]
        await self.save(answered, *self._examined(who, answered), new=[rows])
        self.marks[rater, turn] = given
        if unit := self.count(answered):
            self.weigh([unit])
        return answered

    async def save(self, *changed: Record, new: Sequence[Sequence[Record]] = ()) -> None:
        """Call with the lock held. A change to anything but these kinds needs a reload."""
        await self.fieldwork.services.writer.run(rounds.save, changed, new)
        self.remember(*changed, *(row for rows in new for row in rows))

    def remember(self, *saved: Record) -> None:
        for record in saved:
            if isinstance(record, Judgement):
                self.turns[record.rater][record.turn] = record
            elif isinstance(record, Rater):
                self.raters[record.rater] = record
            elif isinstance(record, RaterKey):
                self.keys[record.rater], self.by_key[record.key] = record, record.rater
            elif isinstance(record, Round):
                self.round = record
            elif isinstance(record, Guidelines):
                self.all_guidelines[record.version] = record

    def _pause(self, who: Rater) -> Pause | None:
        if who.excluded:
            return "excluded"
        if who.status == "failed":
            return "failed"
        if not self.round.is_open:
            return "finished" if who.status == "finished" else "closed"
        if who.status == "invited":
            return "invited"
        return "guidelines" if who.guidelines != self.guidelines.version else None

    async def _choose(self, rater: str) -> Turn | Pause:
        if self.raters[rater].status == "qualifying":
            if turn := self.schedule.next_of_test(rater):
                return turn
            await self.save(*self._examined(self.raters[rater]))  # The rest was their own, or gone.
            if self.raters[rater].status == "failed":
                return "failed"
        supplied = await guidance.supply(self, rater)
        return supplied or self.schedule.next(rater, real_now()) or "finished"

    def _examined(self, who: Rater, *latest: Judgement) -> list[Rater]:
        """Their new standing, once they are through the qualification test."""
        if who.status != "qualifying" or self.schedule.next_of_test(who.rater):
            return []
        turns = (*self.turns[who.rater].values(), *latest)
        scores = [turn.correct for turn in turns if turn.correct is not None]
        share = sum(scores) / len(scores) if scores else None
        has_passed = share is None or share >= self.scheme.pass_mark
        return [replace(who, status="rating" if has_passed else "failed", qualification=share)]
