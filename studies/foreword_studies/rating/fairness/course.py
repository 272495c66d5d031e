"""One rater's way through fair guidance: labelled texts, perhaps a lesson, more, and a debrief."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from random import SystemRandom
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from foreword_studies.rating.fairness.gaps import Gap, gap_of
from foreword_studies.rating.fairness.matching import Candidate, deal
from foreword_studies.rating.fairness.setting import most_pairs, standing, steps
from foreword_studies.store import records
from foreword_studies.store.fairness_tables import PHASES, LabelledText, Notice, NoticeName, Phase

if TYPE_CHECKING:
    from foreword_studies.rating.rounds.panel import Panel

LATEST = 100
"""After so many blind ratings it begins anyway, since in a large round nobody reaches the end."""


class Course(NamedTuple):
    panel: "Panel"
    rater: str
    texts: Sequence[LabelledText]
    read: frozenset[NoticeName]

    @classmethod
    async def of(cls, panel: "Panel", rater: str) -> "Course":
        run, whose = (
            panel.fieldwork.services.writer.run,
            {"round_id": panel.round.id, "rater": rater},
        )
        texts = await run(records.load, LabelledText, **whose)
        notices = await run(records.load, Notice, **whose) if texts else []
        return cls(panel, rater, texts, frozenset(each.notice for each in notices))

    def next(self) -> LabelledText | NoticeName | None:
        """None before it has begun, and once it is over."""
        if not self.texts or "debrief" in self.read:
            return None
        turns = self.panel.turns[self.rater].values()
        met = {turn.item: turn.purpose for turn in turns if turn.purpose in PHASES}
        text = next((each for each in self.texts if each.item not in met), None)
        if text is None:
            return "debrief"
        is_halfway = text.purpose == "after" and "after" not in met.values()
        if is_halfway and "lesson" not in self.read and self.gap("before").is_clear:
            return "lesson"
        return text

    def standings(self, phase: Phase) -> dict[int, float]:
        panel = self.panel
        return {
            turn.item: standing(panel.scheme, marks)
            for turn in panel.turns[self.rater].values()
            if turn.purpose == phase and (marks := panel.marks.get((self.rater, turn.turn)))
        }

    def gap(self, phase: Phase) -> Gap:
        return gap_of(self.panel.scheme.labels, self.texts, self.standings(phase))

    def consensus(self, item: int) -> float | None:
        """Of the blind ratings but their own."""
        panel = self.panel
        others = list(panel.answers.get((item,), ()))
        for turn in panel.schedule.trails[self.rater].rated:
            if turn.item == item:
                others.remove(panel.marks[self.rater, turn.turn])
        return fmean(standing(panel.scheme, marks) for marks in others) if others else None


def was_labelled(panel: "Panel", rater: str) -> bool:
    """Whoever has seen a label is owed the truth about it, however their work ends."""
    return any(turn.shown_label for turn in panel.turns[rater].values())


async def begin(panel: "Panel", rater: str) -> Course:
    """Deals their texts, if it is time. Call with the lock held."""
    writer, schedule = panel.fieldwork.services.writer, panel.schedule
    is_through = not schedule.has_more(rater)
    texts = []
    if is_through or len(schedule.trails[rater].rated) >= LATEST:
        earlier = await writer.read(records.load, LabelledText, round_id=panel.round.id)
        texts = await asyncio.to_thread(_dealt, panel, rater, earlier, is_through)
        await writer.run(records.append, texts)
    return Course(panel, rater, texts, frozenset())


def _dealt(
    panel: "Panel", rater: str, earlier: Sequence[LabelledText], is_through: bool
) -> list[LabelledText]:
    scheme, schedule, leans = panel.scheme, panel.schedule, Counter[int]()
    for text in earlier:
        leans[text.item] += 1 if text.label == scheme.labels[0] else -1
    seen, candidates = schedule.trails[rater].seen, {}
    # A text met under a label cannot be rated blind later, so none is taken that still may be.
    for unit in schedule.pool.groups:
        item = panel.items[unit[0]]
        if schedule.may_see(rater, item.item) and (is_through or unit in seen):
            blind = [standing(scheme, marks) for marks in panel.answers.get(unit, ())]
            mean = fmean(blind) if blind else None
            # Of twins only one stays, since the same words under both labels would give it away.
            candidates[item.text] = Candidate(
                item.item, len(item.text), mean, unit in seen, leans[item.item]
            )
    return [
        LabelledText(panel.round.id, rater, place, purpose, pair, item, scheme.labels[side])
        for place, (purpose, pair, item, side) in enumerate(
            deal(list(candidates.values()), most_pairs(steps(scheme)), SystemRandom()), 1
        )
    ]
