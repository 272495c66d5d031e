"""The documents that a socket holds. For these, memory is ahead of the stored state."""

import asyncio
import random
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import NamedTuple

from foreword.editing.protocol import GONE, TAKEN_OVER
from foreword.store import documents
from foreword.store.writer import Writer
from foreword.text.document import Document
from foreword.text.log import Event

SAVE_EVERY_EVENTS = 2000
"""Bounds what has to be replayed after a crash."""


class Holder(NamedTuple):
    evict: Callable[[int], None]
    """Takes the code to close with."""
    take_up: Callable[[Event, bool], None]
    """Takes an event of the server's own, and whether all that adapts starts afresh."""


@dataclass
class _Held:
    document: Document
    holder: Holder
    save_after: int
    last_event: int = 0
    unsaved_events: int = 0


class OpenDocuments:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._held: dict[str, _Held] = {}
        self._changing_hands = asyncio.Lock()

    async def hold(self, person: str, document_id: str, holder: Holder) -> Document:
        """Take a document from whoever has it. All that it contains is committed."""
        async with self._changing_hands:
            await self._writer.run(documents.check_owner, person, document_id)
            self.evict(document_id, TAKEN_OVER)
            document = await self._writer.run(documents.load, person, document_id)
            # People who begin together would otherwise all be saved in one long commit.
            save_after = random.randint(SAVE_EVERY_EVENTS // 4, SAVE_EVERY_EVENTS)
            self._held[document_id] = _Held(document, holder, save_after)
            return document

    def release(self, document: Document) -> None:
        held = self._held.get(document.id)
        if held and held.document is document:
            self._save(self._held.pop(document.id))

    def projects(self) -> set[str]:
        return {held.document.project_id for held in self._held.values()}

    def record(self, event: Event) -> int:
        """Log an event that has been applied, and return its id."""
        held = self._held[event.document_id]
        held.last_event = self._writer.append("events", event)
        held.unsaved_events += 1
        if held.unsaved_events >= held.save_after:
            # Many cost a commit hardly more than one, so those that are nearly due come along.
            for each in self._held.values():
                if each.unsaved_events >= each.save_after - SAVE_EVERY_EVENTS // 20:
                    each.save_after = SAVE_EVERY_EVENTS
                    self._save(each)
        return held.last_event

    async def intervene(self, person: str, event: Event, afresh: bool) -> None:
        """Apply and log an event of the server's own."""
        async with self._changing_hands:
            if held := self._held.get(event.document_id):
                held.document.apply(event)
                self.record(event)
                held.holder.take_up(event, afresh)
            else:
                document = await self._writer.run(documents.load, person, event.document_id)
                document.apply(event)
                last_event = self._writer.append("events", event)
                self._writer.defer(documents.checkpoint(document, last_event))

    def peek(self, document_id: str) -> Document | None:
        """The document as its socket has it now, if it has one."""
        held = self._held.get(document_id)
        return held.document if held else None

    async def read(self, person: str, document_id: str) -> Document:
        self.save(document_id)
        return await self._writer.run(documents.load, person, document_id)

    def save(self, document_id: str) -> None:
        if held := self._held.get(document_id):
            self._save(held)

    def save_all(self) -> None:
        for held in self._held.values():
            self._save(held)

    async def delete(self, person: str, document_id: str) -> None:
        await self._writer.run(documents.check_owner, person, document_id)
        async with self.withheld([document_id]):
            await self._writer.run(documents.delete, document_id)

    @asynccontextmanager
    async def withheld(self, document_ids: Iterable[str]) -> AsyncIterator[None]:
        """Delete them within this, where no socket has them and none can take them."""
        async with self._changing_hands:
            for document_id in document_ids:
                self.evict(document_id, GONE)
            yield

    def evict_all(self) -> None:
        """The database is about to be deleted."""
        for document_id in list(self._held):
            self.evict(document_id, GONE)

    def evict(self, document_id: str, code: int) -> None:
        if held := self._held.get(document_id):
            held.holder.evict(code)
            self.release(held.document)

    def _save(self, held: _Held) -> None:
        if held.unsaved_events:
            self._writer.defer(documents.checkpoint(held.document, held.last_event))
            held.unsaved_events = 0
