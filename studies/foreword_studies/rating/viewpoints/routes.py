"""The tab of a pairwise round that shows its maps and shortlists."""

from typing import TYPE_CHECKING, Annotated

from litestar import Router, get
from litestar.params import FromPath, QueryParameter
from litestar.response import Template

from foreword.errors import BadInputError
from foreword.web.access import experimenters
from foreword.web.common import Asking, page
from foreword_studies.rating.results.analysing import bring_up_to_date
from foreword_studies.rating.results.routes import own_shown
from foreword_studies.rating.viewpoints.drawing import draw, polar
from foreword_studies.store import maps

if TYPE_CHECKING:
    from foreword_studies.rating.results.showing import Shown

PAGE = "/studies/{study_id:str}/rounds/{round_id:str}/viewpoints"
SHOWN = 500
"""Of a round's maps in the menu, and of a ranking's items. SQL has them all."""
Number = Annotated[int, QueryParameter(name="map", ge=1, le=10**9)]


@get(PAGE)
async def tab(
    request: Asking, study_id: FromPath[str], round_id: FromPath[str], number: Number = 1
) -> Template:
    panel = await _own(request, study_id, round_id)
    context = {"fieldwork": panel.fieldwork, "panel": panel, "number": number}
    return page(request, "studies/rating/viewpoints.html", **context)


@get(f"{PAGE}/fitted")
async def fitted(
    request: Asking, study_id: FromPath[str], round_id: FromPath[str], number: Number = 1
) -> Template:
    panel = await _own(request, study_id, round_id)
    services = panel.fieldwork.services
    await bring_up_to_date(services, ["viewpoint_maps"], round_id)
    found = await services.writer.read(maps.viewpoint_page, round_id, number, SHOWN)
    context = {"panel": panel, "draw": draw, "polar": polar, **found}
    return page(request, "studies/rating/viewpoint_map.html", **context)


async def _own(request: Asking, study_id: str, round_id: str) -> "Shown":
    panel = await own_shown(request, study_id, round_id)
    if panel.scheme.task != "pairwise":
        raise BadInputError("Only a round of pairwise choices has a map of viewpoints.")
    return panel


ROUTES = [Router("/", route_handlers=[tab, fitted], guards=[experimenters])]
