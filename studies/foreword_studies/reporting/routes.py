"""A study's report, as a tab and as a file. Each is made afresh, and none is kept."""

from litestar import MediaType, Response, Router, get
from litestar.params import FromPath, FromQuery
from litestar.response import Template

from foreword.store.reach import reached
from foreword.store.snapshots import EVERYBODY
from foreword.web.access import experimenters
from foreword.web.common import Asking, page
from foreword.web.files import download
from foreword_studies.exporting.marking import recruiter_ids
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.rating.results.analyses import ANALYSES
from foreword_studies.reporting.evidence import Order
from foreword_studies.store.records import ERASED
from foreword_studies.web.common import own_study

PAGE = "/studies/{study_id:str}/report"


@get(PAGE)
async def tab(
    request: Asking, study_id: FromPath[str], simulated: FromQuery[bool] = False
) -> Template:
    fieldwork = await own_study(request, study_id)
    kinds = {
        person.simulated for person in fieldwork.people.values() if person.status not in ERASED
    }
    return page(
        request,
        "studies/results/tab.html",
        fieldwork=fieldwork,
        simulated=simulated,
        has_both=len(kinds) > 1,
    )


@get(f"{PAGE}/article", media_type=MediaType.HTML)
async def article(
    request: Asking, study_id: FromPath[str], simulated: FromQuery[bool] = False
) -> bytes:
    return await _made(await own_study(request, study_id), simulated, is_whole=False)


@get(f"/api{PAGE}")
async def file(
    request: Asking, study_id: FromPath[str], simulated: FromQuery[bool] = False
) -> Response[bytes]:
    fieldwork = await own_study(request, study_id)
    html = await _made(fieldwork, simulated, is_whole=True)
    return download(f"{_name(fieldwork)}-report.html", html, MediaType.HTML)


def _name(fieldwork: Fieldwork) -> str:
    return fieldwork.id.rpartition("-")[0]


async def _made(fieldwork: Fieldwork, simulated: bool, is_whole: bool) -> bytes:
    order = Order(_name(fieldwork), simulated, is_whole, recruiter_ids(fieldwork))
    slow = {table for analysis in ANALYSES if analysis.is_slow for table in analysis.tables}
    making, uses = "foreword_studies.reporting.making", " ".join(reached(None) - slow)
    work = fieldwork.services.queries.work(EVERYBODY, making, order, uses)
    with await work as done:
        return done.output


ROUTES = [Router("/", route_handlers=[tab, article, file], guards=[experimenters])]
