"""The experimenter's pages: how far transcribing has come, and each person's lines to correct."""

from typing import Annotated, Any, NamedTuple

from litestar import Response, get, post, put
from litestar.params import FromPath
from litestar.response import Template
from msgspec import Meta, Struct

from foreword.clock import real_now, to_milliseconds
from foreword.web.common import Asking, go_to, json_body, page
from foreword_models.speech import SAMPLE_RATE
from foreword_studies.speech.archive import Archive
from foreword_studies.speech.listening import Said, api_of, said, spoken
from foreword_studies.speech.playing import play
from foreword_studies.store import records, speech
from foreword_studies.store.records import ERASED
from foreword_studies.store.speech import Mark
from foreword_studies.web.common import own_participant, own_study, studies_of

PAGES = "/studies/{study_id:str}/transcripts"
RECORDING = "/api/studies/{study_id:str}/participants/{participant_id:str}/recordings/{number:int}"


class Correction(Struct):
    text: Annotated[str, Meta(max_length=2000)]


class Progress(NamedTuple):
    seconds: float
    transcribed: float
    is_waiting: bool
    problem: str | None


@get(PAGES)
async def list_all(request: Asking, study_id: FromPath[str]) -> Template:
    fieldwork = await own_study(request, study_id)
    archive = studies_of(request).transcriber.archive_of(fieldwork)
    people = [
        (person, _progress(archive, person.id))
        for person in sorted(fieldwork.people.values(), key=lambda person: person.number)
        if person.status not in ERASED and (archive.recordings[person.id] or not person.simulated)
    ]
    return page(request, "studies/transcripts.html", fieldwork=fieldwork, people=people)


@post(f"{PAGES}/retry", status_code=200)
async def retry(request: Asking, study_id: FromPath[str]) -> Response[str]:
    fieldwork = await own_study(request, study_id)
    studies_of(request).transcriber.retry(fieldwork)
    return go_to(f"/studies/{fieldwork.id}/transcripts")


@get(f"{PAGES}/{{participant_id:str}}")
async def show(request: Asking, study_id: FromPath[str], participant_id: FromPath[str]) -> Template:
    fieldwork, person = await own_participant(request, study_id, participant_id)
    progress = _progress(studies_of(request).transcriber.archive_of(fieldwork), person.id)
    found = await spoken(fieldwork, person.id)
    marks = await fieldwork.services.writer.run(records.load, Mark, participant_id=person.id)
    entries = [(line.began_ms, line.step, line, None) for line in found.lines]
    moments = [(to_milliseconds(mark.happened_at), mark.step, None, mark) for mark in marks]
    return page(
        request,
        "studies/transcript.html",
        fieldwork=fieldwork,
        person=person,
        progress=progress,
        stops=fieldwork.stops_of(person),
        clips=found.clips,
        entries=sorted([*entries, *moments], key=lambda entry: entry[0]),
    )


@get(RECORDING)
async def listen(
    request: Asking, study_id: FromPath[str], participant_id: FromPath[str], number: FromPath[int]
) -> Response[Any]:
    return play(request, await own_participant(request, study_id, participant_id), number)


@put(f"{RECORDING}/lines/{{line:int}}", request_max_body_size=2**15)
async def correct(
    request: Asking,
    study_id: FromPath[str],
    participant_id: FromPath[str],
    number: FromPath[int],
    line: FromPath[int],
) -> Said:
    fieldwork, person = await own_participant(request, study_id, participant_id)
    text = " ".join((await json_body(request, Correction)).text.split())
    changed = await fieldwork.services.writer.run(
        speech.correct, person.id, number, line, text, real_now()
    )
    return said(changed, api_of(fieldwork, person.id))


def _progress(archive: Archive, participant_id: str) -> Progress:
    recordings = archive.recordings[participant_id]
    done = [archive.transcription_of(recording) for recording in recordings]
    return Progress(
        sum(recording.samples for recording in recordings) / SAMPLE_RATE,  # Rounded as the next is.
        sum(each.samples for each in done) / SAMPLE_RATE,
        any((participant_id, each.recording) in archive.waiting for each in done),
        next((each.problem for each in done if each.problem), None),
    )


ROUTES = [list_all, retry, show, listen, correct]
