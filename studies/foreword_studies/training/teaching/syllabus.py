"""A job's list of segments to translate first, as the page and the API give it."""

import asyncio

from msgspec import Struct

from foreword.errors import BadInputError
from foreword.services import Services
from foreword.store import learning
from foreword.text.document import Document
from foreword_models.learning.corpus import MAX_CHARACTERS
from foreword_models.tags import without_tags
from foreword_studies.training.teaching import asking
from foreword_studies.training.teaching.children import model_folder, worked_out
from foreword_studies.training.teaching.ordering import word_count

LISTED, MOST_LISTED = 30, 500
REMEMBERED = 50_000
_doubts: dict[int, float] = {}
"""By a hash of model and source, so that coming back to the list is quick. Emptied when full."""


class Shared(Struct):
    word: str
    segments: int


class Entry(Struct):
    id: int
    number: int
    source: str
    words: int
    doubt: float | None
    teaches: list[Shared]


class Syllabus(Struct):
    open_segments: int
    uses_model: bool
    segments: list[Entry]


def check(job: Document, count: int) -> None:
    if job.kind != "translation":
        raise BadInputError("Only a translation has segments to put in order.")
    if not 1 <= count <= MOST_LISTED:
        raise BadInputError(f"`count` must be from 1 to {MOST_LISTED}.")


async def syllabus(services: Services, person: str, document_id: str, count: int) -> Syllabus:
    job = await services.open_documents.read(person, document_id)
    check(job, count)
    services.open_documents.save_all()
    texts = await services.writer.run(learning.texts, job.project_id, MAX_CHARACTERS)
    languages, folder = job.languages, await model_folder(services, person, job)
    rows = list(enumerate(job.segments.values(), 1))
    open_rows = [(number, it) for number, it in rows if not (it.confirmed or it.locked)]

    def pose() -> tuple[asking.Question, list[int]]:
        sources = [without_tags(it.source) for _, it in open_rows]
        confirmed = {it.source for _, it in rows if it.confirmed} | {
            it.source
            for it in texts
            if it.confirmed and (it.source_lang, it.target_lang) == languages
        }
        keys = [hash((folder, languages, source)) for source in sources]
        doubts = {n: doubt for n, key in enumerate(keys) if (doubt := _doubts.get(key)) is not None}
        known = list(map(without_tags, confirmed))
        return asking.Question(sources, doubts, known, languages, folder, count), keys

    question, keys = await asyncio.to_thread(pose)
    answer = await worked_out(asking.__name__, question, asking.Answer, "the order")
    if len(_doubts) > REMEMBERED:
        _doubts.clear()
    _doubts.update((keys[place], doubt) for place, doubt in answer.doubts.items())
    entries = []
    for place, doubt, teaches in answer.choices:
        (number, segment), source = open_rows[place], question.sources[place]
        shared = [Shared(*each) for each in teaches]
        entries.append(Entry(segment.id, number, source, word_count(source), doubt, shared))
    return Syllabus(len(open_rows), bool(folder), entries)
