"""The experimenter's pages: their studies, and how one is going."""

from collections import Counter
from typing import Any

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery
from litestar.response import Redirect, Template

from foreword.errors import NotFoundError
from foreword.spreadsheets import to_csv
from foreword.web.common import Asking, address_of, page, services_of
from foreword.web.files import download
from foreword_studies.participation import arriving, previews, versions
from foreword_studies.store import records
from foreword_studies.store.imports import ImportedLog
from foreword_studies.store.records import ERASED
from foreword_studies.web.common import onward, own_study, studies_of

STUDY = "/studies/{study_id:str}"


@get("/studies")
async def list_all(request: Asking) -> Template:
    cards, makers = studies_of(request).cards(request.auth), services_of(request).directory.accounts
    return page(request, "studies/list.html", cards=cards, makers=makers)


@get(STUDY)
async def show(request: Asking, study_id: FromPath[str]) -> Response[Any]:
    fieldwork = await own_study(request, study_id)
    if not fieldwork.versions:
        return Redirect(f"/studies/{fieldwork.id}/rounds", status_code=303)
    listed = (p for p in fieldwork.people.values() if not (p.simulated and p.status in ERASED))
    people = sorted(listed, key=lambda p: (p.simulated, p.is_imported, p.number))
    real = [person for person in people if not person.simulated]
    return page(
        request,
        "studies/overview.html",
        fieldwork=fieldwork,
        study=fieldwork.latest.definition,
        address=address_of(request),
        link=arriving.common_link(fieldwork),
        people=people,
        statuses=Counter(person.status for person in real),
        to_approve=[
            id
            for person in real
            if person.status == "finished"
            and not person.is_imported
            and (id := fieldwork.recruits[person.id].recruiter_id)
        ],
        logs=await fieldwork.services.writer.run(records.load, ImportedLog),
        has_preview=studies_of(request).has_preview(fieldwork),
        trouble=versions.model_trouble(fieldwork.services, fieldwork.latest),
    )


@post(f"{STUDY}/preview", status_code=200)
async def preview(
    request: Asking, study_id: FromPath[str], condition: FromQuery[str | None] = None
) -> Response[Any]:
    copy = await studies_of(request).preview(await own_study(request, study_id))
    if condition is None:
        return onward(request, previews.from_the_start(copy))
    return onward(request, await previews.of_condition(copy, condition))


@get(f"{STUDY}/invitations")
async def invitations(request: Asking, study_id: FromPath[str]) -> Response[bytes]:
    fieldwork, address = await own_study(request, study_id), address_of(request)
    numbers = range(1, fieldwork.card.invitations + 1)
    rows = [(n, address + arriving.invitation_link(fieldwork, str(n))) for n in numbers]
    return download(f"{fieldwork.id}-links.csv", to_csv([("number", "link"), *rows]), "text/csv")


@get(f"{STUDY}/versions/{{number:int}}")
async def version(
    request: Asking, study_id: FromPath[str], number: FromPath[int]
) -> Response[bytes]:
    found = (await own_study(request, study_id)).versions.get(number)
    if not (found and found.toml):
        raise NotFoundError("The study has no such version.")
    return download(found.file_name, found.toml.encode(), "application/toml")


ROUTES = [list_all, show, preview, invitations, version]
