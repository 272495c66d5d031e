"""The experimenter on a rater's screen: to preview the round, or to give items their answers."""

import asyncio
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from foreword.clock import real_now
from foreword.errors import BadInputError
from foreword_studies.rating.rounds import changing, identities
from foreword_studies.rating.rounds.panel import Panel
from foreword_studies.rating.rounds.schedule import Pause, Turn
from foreword_studies.rating.scheme import Mark
from foreword_studies.store.rating_tables import Judgement, Rater, Role
from foreword_studies.store.records import Record
from foreword_studies.store.rounds import Contents

Aim = Literal["previewing", "setting_known", "setting_test"]
ROLES: dict[Aim, Role] = {"setting_known": "known", "setting_test": "qualification"}
KEPT = 4
"""Of one round. The links of older ones stop working."""


class Trial(Panel):
    """A copy of a round that lives in memory, with one rater."""

    def __init__(self, real: Panel, aim: Aim, only: int | None) -> None:
        round, items = replace(real.round, is_open=True), list(real.items.values())
        scheme = replace(real.scheme, labels=(), needs_identity=False)
        if aim in ROLES:
            scheme = replace(scheme, known_share=0, repeat_share=0)
            items = [item for item in items if item.role == "rating" and item.answer is None]
        if only is not None:
            shown = (changing.item_of(real, only).item, real.partner_of(only))
            plain = {"role": "rating", "answer": None, "rivals": ()}
            items = [replace(real.items[item], **plain) for item in shown if item is not None]
        is_whole = aim == "previewing" and only is None
        rater, key = identities.new_rater(round.id, "You")
        read = None if is_whole else real.guidelines.version
        contents = Contents(
            replace(round, scheme=scheme),
            items,
            list(real.all_guidelines.values()),
            [replace(rater, status=aim, joined_at=real_now(), guidelines=read)],
            examples=real.examples if is_whole else (),
        )
        super().__init__(real.fieldwork, contents, [key])
        self.real, self.aim, self.lock = real, aim, asyncio.Lock()

    async def answer(
        self,
        seen: Judgement,
        marks: Sequence[Mark],
        comment: str | None = None,
        skipped: bool = False,
    ) -> Judgement:
        shown = self.turns[seen.rater].get(seen.turn)
        if shown and self.aim in ROLES and not (skipped or shown.answered_at):
            role = ROLES[self.aim]
            await changing.set_answer(self.real, shown.item, role, marks, shown.other_item)
        return await super().answer(seen, marks, comment, skipped)

    async def save(self, *changed: Record, new: Sequence[Sequence[Record]] = ()) -> None:
        kept = (replace(it, status=self.aim) if isinstance(it, Rater) else it for it in changed)
        self.remember(*kept, *(row for rows in new for row in rows))

    def check_stored(self) -> None:
        raise BadInputError("This is a preview, of which nothing is stored.")

    async def _choose(self, rater: str) -> Turn | Pause:
        return self.schedule.next(rater, real_now()) or "finished"


async def begin(real: Panel, aim: Aim, only: int | None = None) -> str:
    """The link to it. It shows one item after another, or `only` one."""
    async with real.lock:
        trial = await asyncio.to_thread(Trial, real, aim, only)
        [(rater, key)] = trial.keys.items()
        real.trials = dict(list(real.trials.items())[1 - KEPT :]) | {key.key: trial}
    return trial.link_of(rater)
