"""A task's document, its conditions and its limits."""

import asyncio
import math
from datetime import datetime, timedelta

from msgspec import structs

from foreword import jobs, library
from foreword.clock import now, real_now, steady
from foreword.editing.imposing import forget_habits, impose
from foreword.errors import BadInputError
from foreword.library import NewDocument
from foreword.state_tables import solved_tables
from foreword.store import documents
from foreword.text.document import Document
from foreword.text.sentences import split_source
from foreword_models.assist import Assist
from foreword_models.policy.utility import Costs
from foreword_models.words import count_words
from foreword_studies.design.study import Task
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.store import people, records
from foreword_studies.store.tables import Participant, Run, StudyFile

GRACE = timedelta(seconds=2)
"""For keys that were pressed in time, and are still on their way."""
STARTED_AT = real_now()
RECONNECTING = timedelta(seconds=30)


async def begin(fieldwork: Fieldwork, person: Participant, run: Run) -> Run:
    """Makes its document. What is learned stays within a project, so a reset starts a new one."""
    study, services = fieldwork.study_of(person), fieldwork.services
    await _discard_false_starts(fieldwork, person)
    earlier = [each for each in fieldwork.runs[person.id].values() if each.step < run.step]
    last = max(earlier, key=lambda each: each.step, default=None)
    goes_on = last and last.position is not None and last.condition == run.condition
    resets = not (last and (goes_on or study.design.carry_over))
    project = f"From step {run.step}"
    if resets:
        forget_habits(services, person.id)
    elif last and last.document_id:
        heading = await services.writer.run(documents.heading, person.id, last.document_id)
        project = heading.project_id
    assist = _assist(fieldwork, person, run)
    document_id = await _create(fieldwork, person, run, project, assist)
    facts = await _facts(fieldwork, run, assist, resets)
    await impose(services, person.id, document_id, assist, "start", False, **facts)
    began, minutes = now(), study.tasks[run.task].minutes
    steady.hold(60 * (minutes or 0))
    deadline = began + timedelta(minutes=minutes) if minutes else None
    return structs.replace(run, document_id=document_id, began_at=began, deadline=deadline)


async def switch(fieldwork: Fieldwork, run: Run, switches: int, cause: str) -> None:
    """Call with the lock held."""
    person, run = fieldwork.people[run.participant_id], structs.replace(run, switches=switches)
    resets = not fieldwork.study_of(person).design.carry_over
    assist = _assist(fieldwork, person, run)
    facts = await _facts(fieldwork, run, assist, resets)
    await impose(
        fieldwork.services, person.id, run.document_id or "", assist, cause, resets, **facts
    )
    # With no wait in between, so that no key meets one condition's assist and another's wizard.
    fieldwork.save_with_log(run)


async def switch_by_hand(fieldwork: Fieldwork, participant_id: str, condition: str) -> None:
    async with fieldwork.lock:
        person = fieldwork.people[participant_id]
        fieldwork.use_clock_of(person)
        run = fieldwork.runs[person.id].get(person.step)
        if fieldwork.study_of(person).design.switch != "hand":
            raise BadInputError('Switching by hand needs switch = "hand" in the design.')
        if person.has_ended or run is None or is_closed(run):
            raise BadInputError(f"{person.label} is not in a task just now.")
        if condition not in run.conditions:
            raise BadInputError(f"This task's conditions are: {', '.join(run.conditions)}.")
        if further := (run.conditions.index(condition) - run.switches) % len(run.conditions):
            await switch(fieldwork, run, run.switches + further, "hand")
    await fieldwork.services.writer.commit_now()


def is_closed(run: Run) -> bool:
    if run.ended_at or not (run.began_at and run.deadline):
        return run.ended_at is not None
    # What was typed in time could not arrive in time. The page has locked itself all the same.
    fell_in_outage = run.began_at < STARTED_AT and run.deadline < STARTED_AT + RECONNECTING
    return now() > run.deadline + GRACE and not fell_in_outage


def seconds_until(time: datetime) -> float:
    return max(0.0, (time - now()).total_seconds())


def earliest_end(task: Task, run: Run) -> datetime:
    return (run.began_at or now()) + timedelta(minutes=task.min_minutes or 0)


def unfinished(task: Task, run: Run, document: Document) -> str | None:
    """Why it cannot be handed in yet. Once the time is up, it is taken as it is."""
    if run.deadline and now() >= run.deadline:
        return None
    if seconds := math.ceil(seconds_until(earliest_end(task, run))):
        return f"Please go on for another {seconds // 60}:{seconds % 60:02}."
    segments = document.segments.values()
    words = sum(count_words(segment.text) for segment in segments)
    if empty := sum(not (s.locked or s.is_translated) for s in segments if s.source):
        return f"{empty} segment{'s are' if empty > 1 else ' is'} not translated yet."
    if words < (task.min_words or 0):
        return f"Please write at least {task.min_words} words. You have {words}."
    if task.max_words and words > task.max_words:
        return f"Please write at most {task.max_words} words. You have {words}."
    return None


async def _discard_false_starts(fieldwork: Fieldwork, person: Participant) -> None:
    """A crash or a full disk can come between making a document and recording its task."""
    made = await fieldwork.services.writer.run(people.document_ids, person.id)
    for document_id in set(made) - {run.document_id for run in fieldwork.runs[person.id].values()}:
        await library.delete(fieldwork.services, person.id, document_id)


def _assist(fieldwork: Fieldwork, person: Participant, run: Run) -> Assist:
    """Without help, no model is loaded or pinned."""
    assist = fieldwork.study_of(person).assist_for(run.task, run.condition)
    return structs.replace(assist, model=None) if assist.mode == "off" else assist


async def _create(
    fieldwork: Fieldwork, person: Participant, run: Run, project: str, assist: Assist
) -> str:
    services, task = fieldwork.services, fieldwork.study_of(person).tasks[run.task]
    title, languages = task.title or run.task, (task.source_lang, task.target_lang)
    if task.source_file:
        where = {"version": person.version, "name": task.source_file}
        [file] = await services.writer.run(records.load, StudyFile, **where)
        options = jobs.JobOptions(title, project, *languages, assist)
        return await jobs.import_job(
            services, person.id, [jobs.File(file.name, file.data)], options
        )
    new = NewDocument(
        "translation" if task.source else "writing",
        title,
        project,
        assist,
        *languages,
        text=task.text,
    )
    segments = await asyncio.to_thread(split_source, task.source.strip(), task.source_lang or "en")
    return await library.create(services, person.id, new, segments)


async def _facts(fieldwork: Fieldwork, run: Run, assist: Assist, resets: bool) -> dict[str, object]:
    """For the log: the condition, and after a reset the values from which all adapting starts."""
    facts: dict[str, object] = {"condition": run.condition, "reset": resets}
    if resets:
        services = fieldwork.services
        model = await services.models.model(assist.model) if assist.model else None
        solved = await asyncio.to_thread(solved_tables, assist.tables, services.settings.data)
        facts["starting"] = {
            "model": model and model.signature,
            "calibration": model and model.calibration.weights,
            "costs": Costs(glance=assist.glance_ms),
            "tables": solved.signature,
        }
    return facts
