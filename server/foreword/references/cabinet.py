"""The memories and glossaries that are in use, each loaded once and kept current."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Literal, NamedTuple, TypeVar

from foreword.editing.open_documents import OpenDocuments
from foreword.references import sources
from foreword.references.desk import Desk
from foreword.references.sources import NamedMemory
from foreword.store import collections
from foreword.store.collections import Collection
from foreword.store.writer import Writer
from foreword.text.document import Document
from foreword_models.catalog.card import base_language
from foreword_models.matching.terms import Glossary

MAX_LOADED = 32

T = TypeVar("T")
Part = Literal["confirmed", "package", "memory", "glossary"]


class _Key(NamedTuple):
    """The project is always part of it, so nothing can be served to another."""

    project_id: str
    part: Part
    scope: tuple[str, ...]


class Cabinet:
    def __init__(self, writer: Writer, documents: OpenDocuments) -> None:
        self._writer, self._documents = writer, documents
        self._loaded: dict[_Key, asyncio.Future[Any]] = {}
        self.version = 0
        """Grows whenever a look-up might give another answer."""

    async def desk(self, person: str, job: Document) -> Desk:
        memories, glossary = self._memories(person, job), self._glossary(person, job)
        loaded = [await asyncio.shield(memory) for memory in memories]
        return Desk(job, loaded, await asyncio.shield(glossary))

    async def glossary(self, person: str, job: Document) -> Glossary:
        return await asyncio.shield(self._glossary(person, job))

    def follow(self, job: Document, segment_ids: Iterable[int]) -> None:
        """These segments have been confirmed, or no longer are."""
        loading = self._loaded.get(_key(job, "confirmed"))
        if loading is None:
            return
        found = {id: job.segments.get(id) for id in segment_ids}
        now = {id: (s.source, s.text) for id, s in found.items() if s and s.confirmed}

        def update(loaded: "asyncio.Future[NamedMemory]") -> None:
            if loaded.cancelled() or loaded.exception():
                return
            memory = loaded.result()
            memory.names[job.id] = job.title
            for id in found:
                key = (job.id, job.target_lang or "", id)
                if id in now and now[id][1].strip():
                    memory.entries.put(key, *now[id])
                else:
                    memory.entries.discard(key)
            self.version += 1

        if loading.done():
            update(loading)
        else:
            loading.add_done_callback(update)

    def forget(self, project_id: str, *parts: Part) -> None:
        """They have changed in the store."""
        for key in [key for key in self._loaded if key[0] == project_id and key.part in parts]:
            del self._loaded[key]
        self.version += 1

    def close(self) -> None:
        for loading in self._loaded.values():
            loading.cancel()

    def _memories(self, person: str, job: Document) -> "list[asyncio.Future[NamedMemory]]":
        async def confirmed() -> NamedMemory:
            self._documents.save_all()
            return await sources.confirmed_memory(self._writer, person, job)

        async def imported(document_id: str | None) -> NamedMemory:
            held = await self._held(person, job, "memory", document_id)
            return await sources.imported_memory(self._writer, held, job)

        return [
            *([self._once(_key(job, "confirmed"), confirmed)] if job.assist.learn else []),
            self._once(_key(job, "package"), lambda: imported(job.id)),
            self._once(_key(job, "memory"), lambda: imported(None)),
        ]

    def _glossary(self, person: str, job: Document) -> "asyncio.Future[Glossary]":
        async def load() -> Glossary:
            held = await self._held(person, job, "glossary", None)
            return await sources.glossary(self._writer, held, job)

        return self._once(_key(job, "glossary"), load)

    async def _held(
        self, person: str, job: Document, kind: str, document_id: str | None
    ) -> list[Collection]:
        everything = await self._writer.run(collections.all_of, person, job.project_id)
        return [each for each in everything if (each.kind, each.document_id) == (kind, document_id)]

    def _once(self, key: _Key, load: Callable[[], Awaitable[T]]) -> "asyncio.Future[T]":
        """What failed is tried again, and the least recently used goes."""
        loading = self._loaded.pop(key, None)
        if loading is None or (loading.done() and loading.exception()):
            loading = asyncio.ensure_future(load())
        self._loaded[key] = loading
        for unused in list(self._loaded)[:-MAX_LOADED]:
            del self._loaded[unused]
        return loading


def _key(job: Document, part: Part) -> _Key:
    pair = (job.source_lang or "", job.target_lang or "")
    scopes = {"package": (job.id,), "glossary": pair}
    return _Key(job.project_id, part, scopes.get(part, tuple(map(base_language, pair))))
