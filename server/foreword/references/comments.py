"""What a comment in the editor means, with "here" worked out from the segment."""

from functools import partial

from msgspec import Struct

from foreword.library import Name
from foreword.services import Services
from foreword.store import documents
from foreword.text.document import Document
from foreword_models.learning.comments import Reading, read_comment
from foreword_models.learning.rules import has_words
from foreword_models.prediction.alignment import align
from foreword_models.prediction.errands import run_errand
from foreword_models.tags import without_tags


class Comment(Struct, forbid_unknown_fields=True):
    document: Name
    comment: str
    words: str
    """What was suggested."""
    picked: bool = False
    """The person has cut `words` down to those that they mean."""
    source: str = ""
    before: str = ""
    """The target, up to `words`."""


async def understood(services: Services, person: str, said: Comment) -> Reading | None:
    job = await services.writer.run(documents.heading, person, said.document)
    job, source = services.open_documents.peek(job.id) or job, without_tags(said.source)
    reading = read_comment(said.comment, said.words, source, said.picked)
    if not (reading and reading.is_local and source and has_words(said.words, reading.rule[0])):
        return reading
    before = without_tags(said.before)
    start = len(before) + max(0, said.words.lower().find(reading.rule.unwanted.lower()))
    span = start, start + len(reading.rule.unwanted)
    tie = await _rendered(services, person, job, source, before + said.words, span)
    return reading._replace(rule=reading.rule._replace(source=tie))


async def _rendered(
    services: Services, person: str, job: Document, source: str, target: str, span: tuple[int, int]
) -> str:
    """The source words that this stretch of the target renders, if a loaded model can tell."""
    await services.lineup.settled()
    pinned = services.serving(person, job).model
    choice = services.models.choose(*job.languages, pinned, start=False)
    if not (choice.name and choice.status and choice.status.stage == "ready"):
        return ""
    model = await services.models.model(choice.name)
    if max(len(source), len(target)) > model.profile.context_characters:
        return ""
    prompt = model.engine.card.prompt_for(*job.languages)
    call = partial(align, model.engine, prompt, source, target)
    found = (await run_errand(model, call, live=False)).source_of(*span)
    return source[slice(*found)] if found else ""
