"""Memories and glossaries into the store, and out of it as files."""

import asyncio
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.content import Variant
from foreword.services import Services
from foreword.store import collections, projects
from foreword.store.collections import Collection, Kind
from foreword.text.document import Document
from foreword_models.tags import without_tags

TEXTS_A_WRITE = 20_000
ADDED_TERMS = "Terms added while translating"


async def store(
    services: Services,
    person: str,
    place: tuple[str | None, str | None],
    kind: Kind,
    name: str,
    variants: Iterable[Variant],
) -> Collection:
    """`place` is a project's id or name, and any job that it is for alone."""
    writer, (project, job) = services.writer, place
    rest, languages, entries = _numbered(variants), dict[str, None](), 0
    batch = await asyncio.to_thread(list, islice(rest, TEXTS_A_WRITE))
    if len(batch) < TEXTS_A_WRITE and len({variant.lang for variant in batch}) < 2:
        raise BadInputError("It has no texts in two languages.")
    project_id = (await writer.run(projects.find_or_create, person, project)).id
    collection_id = await writer.run(collections.begin, person, project_id, kind, name, job)
    try:
        while batch:
            languages |= dict.fromkeys(variant.lang for variant in batch)
            entries = batch[-1].entry + 1
            await writer.run(collections.append, collection_id, batch)
            batch = await asyncio.to_thread(list, islice(rest, TEXTS_A_WRITE))
        await writer.run(collections.finish, collection_id, list(languages), entries)
    except BaseException:
        writer.defer(lambda db: collections.delete(db, "id", collection_id))
        services.erase_soon()
        raise
    services.cabinet.forget(project_id, kind)
    return await writer.run(collections.get, person, kind, collection_id)


async def delete(services: Services, person: str, kind: Kind, collection_id: str) -> None:
    collection = await services.writer.run(collections.get, person, kind, collection_id)
    await services.writer.run(collections.delete, "id", collection_id)
    await services.forget_collections([collection.id])


async def delete_entry(services: Services, person: str, collection_id: str, entry: int) -> None:
    collection = await services.writer.run(collections.get, person, None, collection_id)
    if 0 <= entry < collection.next_entry:
        await services.writer.run(collections.delete_entry, collection_id, entry)
        await services.forget_collections([collection.id])


async def add_term(
    services: Services, person: str, job: Document, source: str, target: str, note: str
) -> None:
    """Terms that are added while translating share one glossary in their project."""
    source, target, note = (without_tags(text).strip() for text in (source, target, note))
    if not (source and target):
        raise BadInputError("A term needs words in both languages.")
    pair = ((job.source_lang or "", source, ""), (job.target_lang or "", target, note))
    entry = [Variant(0, lang, text, note=remark) for lang, text, remark in pair]
    await services.writer.run(collections.add_entry, person, job.project_id, ADDED_TERMS, entry)
    services.cabinet.forget(job.project_id, "glossary")


def _numbered(variants: Iterable[Variant]) -> Iterator[Variant]:
    for count, (_, entry) in enumerate(groupby(variants, lambda variant: variant.entry)):
        if count == limits.COLLECTION_ENTRIES:
            raise BadInputError(f"A file may have {count:,} entries. Split it.")
        for variant in entry:
            yield variant if variant.entry == count else variant._replace(entry=count)
