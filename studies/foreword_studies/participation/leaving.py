"""Dropping out, withdrawing, and the end of the retention period."""

import asyncio
import shutil
from datetime import datetime, timedelta

from msgspec import structs

from foreword.clock import real_now
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.speech.transcribing import Transcriber
from foreword_studies.store import people
from foreword_studies.store.records import ERASED
from foreword_studies.store.tables import Participant, Status

BATCH = timedelta(minutes=30)
"""Those whose time ends within so long of one another share one rewriting of the database."""


async def note_absences(fieldwork: Fieldwork) -> None:
    """Their cells and their places go to newcomers. They can still come back."""
    async with fieldwork.lock:
        absent = [
            structs.replace(person, status="abandoned")
            for person in fieldwork.people.values()
            if person.status == "active"
            and fieldwork.idle_seconds(person.id)
            > 60 * fieldwork.study_of(person).recruitment.abandon_after_minutes
        ]
        if absent:
            await fieldwork.save(*absent)
        if not any(person.status == "active" for person in fieldwork.people.values()):
            fieldwork.models.clear()


async def note_departure(fieldwork: Fieldwork, participant_id: str) -> None:
    async with fieldwork.lock:
        if (person := fieldwork.people[participant_id]).status == "active":
            await fieldwork.save(structs.replace(person, status="abandoned"))


async def withdraw(fieldwork: Fieldwork, transcriber: Transcriber, participant_id: str) -> None:
    """By the time that this returns, no file holds anything of theirs."""
    await _erase(fieldwork, fieldwork.people[participant_id], "withdrawn")
    await _wipe(fieldwork, transcriber)


async def erase_simulated(fieldwork: Fieldwork, transcriber: Transcriber) -> None:
    for person in list(fieldwork.people.values()):
        if person.simulated and person.status not in ERASED:
            await _erase(fieldwork, person, "withdrawn")
    await _wipe(fieldwork, transcriber)


async def expire(fieldwork: Fieldwork, transcriber: Transcriber) -> None:
    """Also completes a withdrawal that a crash or a full disk cut short."""
    for person in list(fieldwork.people.values()):
        if (due := _kept_until(fieldwork, person)) and due <= real_now():
            await _erase(fieldwork, person, "expired")
    await _wipe(fieldwork, transcriber)


async def _erase(fieldwork: Fieldwork, person: Participant, status: Status) -> None:
    services = fieldwork.services
    remains = Participant(person.id, person.label, person.simulated, person.version, status)
    async with fieldwork.lock, fieldwork.rating_lock:
        fieldwork.plan_erasure(real_now() + timedelta(seconds=30))
        document_ids = await services.writer.run(people.document_ids, person.id)
        async with services.open_documents.withheld(document_ids):
            project_ids = await services.writer.run(people.erase, remains)
        services.trained.follow_soon()
        for project_id in project_ids:
            services.cabinet.forget_project(project_id)
        fieldwork.forget(remains)
        services.queries.forget()
        for panel in fieldwork.panels.values():  # Read again once, however many are erased.
            panel.is_stale |= panel.involves(person.id)


async def _wipe(fieldwork: Fieldwork, transcriber: Transcriber) -> None:
    erased = [person.id for person in fieldwork.people.values() if person.status in ERASED]
    for id in erased:
        if (folder := fieldwork.files_of(id)).exists():
            await transcriber.drop(fieldwork, id)
            await asyncio.to_thread(shutil.rmtree, folder)
    await fieldwork.services.erase_now()
    async with fieldwork.lock:
        if len(erased) == sum(person.status in ERASED for person in fieldwork.people.values()):
            dates = (
                due + min(BATCH, (due - person.joined_at) / 100)
                for person in fieldwork.people.values()
                if person.joined_at and (due := _kept_until(fieldwork, person))
            )
            fieldwork.change_card(next_erasure=min(dates, default=None))
    for panel in list(fieldwork.panels.values()):
        await panel.refresh()


def _kept_until(fieldwork: Fieldwork, person: Participant) -> datetime | None:
    if person.is_imported:
        return None
    days = fieldwork.study_of(person).retention_days
    return person.joined_at and person.joined_at + timedelta(days=days)
