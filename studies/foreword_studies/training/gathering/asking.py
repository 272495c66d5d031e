"""The server's side of gathering: it reads, and a child process does the thinking."""

import asyncio
from collections.abc import AsyncIterator

import msgspec

from foreword.errors import BadInputError
from foreword.references import sources
from foreword.services import Services
from foreword.store import collections, learning, rules
from foreword.store.collections import Collection
from foreword.store.writer import Writer
from foreword.text.document import Document
from foreword_models.assist import Assist
from foreword_models.matching.terms import term_key
from foreword_studies import workers
from foreword_studies.store import training_material
from foreword_studies.training.gathering.gathered import Gathered, Order
from foreword_studies.training.gathering.material import Paper, Project, Row, Term

WORKER = "foreword_studies.training.gathering.worker"
MOST_SEGMENTS = 300_000
ROWS_A_READ = 50_000


async def gather(services: Services, order: Order) -> Gathered:
    """`services` are those of the database that has the documents: a study has its own."""
    size = await services.writer.read(training_material.size, order.documents, order.collections)
    if size > MOST_SEGMENTS:
        raise BadInputError(
            f"There are {size:,} segments and entries, and training takes {MOST_SEGMENTS:,}. "
            "Detach a large memory, or train in a project with less in it."
        )
    for document_id in order.documents:
        services.open_documents.save(document_id)
    with workers.worker(WORKER) as child:

        def deliver(delivery: object) -> dict[str, str]:
            return workers.ask(child, msgspec.json.encode(delivery) + b"\n", "the examples")

        async for delivery in _deliveries(services, order):
            await asyncio.to_thread(deliver, delivery)
        answer = await asyncio.to_thread(deliver, {})
    if workers.PROBLEM in answer:
        raise BadInputError(msgspec.json.decode(answer[workers.PROBLEM]))
    return await asyncio.to_thread(msgspec.json.decode, answer["gathered"], type=Gathered)


async def _deliveries(services: Services, order: Order) -> AsyncIterator[object]:
    writer, ids, held = services.writer, order.documents, order.collections
    documents, last = await writer.read(training_material.documents, ids)
    job = Document("", "translation", "", order.source_lang, order.target_lang, Assist(), {})
    memories, terms = [], []
    for owner, each in await writer.read(training_material.held_by, held):
        if each.kind == "memory" and order.target_lang:
            memories.append(await _memory(writer, owner, each, job))
        elif order.target_lang:
            terms += await _terms(writer, each, job)
    projects = {}
    for id, owner in await writer.read(training_material.projects, ids, held):
        # In a study it is a change of condition that erases, and not the person.
        is_study = services.home is not services
        items, sentences = ([], []) if is_study else await writer.read(learning.erased_digests, id)
        stored = await writer.read(rules.all_of, owner, id)
        projects[id] = Project(items, sentences, [each.rule for each in stored])
    material = {"order": order, "documents": msgspec.Raw(documents), "memories": memories}
    ratings = await writer.read(training_material.ratings, ids, held)
    yield {"material": material | {"terms": terms, "projects": projects, "ratings": ratings}}
    start = await writer.read(training_material.first_event, ids)
    for first in range(start or last + 1, last + 1, ROWS_A_READ):
        steps = await writer.read(training_material.steps, ids, first, first + ROWS_A_READ - 1)
        yield {"steps": msgspec.Raw(steps)}


async def _memory(writer: Writer, owner: str, memory: Collection, job: Document) -> Paper:
    sides, rows = sources.nearest_sides(memory.languages, job), list[Row]()
    for first in range(0, memory.next_entry * all(sides), sources.ENTRIES_A_READ):
        pairs = await writer.read(
            collections.pairs, memory.id, first, sources.ENTRIES_A_READ, sides
        )
        rows += [Row(n, *pair[1:], "", True) for n, pair in enumerate(pairs, len(rows))]
    return Paper(memory.id, owner, memory.project_id, *job.languages, rows)


async def _terms(writer: Writer, glossary: Collection, job: Document) -> list[Term]:
    """Where a team has voted on a term, as it has decided."""
    sides, variants = (
        sources.nearest_sides(glossary.languages, job),
        await sources.variants_of(writer, glossary),
    )
    voted = await writer.read(collections.amendments, glossary.share_id or "", sides)

    def preferred() -> list[Term]:
        entries = [
            (each.source, each.targets) for each in sources.terms_of(variants, *job.languages)
        ]
        found = {term_key(entry[0]): entry for entry in reversed(entries)}
        found |= {term_key(term): (term, sources.translations(to)) for term, to, _ in voted}
        return [Term(glossary.id, term, to[0]) for term, to in found.values() if to]

    return await asyncio.to_thread(preferred)
