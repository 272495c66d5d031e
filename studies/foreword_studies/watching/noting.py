"""Taking, changing and listing notes."""

import secrets
from datetime import timedelta
from typing import Annotated

from msgspec import Meta, Struct, structs

from foreword import limits
from foreword.clock import now
from foreword.errors import NotFoundError
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.store import notes, records
from foreword_studies.store.notes import Note
from foreword_studies.store.tables import Participant

LONGEST_DRAFT_MS = 30 * 24 * 3600 * 1000


class Wording(Struct, forbid_unknown_fields=True):
    text: Annotated[str, Meta(max_length=limits.REMARK_CHARACTERS)]

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise ValueError("A note cannot be blank")


class Noting(Wording, forbid_unknown_fields=True):
    participant_id: str | None = None
    age_ms: Annotated[float, Meta(ge=0, le=LONGEST_DRAFT_MS)] = 0
    """How long ago it was begun. A time of day would depend on the browser's clock."""


async def add(fieldwork: Fieldwork, author: str, about: Participant | None, new: Noting) -> Note:
    if about:
        fieldwork.use_clock_of(about)
    begun, person_id = now() - timedelta(milliseconds=new.age_ms), about.id if about else None
    during = (
        run.document_id
        for run in fieldwork.runs.get(person_id or "", {}).values()
        if run.began_at and run.began_at <= begun <= (run.ended_at or begun)
    )
    note = Note(secrets.token_hex(8), person_id, next(during, None), author, begun, None, new.text)
    await fieldwork.save(note)
    return note


async def reword(fieldwork: Fieldwork, note_id: str, text: str) -> Note:
    async with fieldwork.lock:  # Or a note that is being deleted could come back.
        found = await fieldwork.services.writer.run(records.load, Note, id=note_id)
        if not found:
            raise NotFoundError("That note has been deleted.")
        if person := fieldwork.people.get(found[0].participant_id or ""):
            fieldwork.use_clock_of(person)
        note = structs.replace(found[0], text=text, edited_at=now())
        await fieldwork.services.writer.run(notes.reword, note)
    return note


async def remove(fieldwork: Fieldwork, note_id: str) -> None:
    async with fieldwork.lock:
        await fieldwork.services.writer.run(notes.erase, note_id)
    fieldwork.services.erase_soon()


async def newest_first(fieldwork: Fieldwork) -> list[Note]:
    found = await fieldwork.services.writer.run(records.load, Note)
    return sorted(found, key=lambda note: note.noted_at, reverse=True)
