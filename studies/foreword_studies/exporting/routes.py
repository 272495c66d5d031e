"""The Export tab, and the download that it shares with the command."""

import logging
from collections import Counter

import msgspec
from litestar import Router, get
from litestar.params import FromPath
from litestar.response import Template
from litestar.types import ASGIApp, Receive, Scope, Send

from foreword.errors import BadInputError
from foreword.store.snapshots import EVERYBODY
from foreword.web.access import experimenters
from foreword.web.common import Asking, page
from foreword.web.files import download
from foreword.workspaces import OvertakenError
from foreword_studies.exporting import marking
from foreword_studies.exporting.decisions import CONSULTED, PUBLISHED
from foreword_studies.exporting.orders import ARCHIVE, FORMATS, Order, Wanted
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.store import records
from foreword_studies.store.records import ERASED
from foreword_studies.store.redactions import Redaction
from foreword_studies.store.tables import StudyFile
from foreword_studies.web.common import own_study

logger = logging.getLogger(__name__)
PACKING = "foreword_studies.exporting.packing"


@get("/studies/{study_id:str}/export")
async def show(request: Asking, study_id: FromPath[str]) -> Template:
    fieldwork = await own_study(request, study_id)
    marks = await fieldwork.services.writer.run(records.load, Redaction)
    present = [person for person in fieldwork.people.values() if person.status not in ERASED]
    agreeing = [person for person in present if person.agrees_to_publication]
    return page(
        request,
        "studies/export.html",
        fieldwork=fieldwork,
        present=present,
        agreeing=sorted(agreeing, key=lambda p: (p.simulated, len(p.label), p.label)),
        words=sorted((m for m in marks if not m.participant_id), key=lambda m: m.marked_at),
        marks=Counter(mark.participant_id for mark in marks),
    )


@get(["/api/studies/{study_id:str}/export", "/studies/{study_id:str}/export/download"])
async def export(request: Asking, study_id: FromPath[str]) -> ASGIApp:
    fieldwork = await own_study(request, study_id)
    wanted = _wanted(request)
    order = await _order(fieldwork, wanted)
    uses = " ".join([*PUBLISHED, *CONSULTED, "redactions"]) if wanted.public else None
    workspace = await fieldwork.services.queries.work(EVERYBODY, PACKING, order, uses)
    stem = fieldwork.latest.definition.name if fieldwork.versions else "ratings"
    name = f"{stem}-{'public' if wanted.public else 'export'}.zip"

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        """A deletion leaves the answer unfinished, so that the download fails as a whole."""
        with workspace:
            response = download(name, workspace.stream(ARCHIVE), "application/zip")
            try:
                await response.to_asgi_response(None, request)(scope, receive, send)
            except* OvertakenError:
                logger.warning("An export was broken off, since something was deleted.")

    return respond


def _wanted(request: Asking) -> Wanted:
    given = request.query_params
    fields = {name: given.getall(name)[-1] for name in given}
    try:
        fields["formats"] = given.getall("formats", FORMATS)
        return msgspec.convert(fields, Wanted, strict=False)
    except msgspec.ValidationError as error:
        raise BadInputError(str(error)[:300]) from None


async def _order(fieldwork: Fieldwork, wanted: Wanted) -> Order:
    people = fieldwork.people.values()
    if not wanted.public:
        files = await fieldwork.services.writer.run(records.load, StudyFile)
        recruits = fieldwork.recruits.values() if wanted.recruitment_ids else ()
        return Order(
            wanted,
            # Not their submissions' ids, which let whoever has them in.
            {each.participant_id: each.recruiter_id for each in recruits if each.recruiter_id},
            [(file.version, file.name, file.data) for file in files],
            {p.id: str(fieldwork.files_of(p.id).absolute()) for p in people if p.agrees_to_audio},
        )
    if wanted.recruitment_ids:
        raise BadInputError("A public export cannot have recruitment ids.")
    if not any(person.agrees_to_publication for person in people):
        raise BadInputError("Nobody in this study has agreed to publication.")
    return Order(wanted, marking.recruiter_ids(fieldwork), [], {})


ROUTES = [Router("/", route_handlers=[show, export, *marking.ROUTES], guards=[experimenters])]
