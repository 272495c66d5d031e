"""Creating and deleting documents, for the pages and the API alike."""

import asyncio
import secrets
from collections.abc import Collection, Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from foreword import limits
from foreword.accounts.model_rights import check_models
from foreword.clock import now
from foreword.errors import SEGMENT_TOO_LONG, BadInputError
from foreword.formats.counting import check_count
from foreword.languages import Language
from foreword.services import Services
from foreword.state_tables import solved_tables
from foreword.store import collections, documents, preferences, projects
from foreword.text.document import Document
from foreword.text.log import Event, to_json
from foreword.text.origins import Piece
from foreword.text.segment import Segment
from foreword_models.assist import Assist

Name = Annotated[str, Meta(pattern=r"\S", max_length=limits.NAME_CHARACTERS)]
TITLE_WORDS = 6


class NewDocument(Struct, forbid_unknown_fields=True):
    kind: Literal["writing", "translation"]
    title: Name | None = None
    project: Name | None = None
    assist: Assist | None = None
    source_lang: Language | None = None
    target_lang: Language | None = None
    source: list[str] | None = None
    text: str = ""
    """A draft to start from."""


async def create(
    services: Services, person: str, new: NewDocument, segments: list[Segment] | None = None
) -> str:
    """`segments` stands in for `new.source` where a pasted text has been split already."""
    if segments is None:
        segments = [Segment(id, source, "\n") for id, source in enumerate(new.source or ())]
    _check(new, segments)
    check_models(services, person, new.assist)
    document = Document(
        secrets.token_hex(8),
        new.kind,
        (new.title or _title_from(segments[0].source if segments else new.text)).strip(),
        new.source_lang,
        new.target_lang,
        new.assist or await services.writer.run(preferences.get, person, new.kind),
        {segment.id: segment for segment in segments or [Segment(0)]},
    )
    if new.text:
        document.segments[0].replace(0, 0, Piece.of(new.text.replace("\r\n", "\n"), "imported"))
    check_sizes(document.segments.values())
    await add(services, person, new.project, document)
    return document.id


async def add(
    services: Services, person: str, project: str | None, document: Document, file: bytes = b""
) -> None:
    """Store a new document, and log the text that it starts with."""
    writer = services.writer
    await asyncio.to_thread(solved_tables, document.assist.tables, services.settings.data)
    if name := document.assist.model:
        services.lineup.note_use(name)
        services.models.prepare(name)
        card = (await services.models.model(name)).engine.card
        card.prompt_for(document.source_lang, document.target_lang)
    document.project_id = (await writer.run(projects.find_or_create, person, project)).id
    await writer.run(documents.create, person, document, file)
    last_event = 0
    for event in _first_events(document):
        document.revision += event.type == "import"
        last_event = writer.append("events", event)
    writer.defer(documents.checkpoint(document, last_event))
    await writer.commit_now()
    if document.assist.brief or any(segment.text for segment in document.segments.values()):
        services.cabinet.forget(document.project_id, "confirmed")


async def rename(services: Services, person: str, document_id: str, title: str) -> None:
    document = await services.writer.run(documents.heading, person, document_id)
    await services.writer.run(documents.rename, person, document_id, title)
    services.cabinet.forget(document.project_id, "confirmed")  # Its matches carry its title.


async def delete(services: Services, person: str, document_id: str) -> None:
    document = await services.writer.run(documents.heading, person, document_id)
    held = await services.writer.run(collections.all_of, person, document.project_id)
    await services.open_documents.delete(person, document_id)
    for part in ("confirmed", *(each.id for each in held if each.document_id == document_id)):
        services.cabinet.forget(document.project_id, part)
    services.erase_soon()


async def delete_project(services: Services, person: str, project_id: str) -> None:
    held = await services.writer.run(collections.all_of, person, project_id)
    await services.writer.run(projects.delete, person, project_id)
    services.cabinet.forget_project(project_id)
    await services.forget_collections([each.id for each in held])


def _check(new: NewDocument, segments: list[Segment]) -> None:
    if new.kind == "writing":
        if segments or new.source_lang or new.target_lang:
            raise BadInputError("A writing document has no source, source_lang or target_lang.")
    elif not (new.source_lang and new.target_lang):
        raise BadInputError(
            "A translation needs a source_lang and a target_lang, such as en and fr."
        )
    elif new.text:
        raise BadInputError("A translation starts from a source, and not from a text.")
    elif not segments:
        raise BadInputError("The source is empty. Give the text that is to be translated.")


def check_sizes(segments: Collection[Segment]) -> None:
    check_count(len(segments))
    if max(max(len(s.source), len(s.text)) for s in segments) > limits.SEGMENT_CHARACTERS:
        raise BadInputError(SEGMENT_TOO_LONG)


def _first_events(document: Document) -> Iterator[Event]:
    created, confirmation = now(), to_json({"confirmed": True})
    for s in document.segments.values():
        if s.text:
            text = (0, 0, s.text, s.origins, "", "")
            yield Event(document.id, None, None, "import", None, created, s.id, *text)
        if s.confirmed:
            yield Event(
                document.id, None, None, "confirm", None, created, s.id, detail=confirmation
            )


def _title_from(text: str) -> str:
    return " ".join(text[:60].split()[:TITLE_WORDS]) or "Untitled"
