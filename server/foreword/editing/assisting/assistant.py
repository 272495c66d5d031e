"""Answers one socket's questions with its document's model. A new question cancels the last."""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from foreword import metrics
from foreword.clock import now
from foreword.editing import protocol
from foreword.editing.assisting.acquaintance import Acquaintance
from foreword.editing.assisting.explaining import Grounds, explain
from foreword.editing.assisting.grey_text import GreyText, Question
from foreword.editing.discretion import discreet_explanation
from foreword.editing.offers import Sign
from foreword.editing.session import Session
from foreword.editing.supervision import StandIn, Supervisor
from foreword.errors import StorageError
from foreword.references.guide import Guide
from foreword.services import Services
from foreword.text.log import Event
from foreword_models.assist import is_trained
from foreword_models.errors import ModelError
from foreword_models.policy.scoping import Decision
from foreword_models.prediction.reading.aids import ReadingAids
from foreword_models.prediction.request import Answer, Request, Shortfall
from foreword_models.prediction.suggester import Suggester
from foreword_models.prediction.tagging.carrier import TagCarrier

logger = logging.getLogger(__name__)
CHOICE_SECONDS = 1.0
"""Choosing a model looks at the disk, which is too slow for every key."""
NOTHING, HELP_IS_OFF = Decision(), Grounds(hush="off")
LATE_SECONDS = 0.3
"""Somebody who has typed for so long without a whole answer is getting less than they should."""


class Assistant:
    def __init__(
        self,
        services: Services,
        person: str,
        session: Session,
        sign: Sign,
        guide: Guide,
        send: Callable[[protocol.Outgoing], None],
        supervisor: Supervisor | None = None,
    ) -> None:
        self._supervisor = supervisor
        self._document, self._grey_text = session.document, GreyText(session, sign)
        self._pool, self._writer = services.models, services.writer
        self._lineup, self._serving = services.lineup, partial(services.serving, person)
        self._guide, self._deliver = guide, send
        self._person = Acquaintance(services, person, self._document, self._grey_text.dismissals)
        self._task: asyncio.Task[None] | None = None
        self._waiting: Question | None = None
        self._said, self._grounds = NOTHING, Grounds()
        self._loop = asyncio.get_running_loop()
        self._chosen_at = self._waiting_since = 0.0
        self._is_in_real_time = not (supervisor and supervisor.is_rehearsal)
        self._may_shed = services.settings.shed_load and self._is_in_real_time
        self._lacks_model = False
        self._suggester: TagCarrier | None = None
        self._aids: ReadingAids | None = None
        self.reconsider()
        self._lineup.listeners.add(self._choose_anew)

    @property
    def is_supervised(self) -> bool:
        return self._supervisor is not None

    def follow(self, event: protocol.ClientEvent, row: Event) -> None:
        """Call for each event, once the document has taken it."""
        if self._supervisor:
            self._note_lateness(event)
            self._supervisor.follow(row)
        if isinstance(event, protocol.KeyDown):
            return
        if isinstance(event, protocol.AssistChange):
            self.reconsider()
        elif isinstance(event, protocol.Join | protocol.Split):
            self.fall_silent()
        elif isinstance(event, protocol.Explain) and self._document.assist.explain:
            model = self._suggester.model if self._suggester else None
            tell = discreet_explanation if self.is_supervised else explain
            self._deliver(tell(event, self._grounds, self._person.circumstances(model)))
        elif row.type in ("dismiss", "flag") and row.suggestion == self._grounds.suggestion:
            self._grounds = Grounds(hush="dismissed")
        self._person.follow(event, row)
        if question := self._grey_text.question(event, row):
            self.ask(question)

    def _note_lateness(self, event: protocol.ClientEvent) -> None:
        """A key that is overtaken gets no answer, and so would leave no trace in a study."""
        waiting = self._waiting
        overtakes = isinstance(event, protocol.Ranged) and not isinstance(event, protocol.Copy)
        if not (overtakes and waiting and waiting.request and self._is_in_real_time):
            return
        if not self._stand_in and time.monotonic() - self._waiting_since >= LATE_SECONDS:
            self._conclude("late")
            self._waiting = waiting  # The wait goes on with the next key.

    def take_up(self, afresh: bool) -> None:
        """Somebody else has changed `assist`."""
        self.reconsider()
        self._grey_text.withdraw()
        self._grounds = Grounds()
        if self._supervisor:
            self._supervisor.turn()
        if afresh:
            self._person.start_afresh()

    def close(self) -> None:
        self._lineup.listeners.discard(self._choose_anew)
        self.fall_silent()
        self._person.close()
        if self._supervisor:
            self._supervisor.turn()

    def seconds_to_wait(self) -> float:
        """Until `assist` allows any help in the segment that has the caret."""
        return self._grey_text.waits.for_help(self._document.assist, now()) / 1000

    def reconsider(self) -> None:
        """Take up the document's `assist`, and start to load what it names."""
        self.fall_silent()
        self._suggester = self._aids = None
        self._person.reconsider()
        if self._document.assist.mode != "off":
            self._pool.retry(*(wanted := self._wanted()))
            self._pool.choose(*wanted)

    def _wanted(self) -> tuple[str | None, str | None, str | None]:
        document = self._document
        if pinned := self._serving(document).model:
            self._lineup.note_use(pinned)
        return document.source_lang, document.target_lang, pinned

    def _choose_anew(self, released: Collection[str]) -> None:
        self._chosen_at = -math.inf
        model = self._suggester.model if self._suggester else None
        if model and model.engine.card.name in released:
            self.fall_silent()
            self._grey_text.withdraw()
            self._suggester = self._aids = None
            self._grounds = Grounds()

    def ask(self, question: Question) -> None:
        if self._task:
            self._task.cancel()
        if self._waiting is None:
            self._waiting_since = time.monotonic()
        self._waiting, self._said = question, NOTHING
        if question.request:
            self._task = asyncio.create_task(self._answer(question, question.request))
        else:  # For silence, a task would cost more than all the rest.
            if self._suggester:
                self._suggester.stop()
            self._loop.call_soon(self._answer_with_silence, question)

    def _answer_with_silence(self, question: Question) -> None:
        if self._waiting is not question:
            return
        if self._document.assist.mode == "off":  # A row for each key would say nothing.
            self._waiting, self._grounds = None, HELP_IS_OFF
            place = question.segment, question.caret
            self._deliver(protocol.Suggestion(question.event.seq, None, *place, "", True))
        else:
            self._conclude()
        self._person.reflect()

    def fall_silent(self) -> None:
        """Stop all work, and end an answer that is under way with what it has said so far."""
        if self._task:
            self._task.cancel()
        if self._suggester:
            self._suggester.close()
        self._conclude()

    async def reading_aids(self) -> ReadingAids | None:
        """A document whose help is off, or is yet to come, gets nothing from a model."""
        if self._document.assist.mode == "off" or self.seconds_to_wait():
            return None
        await self._ready_suggester()
        return self._aids

    async def _answer(self, question: Question, request: Request) -> None:
        shortfall: Shortfall | None = None
        try:
            request = request if self._may_shed else replace(request, may_shed=False)
            segment = self._document.segments[question.segment]
            request = await self._guide.inform(request, segment)
            suggester = self._suggester
            is_recent = time.monotonic() < self._chosen_at + CHOICE_SECONDS
            if not (suggester and suggester.model and request.typing_on and is_recent):
                suggester = await self._ready_suggester()
            self._waiting = question = await self._person.personal(question, request)
            if question.request and (stand_in := self._stand_in):
                answers = stand_in.suggest(question.event, question.request, suggester.suggest)
                async for answer in answers:
                    self._send(question, answer)
            elif question.request:
                async for answer in suggester.suggest(question.request):
                    if answer.done and self._lacks_model and request.may_extend:
                        answer = replace(answer, shortfall="unavailable")
                    self._send(*self._grey_text.tactful(question, answer))
        except (ModelError, StorageError):
            shortfall = "unavailable"  # The pool, the scheduler or the writer has reported it.
        except Exception:
            shortfall = "unavailable"
            logger.exception("Prediction failed")
        self._conclude(shortfall)
        await asyncio.sleep(0)  # The answer goes out first.
        self._person.reflect()
        if self._suggester and question.request:
            await self._suggester.anticipate()

    @property
    def _stand_in(self) -> StandIn | None:
        return self._supervisor.stand_in if self._supervisor else None

    async def _ready_suggester(self) -> TagCarrier:
        """Typing does not wait for a download, unless `assist` pins the model."""
        if is_trained(self._serving(self._document).model):
            await self._lineup.settled()
        source_lang, target_lang, pinned = wanted = self._wanted()
        choice, self._chosen_at = self._pool.choose(*wanted), time.monotonic()
        model = None
        if choice.name and (choice.usable or pinned):
            model = await self._pool.model(choice.name)
        self._lacks_model = bool(choice.name) and model is None
        if self._suggester is None or self._suggester.model is not model:
            prompt = model.engine.card.prompt_for(source_lang, target_lang) if model else ""
            if self._suggester:
                self._suggester.close()
            self._suggester = TagCarrier(Suggester(model, prompt), model, prompt)
            if model:
                self._person.meet(model)
            self._aids = ReadingAids(model, prompt) if model and source_lang else None
        return self._suggester

    def _conclude(self, shortfall: Shortfall | None = None) -> None:
        if self._waiting:
            self._send(self._waiting, Answer(self._said, done=True, shortfall=shortfall))

    def _send(self, question: Question, answer: Answer) -> None:
        self._waiting = None if answer.done else question
        self._said = answer.decision
        if question.hush == "tables":
            answer = replace(answer, shortfall="unavailable")
        if answer.shortfall:
            metrics.SHORTFALLS.labels(answer.shortfall).inc()
        model = self._suggester.model if self._suggester and question.request else None
        speaker = (self._stand_in or model) if question.request else None
        signature = speaker.signature if speaker else None
        message, row = self._grey_text.reply(question, answer, signature, now())
        self._deliver(message)
        self._writer.append("answers", row)
        if answer.done and model and speaker is model and self._is_in_real_time:
            metrics.ANSWERS.observe(time.monotonic() - self._waiting_since)
        if self._supervisor:
            self._supervisor.hear(row)
        decision = answer.decision
        if decision.choice != "kept":
            hush = "busy" if answer.shortfall == "withheld" else question.hush
            is_shortened = answer.shortfall == "shortened"
            self._grounds = Grounds(message.id, decision, question.request, hush, is_shortened)
        if answer.done and model and speaker is model:
            self._person.hear(question, decision)
