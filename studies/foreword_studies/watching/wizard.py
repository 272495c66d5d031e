"""An experimenter's suggestions, in the model's place.

The editor draws only answers to its own events. So a key is answered at once, with nothing new
unless the wizard has spoken, and a request stays open until the wizard does or it is overtaken.
"""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from foreword.editing import protocol
from foreword.editing.offers import WIZARD
from foreword.editing.supervision import Suggest
from foreword.text.log import AnswerRow, Event
from foreword.text.segment import Segment
from foreword_models.prediction.request import Answer, Request
from foreword_models.words import inside_word
from foreword_studies.store import records
from foreword_studies.store.utterances import Fate, Utterance
from foreword_studies.watching import delivery
from foreword_studies.watching.fates import Fates
from foreword_studies.watching.fitting import remainder
from foreword_studies.watching.hints import Hints
from foreword_studies.watching.screen import Spot, hides_grey_text

if TYPE_CHECKING:
    from foreword_studies.participation.sitting import Sitting

SILENT_SECONDS = 60
PRESENT_SECONDS = 3


class Cue(NamedTuple):
    """What the wizard has said, until it can be sent."""

    said: Utterance
    seen: Spot


@dataclass
class Opening:
    """A request that waits for the wizard."""

    request: Request
    model: Suggest
    since: float = field(default_factory=time.monotonic)
    stirred: asyncio.Event = field(default_factory=asyncio.Event)
    is_declined: bool = False


class Wizard:
    """Serves one socket."""

    signature = WIZARD

    def __init__(self, sitting: "Sitting") -> None:
        self._sitting = sitting
        self.fates, self.hints = Fates(sitting.fieldwork.save_with_log), Hints()
        self.opening: Opening | None = None
        self._cue: Cue | None = None
        self._sending: tuple[str, int] | None = None
        self._attended_at: float | None = None
        self._spoke_at = -math.inf

    @property
    def is_present(self) -> bool:
        at = self._attended_at
        return at is not None and time.monotonic() - at < PRESENT_SECONDS

    @property
    def _is_at_work(self) -> bool:
        """A program may be the wizard, without the page."""
        return self.is_present or time.monotonic() - self._spoke_at < SILENT_SECONDS

    @property
    def is_asked(self) -> bool:
        return self.opening is not None and self.opening.request.asked

    @property
    def spot(self) -> Spot | None:
        """New words go on from the grey text, unless the person has asked for others."""
        spot = self._sitting.screen.spot
        return spot._replace(grey="") if spot and self.is_asked else spot

    async def attend(self) -> None:
        """An experimenter has this person in view. Until then the model is left alone."""
        is_first, self._attended_at = self._attended_at is None, time.monotonic()
        self._consult()
        if is_first:
            writer, where = self._sitting.fieldwork.services.writer, self._sitting.run.document_id
            self.fates.restore(await writer.run(records.load, Utterance, document_id=where))

    def say(self, said: Utterance, seen: Spot) -> None:
        self._drop_cue("withdrawn")
        self.fates.add(said)
        self._cue, self._spoke_at = Cue(said, seen), time.monotonic()
        self._drop_cue_if_late()
        if self.opening:
            self.opening.stirred.set()

    def decline(self) -> None:
        """Takes back what waits, and tells somebody who has asked that there is nothing."""
        self._drop_cue("withdrawn")
        if self.opening and self.is_asked:
            self.opening.is_declined = True
            self.opening.stirred.set()

    async def suggest(
        self, event: protocol.ClientEvent, request: Request, model: Suggest
    ) -> AsyncIterator[Answer]:
        is_still = isinstance(event, protocol.Request)
        nothing = delivery.nothing_new(request, is_hurried=not is_still)
        if not request.may_extend:
            yield nothing
            return
        if request.showing:
            yield replace(nothing, done=False)
        if is_still:
            await self._wait(Opening(request, model))
        if (cue := self._cue) and (rows := self._rows(request, is_still)):
            self._cue, self._sending = None, (cue.said.id, len(request.showing))
            for answer in delivery.answers(rows, cue.said.confidence, request):
                yield answer
        else:
            is_alone = not (self._is_at_work or request.showing or self._sitting.is_rehearsal)
            yield replace(nothing, shortfall="unavailable" if is_alone else None)

    def follow(self, event: Event) -> None:
        self.fates.follow(event)
        if hides_grey_text(event):
            self.opening = None
            if self._cue and self._cue.seen.grey and event.type != "focus":
                self._drop_cue("late")
        elif self._cue:
            self._drop_cue_if_late()

    def hear(self, answer: AnswerRow) -> None:
        self.fates.hear(answer)
        if self._sending and answer.suggestion:
            (id, offset), self._sending = self._sending, None
            self.fates.send(id, answer.suggestion, answer.caret + offset)

    def leave_off(self) -> None:
        """The condition has changed, or the socket has closed."""
        self._drop_cue("late")
        self.fates.hear(None)

    async def _wait(self, opening: Opening) -> None:
        self.opening = opening
        try:
            while not (opening.is_declined or self._rows(opening.request, True)):
                self._consult()
                opening.stirred.clear()
                await opening.stirred.wait()
        finally:
            self.hints.stop()
            if self.opening is opening:
                self.opening = None

    def _consult(self) -> None:
        if self.opening and self.spot and self.is_present:
            self.hints.seek(self.opening.model, self.opening.request, self.spot)

    def _rows(self, request: Request, is_still: bool) -> list[str]:
        """None unless the first leaves what is showing as it is."""
        rows, shown = list(dict.fromkeys(filter(None, self._fitted(is_still)))), request.showing
        if rows and shown:
            extends = rows[0].startswith(shown) and rows[0] != shown
            return rows[:1] if extends and not inside_word(rows[0], len(shown)) else []
        return rows

    def _fitted(self, is_still: bool) -> list[str | None]:
        cue, place = self._cue, self._place()
        if not (cue and place):
            return []
        return [remainder(row, cue.seen, *place, is_still) for row in rows_of(cue.said.words)]

    def _place(self) -> tuple[Segment, int] | None:
        document, spot = self._sitting.document, self._sitting.screen.spot
        segment = document.segments.get(spot.segment) if document and spot else None
        return (segment, spot.caret) if segment and spot else None

    def _drop_cue_if_late(self) -> None:
        if (rows := self._fitted(False)) and all(row is None for row in rows):
            self._drop_cue("late")

    def _drop_cue(self, fate: Fate) -> None:
        if self._cue:
            self.fates.settle(self._cue.said.id, fate)
            self._cue = None


def rows_of(words: str) -> list[str]:
    """A bar between spaces parts the rows of a list."""
    return [row.rstrip() for row in words.split(" | ") if row.strip()]
