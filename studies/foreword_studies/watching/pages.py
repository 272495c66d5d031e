"""The live page, and the parts of it that htmx asks for again and again."""

import asyncio
from collections import Counter
from typing import Any

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery
from litestar.response import Template

from foreword.web.common import Asking, go_to, page
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.store.records import ERASED
from foreword_studies.store.tables import Participant
from foreword_studies.watching import board, excerpts, noting
from foreword_studies.watching.desk import desk_of
from foreword_studies.web.common import FORM_BYTES, form_of, own_participant, own_study
from foreword_studies.web.overview import STUDY

LIVE = f"{STUDY}/live"
CHOSEN = f"{LIVE}/people/{{participant_id:str}}"
CARD_CHARACTERS, CLOSE_CHARACTERS = 110, 500
MAX_CARDS = 200
MAX_NOTES = 200


@get(LIVE)
async def show(
    request: Asking, study_id: FromPath[str], who: FromQuery[str | None] = None
) -> Template:
    fieldwork = await own_study(request, study_id)
    chosen = (await own_participant(request, study_id, who)).person if who else None
    return page(request, "studies/live.html", **_context(fieldwork), chosen=chosen)


@get(f"{LIVE}/board")
async def everybody(
    request: Asking, study_id: FromPath[str], who: FromQuery[str] = ""
) -> Response[str]:
    fieldwork = await own_study(request, study_id)
    cards: list[str] = []
    needy = []
    card, context = _template(request, "card"), _context(fieldwork) | {"who": who}
    for id in [person.id for person in board.present(fieldwork)]:
        person = fieldwork.people[id]
        sitting = board.sitting_of(fieldwork, person)
        if sitting and (wizard := sitting.stand_in) and not wizard.is_present and id != who:
            needy.append((person, wizard.is_asked))
        if len(cards) < MAX_CARDS:
            glance = board.glance(fieldwork, person, CARD_CHARACTERS)
            cards.append(card.render(context, glance=glance))
            await asyncio.sleep(0)  # Somebody's key waits for one card at most.
    statuses = Counter(
        "simulated" if person.simulated and person.status != "active" else person.status
        for person in fieldwork.people.values()
    )
    context |= {"cards": cards, "needy": needy, "statuses": statuses}
    return _html(_template(request, "board").render(context))


@post(f"{CHOSEN}/now", status_code=200, request_max_body_size=FORM_BYTES)
async def now(
    request: Asking, study_id: FromPath[str], participant_id: FromPath[str]
) -> Response[str]:
    """Asking for it is what makes a wizard present."""
    fieldwork = await own_study(request, study_id)
    words = (await form_of(request)).get("words", [""])[0]
    if (person := _unerased(fieldwork, participant_id)) is None:
        return go_to(_context(fieldwork)["live"])
    sitting, desk = board.sitting_of(fieldwork, person), None
    if sitting and sitting.stand_in:
        await sitting.wizard.attend()
        desk = desk_of(sitting, words)
    person = fieldwork.people[person.id]
    html = _template(request, "now").render(
        _context(fieldwork),
        glance=board.glance(fieldwork, person, CLOSE_CHARACTERS),
        desk=desk,
        replayed=board.latest_run(fieldwork, person),
        by_hand=fieldwork.study_of(person).design.switch == "hand",
    )
    return _html(html)


@get(f"{CHOSEN}/text")
async def text(
    request: Asking,
    study_id: FromPath[str],
    participant_id: FromPath[str],
    seen: FromQuery[str] = "",
) -> Response[str]:
    fieldwork = await own_study(request, study_id)
    person = _unerased(fieldwork, participant_id)
    run = board.latest_run(fieldwork, person) if person else None
    if not (person and run and run.document_id):
        return _html("")
    documents = fieldwork.services.open_documents
    held = documents.peek(run.document_id)
    # Confirming a segment changes no text, and so no revision.
    events = sum(mark.seq for mark in held.clients.values()) if held else None
    if (state := f"{run.document_id} {events}") == seen:
        return Response("", status_code=204)
    document = held or await documents.read(participant_id, run.document_id)
    context = _context(fieldwork) | {"whole": excerpts.whole(document), "state": state}
    context["task"] = fieldwork.study_of(person).tasks[run.task]
    return _html(await asyncio.to_thread(_template(request, "text").render, context))


@get(f"{LIVE}/notes")
async def notes(
    request: Asking, study_id: FromPath[str], who: FromQuery[str] = ""
) -> Response[str]:
    fieldwork = await own_study(request, study_id)
    found = await noting.newest_first(fieldwork)
    found = [note for note in found if not who or note.participant_id in (who, None)]
    context = _context(fieldwork) | {"notes": found[:MAX_NOTES], "more": len(found) > MAX_NOTES}
    return _html(await asyncio.to_thread(_template(request, "notes").render, context))


def _unerased(fieldwork: Fieldwork, participant_id: str) -> Participant | None:
    person = fieldwork.people.get(participant_id)
    return person if person and person.status not in ERASED else None


def _context(fieldwork: Fieldwork) -> dict[str, Any]:
    return {
        "fieldwork": fieldwork,
        "live": f"/studies/{fieldwork.id}/live",
        "api": f"/api/studies/{fieldwork.id}",
        "with_chips": excerpts.with_chips,
    }


def _template(request: Asking, part: str) -> Any:
    assert request.app.template_engine
    return request.app.template_engine.get_template(f"studies/live/{part}.html")


def _html(text: str) -> Response[str]:
    return Response(text, media_type="text/html")


ROUTES = [show, everybody, now, text, notes]
