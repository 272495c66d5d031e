"""The checklist on the plan page, and its button that probes the models."""

from typing import Any

import msgspec
from litestar import Response, Router, get, post
from litestar.params import FromPath
from litestar.response import Template

from foreword.store.snapshots import EVERYBODY
from foreword.web.access import experimenters
from foreword.web.common import Asking, page
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.reporting.checklist import probing
from foreword_studies.reporting.checklist.points import QUERY, Point, by_pillar, summary
from foreword_studies.web.common import own_study

PROBES = "/studies/{study_id:str}/probes"


@get("/studies/{study_id:str}/considers")
async def checklist(request: Asking, study_id: FromPath[str]) -> Template:
    return await _checklist(request, await own_study(request, study_id))


@post(PROBES, status_code=200)
async def start(request: Asking, study_id: FromPath[str]) -> Template:
    fieldwork = await own_study(request, study_id)
    probing.start(fieldwork)
    return page(request, "studies/probing.html", fieldwork=fieldwork, is_probing=True)


@get(PROBES)
async def follow(request: Asking, study_id: FromPath[str]) -> Response[Any]:
    """Nothing while it runs, and then the checklist afresh."""
    fieldwork = await own_study(request, study_id)
    if probing.probing_of(fieldwork).is_running:
        return Response(None, status_code=204)
    whole = await _checklist(request, fieldwork)
    whole.headers["HX-Retarget"] = "#considers"
    return whole


async def _checklist(request: Asking, fieldwork: Fieldwork) -> Template:
    state = probing.probing_of(fieldwork)
    is_running = state.is_running  # Before the query, so that a probe that ends meanwhile shows.
    answer = msgspec.json.decode(await fieldwork.services.queries.run(EVERYBODY, QUERY))
    points = [Point(*row) for row in answer["rows"]]
    return page(
        request,
        "studies/considers.html",
        fieldwork=fieldwork,
        summary=summary(points),
        pillars=by_pillar(points),
        is_probing=is_running,
        problems=state.problems,
        has_models=bool(probing.orders(fieldwork)),
    )


ROUTES = [Router("/", route_handlers=[checklist, start, follow], guards=[experimenters])]
