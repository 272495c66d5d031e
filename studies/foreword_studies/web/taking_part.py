"""/p: a participant's personal link, which always shows the page that they are at."""

from functools import partial
from typing import Any

from litestar import Response, WebSocket, get, post, websocket
from litestar.params import FromPath

from foreword.editing.connection import TRY_AGAIN_LATER, Connection
from foreword.editing.protocol import GONE, HALTED
from foreword.errors import NotFoundError, StorageError
from foreword.store import documents
from foreword.web.common import Asking
from foreword.web.editor import editor_context, serve_socket
from foreword_studies.participation import leaving, progress, tasks, training_consent, versions
from foreword_studies.participation.endings import farewell_of
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.participation.itinerary import Stop
from foreword_studies.participation.sitting import Sitting
from foreword_studies.store.tables import Participant
from foreword_studies.web.common import (
    FORM_BYTES,
    form_of,
    guest_page,
    onward,
    studies_of,
    visit,
    wants_json,
)

PERSONAL = "/p/{study_id:str}/{key:str}"


@get(PERSONAL)
async def show(request: Asking, study_id: FromPath[str], key: FromPath[str]) -> Response[Any]:
    fieldwork, person = await visit(request, study_id, key)
    stop = fieldwork.stop_of(person)
    facts = _facts(fieldwork, person, stop)
    await fieldwork.see(person.id, for_seconds=facts.get("seconds_to_wait", 0))
    if wants_json(request):
        return Response(facts)
    context = _context(fieldwork, person) | facts | {"stop": stop}
    if stop is None:
        return guest_page("farewell.html", farewell=farewell_of(fieldwork, person), **context)
    version = fieldwork.versions[person.version]
    if stop.kind in ("gate", "briefing", "task") and versions.lost_model(
        fieldwork.services, version
    ):
        return guest_page("message.html", message=versions.apology(version), **context)
    if stop.kind == "task":
        services = fieldwork.services
        document = await services.writer.run(documents.heading, person.id, facts["document_id"])
        context |= await editor_context(services, person.id, document)
    elif stop.kind == "review":
        writer = fieldwork.services.writer
        context["document"] = await writer.run(documents.heading, person.id, facts["document_id"])
    return guest_page(f"stops/{stop.kind}.html", **context)


@post(f"{PERSONAL}/steps/{{step:int}}", status_code=200, request_max_body_size=FORM_BYTES)
async def complete(
    request: Asking, study_id: FromPath[str], key: FromPath[str], step: FromPath[int]
) -> Response[Any]:
    fieldwork, person = await visit(request, study_id, key)
    await fieldwork.see(person.id)
    link = fieldwork.link_of(person.id)
    if held := await progress.complete(fieldwork, person.id, step, await form_of(request)):
        return Response({"held": held.why, "message": held.message}, status_code=202)
    person = fieldwork.people[person.id]
    has_debrief = fieldwork.study_of(person).debrief and person.status == "finished"
    if person.has_ended and person.id in fieldwork.recruits and not has_debrief:
        return onward(request, farewell_of(fieldwork, person).url or link)
    return onward(request, link)


@get(f"{PERSONAL}/withdraw")
async def ask_to_withdraw(
    request: Asking, study_id: FromPath[str], key: FromPath[str]
) -> Response[Any]:
    return guest_page("withdraw.html", **_context(*await visit(request, study_id, key)))


@post(f"{PERSONAL}/withdraw", status_code=200)
async def withdraw(request: Asking, study_id: FromPath[str], key: FromPath[str]) -> Response[Any]:
    fieldwork, person = await visit(request, study_id, key)
    goodbye = farewell_of(fieldwork, person, "withdrawn")
    document_ids = [run.document_id for run in fieldwork.runs[person.id].values()]
    study, link = fieldwork.study_of(person), fieldwork.link_of(person.id)
    await leaving.withdraw(fieldwork, studies_of(request).transcriber, person.id)
    if wants_json(request):
        return Response({"outcome": goodbye.outcome, "code": goodbye.code})
    erased = {"link": link, "documents": list(filter(None, document_ids))}
    ending = {"farewell": goodbye, "erased": erased, "debriefs": person.cell is not None}
    return guest_page("farewell.html", study=study, fieldwork=fieldwork, **ending)


@post(f"{PERSONAL}/withdraw/training", status_code=200)
async def withdraw_from_training(
    request: Asking, study_id: FromPath[str], key: FromPath[str]
) -> Response[Any]:
    fieldwork, person = await visit(request, study_id, key)
    link = fieldwork.link_of(person.id)
    await training_consent.take_back(fieldwork, person.id)
    return onward(request, f"{link}/withdraw#training")


@websocket(f"{PERSONAL}/ws/documents/{{document_id:str}}")
async def edit(
    socket: WebSocket[Any, Any, Any],
    study_id: FromPath[str],
    key: FromPath[str],
    document_id: FromPath[str],
) -> None:
    try:
        fieldwork, person = await visit(socket, study_id, key)
        [step] = [
            s for s, run in fieldwork.runs[person.id].items() if run.document_id == document_id
        ]
    except (NotFoundError, ValueError):
        await socket.accept()
        return await socket.close(GONE)
    except StorageError:
        await socket.accept()
        return await socket.close(TRY_AGAIN_LATER)
    services, version = fieldwork.services, fieldwork.versions[person.version]
    if versions.swapped_model(services, version):
        await socket.accept()
        is_for_good = versions.lost_model(services, version)
        return await socket.close(HALTED if is_for_good else TRY_AGAIN_LATER)
    sitting = Sitting(fieldwork, person, step)
    with sitting.seated():
        connect = partial(Connection, services, person.id, document_id, supervisor=sitting)
        return await serve_socket(socket, connect)


def _context(fieldwork: Fieldwork, person: Participant) -> dict[str, Any]:
    return {
        "fieldwork": fieldwork,
        "study": fieldwork.study_of(person),
        "person": person,
        "link": fieldwork.link_of(person.id),
        "stops": len(fieldwork.stops_of(person)),
    }


def _facts(fieldwork: Fieldwork, person: Participant, stop: Stop | None) -> dict[str, Any]:
    """What a page needs besides its texts. None of it tells the condition."""
    facts: dict[str, Any] = {"participant_id": person.id, "step": person.step}
    if stop is None:
        code = farewell_of(fieldwork, person).code
        return facts | {"kind": "end", "outcome": person.status, "code": code}
    link = fieldwork.link_of(person.id)
    facts |= {"kind": stop.kind, "name": stop.name, "position": stop.position}
    facts |= {"aloud": stop.aloud, "action": f"{link}/steps/{person.step}"}
    runs = fieldwork.runs[person.id]
    if stop.kind == "break":
        facts["seconds_to_wait"] = tasks.seconds_until(progress.break_ends(person, stop))
    elif stop.kind == "review":
        [facts["document_id"]] = (
            r.document_id for r in runs.values() if r.position == stop.position
        )
    elif stop.kind == "task":
        run = runs[person.step]
        earliest = tasks.earliest_end(fieldwork.study_of(person).tasks[run.task], run)
        facts |= {
            "document_id": run.document_id,
            "socket": f"{link}/ws/documents/{run.document_id}",
            "seconds_to_wait": tasks.seconds_until(earliest),
            "seconds_left": run.deadline and tasks.seconds_until(run.deadline),
        }
    return facts


ROUTES = [show, complete, ask_to_withdraw, withdraw, withdraw_from_training, edit]
