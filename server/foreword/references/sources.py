"""What a job draws on, read from the store and indexed."""

import asyncio
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from foreword.formats.content import Variant
from foreword.languages import same_language, same_region
from foreword.store import collections, documents, segments
from foreword.store.collections import Collection
from foreword.store.writer import Writer
from foreword.text.document import Document
from foreword_models.catalog.card import base_language
from foreword_models.engines.memory import release_freed_memory
from foreword_models.matching.memory import TranslationMemory
from foreword_models.matching.terms import Glossary, GlossaryEntry

ENTRIES_A_READ = 20_000
"""Reading shares the writer's thread, so it goes in steps that let commits through."""

EntryKey = tuple[str, str, int]
"""The memory or document that holds it, its target language, and its number there."""


@dataclass(frozen=True)
class NamedMemory:
    entries: TranslationMemory[EntryKey]
    names: dict[str, str]


async def imported_memory(writer: Writer, held: list[Collection], job: Document) -> NamedMemory:
    source, target = base_language(job.source_lang or ""), base_language(job.target_lang or "")
    entries: list[tuple[EntryKey, str, str]] = []
    languages: dict[str, str] = {}
    for memory in held:
        for first in range(0, memory.entries, ENTRIES_A_READ):
            rows = await writer.run(
                collections.pairs, memory.id, first, ENTRIES_A_READ, source, target
            )
            entries += [
                ((memory.id, languages.setdefault(lang, lang), len(entries) + place), old, new)
                for place, (lang, old, new) in enumerate(rows)
            ]
    names = {memory.id: memory.name for memory in held}
    return NamedMemory(await asyncio.to_thread(_indexed, entries), names)


async def confirmed_memory(writer: Writer, person: str, job: Document) -> NamedMemory:
    rows = await writer.run(segments.confirmed, job.project_id)
    entries = (
        ((row.document_id, row.target_lang, row.id), row.source, row.text)
        for row in rows
        if same_language(row.source_lang, job.source_lang)
        and same_language(row.target_lang, job.target_lang)
    )
    listings = await writer.run(documents.listings, person, job.project_id)
    names = {listing.id: listing.title for listing in listings}
    return NamedMemory(await asyncio.to_thread(_indexed, entries), names)


async def glossary(writer: Writer, held: list[Collection], job: Document) -> Glossary:
    """The newest glossary comes first, so that its terms are the preferred ones."""
    source, target = job.source_lang or "", job.target_lang or ""
    glossaries = [await variants_of(writer, each) for each in reversed(held)]
    entries = (entry for variants in glossaries for entry in _terms(variants, source, target))
    return await asyncio.to_thread(Glossary, entries, source, target)


async def variants_of(writer: Writer, collection: Collection) -> list[Variant]:
    variants: list[Variant] = []
    for first in range(0, collection.entries, ENTRIES_A_READ):
        variants += await writer.run(collections.variants, collection.id, first, ENTRIES_A_READ)
    return variants


def _indexed(entries: Iterable[tuple[EntryKey, str, str]]) -> TranslationMemory[EntryKey]:
    memory = TranslationMemory(entries)
    release_freed_memory()
    return memory


def _terms(variants: Iterable[Variant], source: str, target: str) -> Iterator[GlossaryEntry]:
    for _, grouped in groupby(variants, lambda variant: variant.entry):
        entry = list(grouped)
        targets = _in_language(entry, target)
        allowed = tuple(term.text for term in targets if not term.forbidden)
        forbidden = tuple(term.text for term in targets if term.forbidden)
        for term in _in_language(entry, source) if targets else ():
            notes = dict.fromkeys(each.note for each in (term, *targets) if each.note)
            yield GlossaryEntry(term.text, allowed, forbidden, "\n".join(notes))


def _in_language(entry: list[Variant], language: str) -> list[Variant]:
    """Another region's terms serve only where the entry has none for this one."""
    fitting = [variant for variant in entry if same_language(variant.lang, language)]
    return [variant for variant in fitting if same_region(variant.lang, language)] or fitting
