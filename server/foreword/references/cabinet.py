"""The memories and glossaries that are in use, each loaded once and kept current."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from foreword.editing.open_documents import OpenDocuments
from foreword.references import sources
from foreword.references.desk import Desk
from foreword.references.notebook import Notebook, Reach
from foreword.references.pen import Note
from foreword.references.sources import NamedMemory
from foreword.store import collections, rules
from foreword.store.collections import Collection
from foreword.store.writer import Writer
from foreword.text.document import Document
from foreword_models.learning.tied_rules import Rulebook
from foreword_models.matching.terms import Glossary

MAX_IDLE_PROJECTS = 8
"""Of those with no document open, the least recently used loses what it has loaded."""

T = TypeVar("T")
Key = tuple[str, Any]
"""A part, such as `confirmed`, `learned` or a memory's id; and what it is loaded for."""
_BUILT_ON = {"confirmed": "learned", "glossary": "voted"}


class Cabinet:
    """Each project has its own drawer, which holds only what is its own or attached to it."""

    def __init__(self, writer: Writer, documents: OpenDocuments) -> None:
        self._writer, self._documents = writer, documents
        self._drawers: dict[str, dict[Key, asyncio.Future[Any]]] = {}
        self.version = 0
        """Grows whenever a look-up might give another answer."""

    async def desk(self, person: str, job: Document) -> Desk:
        async def confirmed() -> NamedMemory:
            self._documents.save_all()
            return await sources.confirmed_memory(self._writer, person, job)

        loading = (
            [self._once(job, ("confirmed", job.languages), confirmed)] if job.assist.learn else []
        )
        for memory in reversed(await self._held(person, job, "memory")):
            if all(sides := sources.sides(memory.languages, job)):
                load = partial(sources.imported_memory, self._writer, memory, sides)
                loading.append(self._once(job, (memory.id, sides), load))
        return Desk(job, [await each for each in loading], await self.glossary(person, job))

    async def glossary(self, person: str, job: Document) -> Glossary:
        """A vote changes only a quick copy, so a large glossary is not read again for it."""
        held = await self._held(person, job, "glossary")
        made_of = (
            job.languages,
            *(it.id for it in held),
            *((it.entries, it.next_entry) for it in held),
        )
        load = partial(sources.glossary, self._writer, held, job)
        imported = await self._once(job, ("glossary", made_of), load)
        if not (shares := [each.share_id for each in held if each.share_id]):
            return imported
        amend = partial(sources.as_voted, self._writer, imported, held, job)
        return await self._once(job, ("voted", (*made_of, *shares)), amend)

    async def rules(self, person: str, job: Document) -> Rulebook:
        async def load() -> Rulebook:
            stored = await self._writer.run(rules.all_of, person, job.project_id)
            return Rulebook(each.rule for each in stored)

        return await self._once(job, ("rules", person), load)

    async def notebook(self, job: Document, reach: Reach) -> Notebook:
        async def load() -> Notebook:
            self._documents.save_all()
            return await Notebook.load(self._writer, job.project_id, reach)

        return await self._once(job, ("learned", reach), load)

    def note(self, job: Document, notes: list[Note]) -> None:
        """Have each notebook that draws on the job learn these segments as they are now."""
        for (part, reach), loading in self._drawers.get(job.project_id, {}).items():
            if part == "learned" and reach.covers(job.id, job.languages):
                changes = [reach.change(job, note) for note in notes]
                _when_loaded(loading, partial(Notebook.put, changes=changes))

    def release(self, job: Document) -> None:
        """Drop the notebooks that serve this job alone."""
        drawer = self._drawers.get(job.project_id, {})
        for key in [key for key in drawer if key[0] == "learned" and job.id in key[1]]:
            del drawer[key]

    def follow(self, job: Document, segment_ids: Iterable[int]) -> None:
        """These segments have been confirmed, or no longer are."""
        found = {id: job.segments.get(id) for id in segment_ids}
        now = {id: replace(s) for id, s in found.items() if s and s.confirmed and s.is_translated}

        def update(memory: NamedMemory) -> None:
            memory.names[job.id] = job.title
            for id in found:
                key = (job.id, job.target_lang or "", id)
                if segment := now.get(id):
                    memory.forms[key] = segment.form
                    memory.entries.put(key, segment.source, segment.text)
                else:
                    memory.entries.discard(key)
            self.version += 1

        for (part, pair), loading in self._drawers.get(job.project_id, {}).items():
            if part == "confirmed" and sources.serves(job.languages, pair):
                _when_loaded(loading, update)

    def forget(self, project_id: str, part: str) -> None:
        """The project's list of memories and glossaries has changed in the store, and this part."""
        drawer = self._drawers.get(project_id, {})
        parts = ("held", part, _BUILT_ON.get(part))
        for key in [key for key in drawer if key[0] in parts]:
            del drawer[key]
        self.version += 1

    def forget_collection(self, collection_id: str) -> None:
        """In every project, since it may be attached to any."""
        self._forget_everywhere(
            lambda part, made_of: (
                part in ("held", collection_id)
                or (part in ("glossary", "voted") and collection_id in made_of)
            )
        )

    def forget_votes(self, share_id: str) -> None:
        self._forget_everywhere(lambda part, made_of: part == "voted" and share_id in made_of)

    def _forget_everywhere(self, is_outdated: Callable[[str, Any], bool]) -> None:
        for drawer in self._drawers.values():
            for key in [key for key in drawer if is_outdated(*key)]:
                del drawer[key]
        self.version += 1

    def forget_project(self, project_id: str) -> None:
        self._drawers.pop(project_id, None)
        self.version += 1

    def close(self) -> None:
        for drawer in self._drawers.values():
            for loading in drawer.values():
                loading.cancel()

    async def _held(self, person: str, job: Document, kind: str) -> list[Collection]:
        load = partial(self._writer.run, collections.serving, person, job.project_id)
        everything = await self._once(job, ("held", None), load)
        return [
            each for each in everything if each.kind == kind and each.document_id in (None, job.id)
        ]

    def _once(self, job: Document, key: Key, load: Callable[[], Awaitable[T]]) -> Awaitable[T]:
        """What failed is tried again. A caller who stops waiting does not stop the loading."""
        if job.project_id not in self._drawers:
            in_use = self._documents.projects()
            idle = [project for project in self._drawers if project not in in_use]
            for project in idle[:-MAX_IDLE_PROJECTS]:
                del self._drawers[project]
        drawer = self._drawers[job.project_id] = self._drawers.pop(job.project_id, {})
        loading = drawer.get(key)
        if loading is None or (loading.done() and loading.exception()):
            loading = drawer[key] = asyncio.ensure_future(load())
        return loading if loading.done() else asyncio.shield(loading)


def _when_loaded(loading: "asyncio.Future[T]", update: Callable[[T], None]) -> None:
    if not loading.done():
        loading.add_done_callback(lambda _: _when_loaded(loading, update))
    elif not (loading.cancelled() or loading.exception()):
        update(loading.result())
