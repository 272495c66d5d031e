"""One participant's socket on one task's document."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from foreword.clock import from_milliseconds, now
from foreword.editing.protocol import ClientEvent, Clock
from foreword.errors import NotFoundError, StorageError
from foreword.text.document import Document
from foreword.text.log import AnswerRow, Event
from foreword_studies.design.study import Condition
from foreword_studies.participation import tasks
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.store.tables import Participant, Run
from foreword_studies.watching.screen import Screen
from foreword_studies.watching.wizard import Wizard


class Sitting:
    def __init__(self, fieldwork: Fieldwork, person: Participant, step: int) -> None:
        self.fieldwork, self.study = fieldwork, fieldwork.study_of(person)
        self._person_id, self._step = person.id, step
        self._runs = fieldwork.runs[person.id]
        self._clock = fieldwork.use_clock_of(person)
        design = self.study.design
        is_timed = design.switch == "timer" and len(self.run.conditions) > 1
        self._period = timedelta(minutes=design.switch_minutes or 0) if is_timed else None
        self.screen = Screen()
        self.wizard = Wizard(self)

    @property
    def run(self) -> Run:
        return self._runs[self._step]

    @property
    def document(self) -> Document | None:
        """None until the socket has said hello."""
        return self.fieldwork.services.open_documents.peek(self.run.document_id or "")

    @property
    def condition(self) -> Condition:
        return self.study.conditions[self.run.condition]

    @property
    def stand_in(self) -> Wizard | None:
        return self.wizard if self.condition.wizard else None

    @property
    def is_rehearsal(self) -> bool:
        return self._clock is not None

    @contextmanager
    def seated(self) -> Iterator[None]:
        sittings = self.fieldwork.sittings
        if not tasks.is_closed(self.run):
            sittings[self._person_id] = self
        timer = asyncio.create_task(self._keep_time())
        try:
            yield
        finally:
            timer.cancel()
            if sittings.get(self._person_id) is self:
                del sittings[self._person_id]

    async def admits(self, event: ClientEvent) -> bool:
        if self._clock:
            with suppress(OverflowError):
                self._clock.set(from_milliseconds(event.t))
        if tasks.is_closed(self.run):
            return False
        if not isinstance(event, Clock):  # A page sends those with nobody at it.
            await self.fieldwork.see(self._person_id)
        await self._switch_if_due()
        return not tasks.is_closed(self.run)

    def follow(self, event: Event) -> None:
        self.screen.follow(event)
        if wizard := self.stand_in:
            wizard.follow(event)

    def hear(self, answer: AnswerRow) -> None:
        self.screen.hear(answer)
        if wizard := self.stand_in:
            wizard.hear(answer)

    def turn(self) -> None:
        self.screen.turn()
        self.wizard.leave_off()

    def _switches_due(self) -> int:
        run = self.run
        if not (self._period and run.began_at):
            return 0
        last_moment = run.deadline - timedelta(milliseconds=1) if run.deadline else now()
        return (min(now(), last_moment) - run.began_at) // self._period

    async def _switch_if_due(self) -> None:
        if self._switches_due() > self.run.switches:
            # Shielded, since a socket that closes must not leave a switch half made.
            await asyncio.shield(self._switch())

    async def _switch(self) -> None:
        async with self.fieldwork.lock:
            if (due := self._switches_due()) > self.run.switches and not tasks.is_closed(self.run):
                await tasks.switch(self.fieldwork, self.run, due, "timer")

    async def _keep_time(self) -> None:
        """So that the page of somebody who is not typing changes on time, too."""
        while self._period and (began := self.run.began_at) and not tasks.is_closed(self.run):
            with suppress(StorageError, NotFoundError):  # The next event tries again.
                await self._switch_if_due()
            due_at = began + self._period * (self.run.switches + 1)
            await asyncio.sleep(max(tasks.seconds_until(due_at), 0.1))
