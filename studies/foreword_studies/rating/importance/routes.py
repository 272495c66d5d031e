"""The tab of an importance round."""

import asyncio
from typing import Annotated, Any

from litestar import Response, Router, get, post
from litestar.params import FromPath, QueryParameter
from litestar.response import Template
from msgspec import Struct

from foreword.errors import BadInputError
from foreword.web.access import experimenters
from foreword.web.common import Asking, go_to, json_body, page
from foreword_models.errors import ModelError
from foreword_studies.rating.importance import LEAST_FALL
from foreword_studies.rating.importance.mapping import fitting_models, mapping_of, start
from foreword_studies.rating.results.analysing import bring_up_to_date
from foreword_studies.rating.rounds.finding import own_round
from foreword_studies.rating.rounds.panel import Panel
from foreword_studies.store import maps
from foreword_studies.web.common import form_of

PAGE = "/studies/{study_id:str}/rounds/{round_id:str}/importance"
SENTENCES = 40
"""On one page."""


class Pick(Struct, forbid_unknown_fields=True):
    model: str | None = None


@get(PAGE)
async def tab(
    request: Asking,
    study_id: FromPath[str],
    round_id: FromPath[str],
    after: Annotated[int, QueryParameter(ge=0, le=10**9)] = 0,
) -> Template:
    panel = await _own(request, study_id, round_id)
    services, mapping = panel.fieldwork.services, mapping_of(panel)
    # Asked before the maps are read, so that one which ends meanwhile still brings a new page.
    is_running = mapping is not None and mapping.is_running
    is_due = bool(await services.writer.read(maps.unmapped, round_id))
    await bring_up_to_date(services, ["importance_items"], round_id)
    return page(
        request,
        "studies/rating/importance.html",
        fieldwork=panel.fieldwork,
        panel=panel,
        mapping=mapping,
        is_running=is_running,
        is_due=is_due,
        used=await services.writer.read(maps.models_used, round_id),
        cards=fitting_models(panel),
        after=after,
        size=SENTENCES,
        least_fall=LEAST_FALL,
        **await services.writer.read(maps.importance_page, round_id, after, SENTENCES),
    )


@post(f"{PAGE}/model", status_code=200)
async def begin(request: Asking, study_id: FromPath[str], round_id: FromPath[str]) -> Response[Any]:
    panel = await _own(request, study_id, round_id)
    start(panel, (await form_of(request)).get("model", [None])[0])
    return _progress(request, panel)


@get(f"{PAGE}/model")
async def progress(
    request: Asking, study_id: FromPath[str], round_id: FromPath[str]
) -> Response[Any]:
    return _progress(request, await _own(request, study_id, round_id))


@post(f"/api{PAGE}/model", status_code=200)
async def map_all(
    request: Asking, study_id: FromPath[str], round_id: FromPath[str]
) -> dict[str, Any]:
    """Answers when the maps are stored."""
    panel = await _own(request, study_id, round_id)
    pick = await json_body(request, Pick) if await request.body() else Pick()
    mapping = start(panel, pick.model)
    await asyncio.wait([mapping.task])
    if mapping.task.cancelled():
        raise BadInputError("Another model was picked meanwhile.")
    if mapping.problems:
        raise ModelError(" ".join(mapping.problems))
    used = await panel.fieldwork.services.writer.read(maps.models_used, round_id)
    return {"added": mapping.done, "models": used}


def _progress(request: Asking, panel: Panel) -> Response[Any]:
    if (mapping := mapping_of(panel)) and mapping.is_running:
        return page(
            request, "studies/rating/importance_progress.html", panel=panel, mapping=mapping
        )
    return go_to(f"{panel.path}/importance")


async def _own(request: Asking, study_id: str, round_id: str) -> Panel:
    panel = await own_round(request, study_id, round_id)
    if panel.scheme.task != "importance":
        raise BadInputError("Only a round in which source words are marked has importance maps.")
    return panel


ROUTES = [Router("/", route_handlers=[tab, begin, progress, map_all], guards=[experimenters])]
