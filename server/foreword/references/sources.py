"""What a job draws on, read from the store and indexed."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

from foreword.formats.content import Variant
from foreword.languages import same_region, stands_for
from foreword.store import collections, documents, segments
from foreword.store.collections import Collection, Sides
from foreword.store.writer import Writer
from foreword.text.document import Document
from foreword_models.engines.memory import release_freed_memory
from foreword_models.matching.memory import TranslationMemory, composed
from foreword_models.matching.terms import Glossary, GlossaryEntry

ENTRIES_A_READ = 20_000
"""Reading shares the writer's thread, so it goes in steps that let commits through."""

EntryKey = tuple[str, str, int]
"""The memory or document that holds it, its target language, and its number there."""


@dataclass(frozen=True)
class NamedMemory:
    entries: TranslationMemory[EntryKey]
    names: dict[str, str]
    forms: dict[EntryKey, str] = field(default_factory=dict)
    """The plural form of each entry that has one."""


def sides(languages: Sequence[str], job: Document) -> Sides:
    source, target = job.languages
    return (
        tuple(tag for tag in languages if stands_for(tag, source, target)),
        tuple(tag for tag in languages if stands_for(tag, target, source)),
    )


async def imported_memory(writer: Writer, memory: Collection, wanted: Sides) -> NamedMemory:
    entries: list[tuple[EntryKey, str, str]] = []
    shared = {tag: tag for tag in memory.languages}  # One string for all rows, and not one each.
    for first in range(0, memory.next_entry, ENTRIES_A_READ):
        rows = await writer.run(collections.pairs, memory.id, first, ENTRIES_A_READ, wanted)
        entries += [
            ((memory.id, shared[lang], place), source, target)
            for place, (lang, source, target) in enumerate(rows, len(entries))
        ]
    return NamedMemory(await asyncio.to_thread(_indexed, entries), {memory.id: memory.name})


@lru_cache(256)
def serves(pair: tuple[str, str], wanted: tuple[str, str]) -> bool:
    return stands_for(pair[0], *wanted) and stands_for(pair[1], *reversed(wanted))


async def confirmed_memory(writer: Writer, person: str, job: Document) -> NamedMemory:
    rows = await writer.run(segments.confirmed, job.project_id)
    entries = (
        ((row.document_id, row.target_lang, row.id), row.source, row.text)
        for row in rows
        if serves((row.source_lang, row.target_lang), job.languages)
    )
    forms = {(row.document_id, row.target_lang, row.id): row.form for row in rows if row.form}
    listings = await writer.run(documents.listings, person, job.project_id)
    names = {listing.id: listing.title for listing in listings}
    return NamedMemory(await asyncio.to_thread(_indexed, entries), names, forms)


async def glossary(writer: Writer, held: list[Collection], job: Document) -> Glossary:
    """The newest glossary comes first, so that its terms are the preferred ones."""
    source, target = job.languages
    glossaries = [await variants_of(writer, each) for each in reversed(held)]
    entries = (
        entry
        for holder, variants in enumerate(glossaries)
        for entry in terms_of(variants, source, target, holder)
    )
    return await asyncio.to_thread(Glossary, entries, source, target)


async def as_voted(
    writer: Writer, imported: Glossary, held: list[Collection], job: Document
) -> Glossary:
    """The `glossary` of those held, with what the team has decided in the attached ones."""
    changes: list[GlossaryEntry] = []
    for holder, each in enumerate(reversed(held)):
        if each.share_id:
            wanted = nearest_sides(each.languages, job)
            rows = await writer.run(collections.amendments, each.share_id, wanted)
            changes += [
                GlossaryEntry(source, translations(target), (), note, holder)
                for source, target, note in rows
            ]
    return await asyncio.to_thread(imported.amended, changes)


def nearest_sides(languages: Sequence[str], job: Document) -> Sides:
    """Another region counts only where there is none that fits."""
    source, target = (
        tuple(tag for tag in tags if same_region(tag, wanted)) or tags
        for tags, wanted in zip(sides(languages, job), job.languages, strict=True)
    )
    return source, target


def translations(target: str) -> tuple[str, ...]:
    """A vote may name several that are right, with semicolons between them."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, target.split(";")))))


async def variants_of(writer: Writer, collection: Collection) -> list[Variant]:
    variants: list[Variant] = []
    for first in range(0, collection.next_entry, ENTRIES_A_READ):
        variants += await writer.run(collections.variants, collection.id, first, ENTRIES_A_READ)
    return variants


def _indexed(entries: Iterable[tuple[EntryKey, str, str]]) -> TranslationMemory[EntryKey]:
    memory = TranslationMemory(entries)
    release_freed_memory()
    return memory


def terms_of(
    variants: Iterable[Variant], source: str, target: str, holder: int = 0
) -> Iterator[GlossaryEntry]:
    for _, grouped in groupby(variants, lambda variant: variant.entry):
        entry = list(grouped)
        targets = _in_language(entry, target, source)
        allowed = tuple(composed(term.text) for term in targets if not term.forbidden)
        forbidden = tuple(composed(term.text) for term in targets if term.forbidden)
        for term in _in_language(entry, source, target) if targets else ():
            notes = dict.fromkeys(each.note for each in (term, *targets) if each.note)
            yield GlossaryEntry(term.text, allowed, forbidden, "\n".join(notes), holder)


def _in_language(entry: list[Variant], language: str, opposite: str) -> list[Variant]:
    """Another region's terms serve only where the entry has none for this one."""
    fitting = [variant for variant in entry if stands_for(variant.lang, language, opposite)]
    return [variant for variant in fitting if same_region(variant.lang, language)] or fitting
