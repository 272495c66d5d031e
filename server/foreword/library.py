"""Creating and deleting documents, for the pages and the API alike."""

import secrets
from typing import Annotated, Literal

from msgspec import Meta, Struct

from foreword import limits
from foreword.clock import now
from foreword.errors import BadInputError
from foreword.services import Services
from foreword.store import documents, projects
from foreword.text.document import Document
from foreword.text.log import Event
from foreword.text.origins import Piece
from foreword.text.segment import Segment
from foreword_models.assist import Assist

Name = Annotated[str, Meta(pattern=r"\S", max_length=limits.NAME_CHARACTERS)]
Language = Annotated[str, Meta(pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}\Z")]
TITLE_WORDS = 6


class NewDocument(Struct, forbid_unknown_fields=True):
    kind: Literal["writing", "translation"]
    title: Name | None = None
    project: Name | None = None
    assist: Assist = Assist()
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
    document = Document(
        secrets.token_hex(8),
        new.kind,
        (new.title or _title_from(segments[0].source if segments else new.text)).strip(),
        new.source_lang,
        new.target_lang,
        new.assist,
        {segment.id: segment for segment in segments or [Segment(0)]},
    )
    if name := new.assist.model:
        services.models.prepare(name)
        card = (await services.models.model(name)).engine.card
        card.prompt_for(new.source_lang, new.target_lang)
    draft = Piece.of(new.text.replace("\r\n", "\n"), "imported")
    await services.writer.run(documents.create, person, new.project, document)
    if draft.text:
        event = Event(document.id, None, None, "import", None, now(), 0, 0, 0, *draft, "", "")
        document.apply(event)
        services.writer.defer(
            documents.checkpoint(document, services.writer.append("events", event))
        )
        await services.writer.commit_now()
    return document.id


async def delete(services: Services, person: str, document_id: str) -> None:
    await services.open_documents.delete(person, document_id)
    services.erase_soon()


async def delete_project(services: Services, person: str, project_id: str) -> None:
    await services.writer.run(projects.delete, person, project_id)
    services.erase_soon()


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
    if len(segments) > limits.SOURCE_SEGMENTS:
        raise BadInputError(f"A source may have {limits.SOURCE_SEGMENTS:,} segments. Split it.")
    if max(map(len, [new.text, *(s.source for s in segments)])) > limits.SEGMENT_CHARACTERS:
        raise BadInputError(f"A segment may have {limits.SEGMENT_CHARACTERS:,} characters.")


def _title_from(text: str) -> str:
    return " ".join(text[:60].split()[:TITLE_WORDS]) or "Untitled"
