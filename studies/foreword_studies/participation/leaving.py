"""Dropping out, withdrawing, and the end of the retention period."""

import asyncio
import logging
import shutil
from datetime import datetime, timedelta

from msgspec import structs

from foreword.clock import certain_now
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.speech.transcribing import Transcriber
from foreword_studies.store import people
from foreword_studies.store.records import ERASED
from foreword_studies.store.tables import Participant, Status

logger = logging.getLogger(__name__)
LONG_OVERDUE, SECOND_THOUGHTS = timedelta(days=1), timedelta(minutes=30)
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
    await asyncio.to_thread(fieldwork.services.ledger.note, "participant", participant_id)
    await erase_withdrawn(fieldwork, transcriber, [participant_id])


async def erase_withdrawn(fieldwork: Fieldwork, transcriber: Transcriber, ids: list[str]) -> None:
    for id in ids:
        await _erase(fieldwork, fieldwork.people[id], "withdrawn")
    await _wipe(fieldwork, transcriber)


async def erase_simulated(fieldwork: Fieldwork, transcriber: Transcriber) -> None:
    simulated = (each for each in fieldwork.people.values() if each.simulated)
    ids = [person.id for person in simulated if person.status not in ERASED]
    await erase_withdrawn(fieldwork, transcriber, ids)


async def expire(fieldwork: Fieldwork, transcriber: Transcriber) -> None:
    """Also completes a withdrawal that a crash or a full disk cut short."""
    now, doubted_at = certain_now(), fieldwork.card.overdue_since
    ended = [
        (due, person)
        for person in fieldwork.people.values()
        if (due := _kept_until(fieldwork, person)) and due <= now
    ]
    # The server was off for long, or it started with a wrong date, which may yet be put right.
    if any(now - due > LONG_OVERDUE for due, _ in ended):
        if doubted_at is None or doubted_at > now:
            logger.warning(
                "The study %s is long past its retention, if today is %s. If it is not, put the "
                "clock right or stop the server within 30 minutes, or its people are erased.",
                *(fieldwork.id, now.date()),
            )
            await _wipe(fieldwork, transcriber)
            return fieldwork.change_card(overdue_since=now)
        if now - doubted_at < SECOND_THOUGHTS:
            return None
    for _, person in ended:
        await _erase(fieldwork, person, "expired")
    await _wipe(fieldwork, transcriber)
    return fieldwork.change_card(overdue_since=None)


async def _erase(fieldwork: Fieldwork, person: Participant, status: Status) -> None:
    services = fieldwork.services
    remains = Participant(person.id, person.label, person.simulated, person.version, status)
    async with fieldwork.lock, fieldwork.rating_lock:
        fieldwork.plan_erasure(certain_now() + timedelta(seconds=30))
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
    # Nobody joined before their version was added, whatever a clock that was behind has said.
    added_at = fieldwork.versions[person.version].added_at
    return person.joined_at and max(person.joined_at, added_at) + timedelta(days=days)
