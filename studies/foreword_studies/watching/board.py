"""Who is where, from what the server holds in memory. Nothing here reads the database."""

import math
from contextvars import copy_context
from typing import NamedTuple

from foreword.text.segment import Segment
from foreword_studies.participation import tasks
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.participation.itinerary import Stop
from foreword_studies.participation.sitting import Sitting
from foreword_studies.store.tables import Participant, Run
from foreword_studies.watching.excerpts import Excerpt, around
from foreword_studies.watching.screen import Latency

IDLE_SECONDS = 30
PLACES = {"gate": "Device check", "briefing": "Before", "task": "", "review": "Review of"}


class Glance(NamedTuple):
    person: Participant
    place: str
    progress: str = ""
    states: tuple[str, ...] = ()
    run: Run | None = None
    time_left: str = ""
    excerpt: Excerpt | None = None
    latency: Latency | None = None
    shortfalls: int = 0


def present(fieldwork: Fieldwork) -> list[Participant]:
    """People before simulated ones, each in order of arrival."""
    active = [person for person in fieldwork.people.values() if person.status == "active"]
    return sorted(active, key=lambda person: (person.simulated, person.number))


def sitting_of(fieldwork: Fieldwork, person: Participant) -> Sitting | None:
    """A tab that is left on an earlier task does not count."""
    sitting = fieldwork.sittings.get(person.id)
    return sitting if sitting and sitting.run.step == person.step else None


def segment_at_caret(sitting: Sitting) -> Segment | None:
    document, spot = sitting.document, sitting.screen.spot
    return document.segments.get(spot.segment) if document and spot else None


def latest_run(fieldwork: Fieldwork, person: Participant) -> Run | None:
    begun = [run for run in fieldwork.runs.get(person.id, {}).values() if run.document_id]
    return max(begun, key=lambda run: run.step, default=None)


def glance(fieldwork: Fieldwork, person: Participant, reach: int) -> Glance:
    """With so many characters of the text before the caret."""
    if person.has_ended:
        return Glance(person, person.status.replace("_", " ").capitalize())
    stops = fieldwork.stops_of(person)
    stop, sitting = stops[person.step], sitting_of(fieldwork, person)
    run = fieldwork.runs[person.id][person.step] if stop.kind == "task" else None
    spot = sitting and sitting.screen.spot
    segment = segment_at_caret(sitting) if sitting else None
    return Glance(
        person,
        "Waiting room" if person.id in fieldwork.waiting else _place(stop),
        f"step {person.step + 1}" + (f" of {len(stops)}" if person.cell else ""),
        _states(fieldwork, person, run, sitting),
        run,
        copy_context().run(_time_left, fieldwork, person, run),
        around(segment, spot, reach) if segment and spot else None,
        sitting.screen.latency() if sitting else None,
        sitting.screen.shortfalls if sitting else 0,
    )


def minutes_and_seconds(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(math.ceil(seconds), 60))


def _place(stop: Stop) -> str:
    name = stop.name or ""
    if stop.kind in ("briefing", "task", "review"):
        name = f"{f'task {stop.position}' if stop.position else 'practice'}: {name}"
    place = f"{PLACES.get(stop.kind, stop.kind)} {name}".strip()
    return place[0].upper() + place[1:]


def _states(
    fieldwork: Fieldwork, person: Participant, run: Run | None, sitting: Sitting | None
) -> tuple[str, ...]:
    idle, wizard = fieldwork.idle_seconds(person.id), sitting.stand_in if sitting else None
    holding = {
        "Simulated": person.simulated,
        "Has left": person.status == "abandoned",
        "Disconnected": run and not sitting,
        "In another window": sitting and sitting.screen.is_away,
        f"Idle {minutes_and_seconds(idle)}": idle >= IDLE_SECONDS,
        "No wizard": wizard and not wizard.is_present,
        "Getting less": sitting and sitting.screen.gets_less and not wizard,
        "Asking": wizard and wizard.is_asked,
    }
    return tuple(state for state, holds in holding.items() if holds)


def _time_left(fieldwork: Fieldwork, person: Participant, run: Run | None) -> str:
    fieldwork.use_clock_of(person)
    return minutes_and_seconds(tasks.seconds_until(run.deadline)) if run and run.deadline else ""
