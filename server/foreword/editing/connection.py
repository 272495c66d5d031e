"""The socket's shell: reads frames into the session, and sends what comes of them."""

import asyncio
import time
from functools import partial

from foreword import limits
from foreword.accounts.model_rights import check_models
from foreword.clock import now, to_milliseconds
from foreword.editing import protocol
from foreword.editing.acknowledging import Acknowledger
from foreword.editing.assisting.assistant import Assistant
from foreword.editing.discretion import discreet
from foreword.editing.lookups import Lookups
from foreword.editing.open_documents import Holder
from foreword.editing.outlet import MAX_UNSENT_MESSAGES, Outlet, Transport
from foreword.editing.pace import Pace
from foreword.editing.proposing.draft_words import DraftWords
from foreword.editing.proposing.writing_tools import WritingTools
from foreword.editing.protocol import Imposed, Outgoing, Pong, RefusedError
from foreword.editing.recall import recall
from foreword.editing.session import Session
from foreword.editing.supervision import Supervisor
from foreword.errors import ForbiddenError, NotFoundError, StorageError
from foreword.proofreader import Proofreader
from foreword.references.guide import Guide
from foreword.services import Services
from foreword.text.document import Document
from foreword.text.log import Event
from foreword_models.engines.scheduler import Asker, asker

TURN_SECONDS = 0.002
"""A client with a backlog lets others run this often."""
WAIT_SECONDS = 0.1
NORMAL_CLOSURE, RESTARTING, TRY_AGAIN_LATER = 1000, 1012, 1013
LAST_CALL_SECONDS = 0.2
"""At a stop, events that are on their way have so long to arrive."""


class Connection:
    """Whenever a bound is reached, reading pauses. So a client can hold up nobody but itself."""

    def __init__(
        self,
        services: Services,
        person: str,
        document_id: str,
        transport: Transport,
        supervisor: Supervisor | None = None,
    ) -> None:
        self._supervisor = supervisor
        self._services, self._writer = services, services.writer
        self._person, self._document_id, self._transport = person, document_id, transport
        self._sign = partial(services.keys.sign, f"offer {document_id}")
        self._acks = Acknowledger(self._writer, lambda message: self._outlet.post(message))
        self._outlet: Outlet = Outlet(transport, self._acks.note_sent)
        self._pace = Pace(limits.EVENTS_A_SECOND, limits.EVENT_BURST)
        self._session: Session | None = None
        self._close_code = NORMAL_CLOSURE
        self._tasks: list[asyncio.Task[None]] = []
        self._is_draining = False

    async def serve(self) -> int:
        """Returns the code to close with."""
        self._tasks = [asyncio.create_task(job()) for job in (self._read, self._outlet.send_queued)]
        self._services.connections.add(self)
        try:
            finished, _ = await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in finished:
                if not task.cancelled():
                    task.result()
        except ConnectionError:
            pass
        except NotFoundError:
            return protocol.GONE
        except StorageError:
            return TRY_AGAIN_LATER
        finally:
            self._services.connections.remove(self)
            self._stop(self._close_code)
        return self._close_code

    async def drain(self) -> None:
        """Acknowledge all that was taken, and close. The client sends the rest later."""
        await asyncio.sleep(LAST_CALL_SECONDS)
        self._is_draining = True
        while self._session and (self._acks.seq < self._session.last_seq or self._outlet.unsent):
            await asyncio.sleep(WAIT_SECONDS / 5)
        if self._session or self._close_code == NORMAL_CLOSURE:
            self._stop(RESTARTING)

    def _stop(self, code: int) -> None:
        """Nothing reaches the document or the log after this returns."""
        self._close_code = code
        for task in self._tasks:
            task.cancel()
        self._acks.close()
        if session := self._session:
            self._assistant.close()
            self._tools.close()
            self._lookups.close()
            self._guide.close()
            self._session = None
            self._services.open_documents.release(session.document)

    async def _read(self) -> None:
        busy_seconds = 0.0
        while True:
            frame = await self._transport.receive()
            if self._is_draining:
                continue
            began, characters = time.monotonic(), len(frame or "")
            try:
                characters += await self._handle(protocol.decode(frame))
            except RefusedError as refusal:
                self._outlet.post(refusal.reply)
            if self._outlet.unsent > MAX_UNSENT_MESSAGES:
                await self._outlet.emptied()
            delay = self._pace.delay(1 + characters / limits.CHARACTERS_AN_EVENT, began)
            busy_seconds += time.monotonic() - began
            if delay or busy_seconds > TURN_SECONDS:
                await asyncio.sleep(delay)
                busy_seconds = 0.0

    async def _handle(self, message: protocol.Incoming) -> int:
        """Returns how many characters the log gained beyond those in the message."""
        session = self._session
        if isinstance(message, protocol.Ping):
            self._outlet.post(Pong(message.t, to_milliseconds(now())))
        elif isinstance(message, protocol.Hello):
            if session:
                raise RefusedError("hello", "This socket has said hello already.")
            await self._greet(message)
        elif session is None:
            raise RefusedError("hello", "Say hello first.", message.seq)
        elif session.is_new(message):
            return await self._take(session, message)
        else:
            self._acks.repeat()
        return 0

    async def _greet(self, hello: protocol.Hello) -> None:
        services = self._services
        # A rehearsal's people together get one person's share of the model.
        is_rehearsal = self._supervisor and self._supervisor.is_rehearsal
        asker.set(Asker("rehearsal" if is_rehearsal else self._person, self._document_id))
        holder = Holder(self._stop, self._take_up)
        document = await services.open_documents.hold(self._person, self._document_id, holder)
        session = Session(document, hello)
        guide = Guide(services.cabinet, self._person, document)
        self._guide = guide
        send = partial(self._confide, document) if self._supervisor else self._outlet.post
        self._assistant = Assistant(
            services, self._person, session, self._sign, guide, send, self._supervisor
        )
        helpers = (guide, self._assistant, DraftWords(services, self._person, document, guide))
        self._tools = WritingTools(services, self._person, session, self._sign, helpers, send)
        proofreader = Proofreader(services, self._person, document)
        sources = (guide, self._assistant, proofreader, self._tools)
        log = partial(self._writer.append, "answers")
        self._lookups = Lookups(session, self._sign, sources, send, log)
        self._session, self._acks.seq = session, session.last_seq
        send(session.state())

    def _confide(self, document: Document, message: Outgoing) -> None:
        self._outlet.post(discreet(message, document.assist, self._sign))

    def _take_up(self, row: Event, afresh: bool) -> None:
        if session := self._session:
            self._guide.follow(row)
            self._tools.close()
            self._assistant.take_up(afresh)
            imposed = Imposed(session.document.assist)
            if self._supervisor:
                self._confide(session.document, imposed)
            else:
                self._outlet.post(imposed)

    async def _take(self, session: Session, event: protocol.ClientEvent) -> int:
        while self._acks.must_wait():
            await asyncio.sleep(WAIT_SECONDS)
        if self._supervisor:
            if isinstance(event, protocol.AssistChange):
                raise RefusedError("imposed", "This document's assist is set for it.", event.seq)
            if not await self._supervisor.admits(event):
                return self._set_aside(session, event)
        if isinstance(event, protocol.AssistChange):
            try:
                check_models(self._services, self._person, event.assist, session.document.assist)
            except ForbiddenError as error:
                raise RefusedError("forbidden", str(error), event.seq) from None
        if isinstance(event, protocol.KeyDown):  # Two events in three, and no tool heeds them.
            self._assistant.follow(event, self._enter(session, event))
            return 0
        await recall(session, event, self._writer, self._sign)
        row = self._enter(session, event)
        if not self._tools.explains(event):
            self._assistant.follow(event, row)
        self._tools.follow(event)
        self._look_up(event)
        return len(row.removed or row.text or "")

    def _enter(self, session: Session, event: protocol.ClientEvent) -> Event:
        row = session.apply(event, now())
        self._acks.expect(self._services.open_documents.record(row))
        self._guide.follow(row)
        return row

    def _set_aside(self, session: Session, event: protocol.ClientEvent) -> int:
        self._assistant.fall_silent()
        self._acks.expect(self._services.open_documents.record(session.set_aside(event, now())))
        if isinstance(event, protocol.Ranged):
            silence = protocol.Suggestion(event.seq, None, event.segment, event.end, "", True)
            self._outlet.post(silence)
        return 0

    def _look_up(self, event: protocol.ClientEvent) -> None:
        if isinstance(event, protocol.Lookup):
            self._lookups.ask(event)
        elif isinstance(event, protocol.Confirm) and event.confirmed:
            checks = protocol.Lookup(
                seq=event.seq, t=event.t, segment=event.segment, topic="checks"
            )
            self._lookups.ask(checks, unless_empty=True)
