"""/api/trained-models"""

from typing import Any

import msgspec
from litestar import Response, delete, get, post
from litestar.params import FromPath, FromQuery

from foreword.trained import using
from foreword.trained.lineup import Lineup
from foreword.trained.records import Version
from foreword.web.common import Asking, is_htmx, services_of

MODELS = "/api/trained-models"
MODEL = MODELS + "/{model_id:str}"


@get(MODELS)
async def listing(request: Asking) -> list[dict[str, Any]]:
    lineup = await _lineup(request)
    return [_described(request, lineup, each) for each in lineup.visible(request.auth)]


@post(f"{MODEL}/use")
async def use(
    request: Asking, model_id: FromPath[str], project: FromQuery[str | None] = None
) -> Response[None]:
    await _lineup(request)
    await using.use(services_of(request), request.auth, model_id, project)
    return done(request)


@delete(f"{MODEL}/use", status_code=200)
async def go_back(
    request: Asking, model_id: FromPath[str], project: FromQuery[str | None] = None
) -> Response[None]:
    await _lineup(request)
    await using.go_back(services_of(request), request.auth, model_id, project)
    return done(request)


@delete(MODEL, status_code=200)
async def remove(request: Asking, model_id: FromPath[str]) -> Response[None]:
    await _lineup(request)
    await using.delete(services_of(request), request.auth, model_id)
    return done(request)


async def _lineup(request: Asking) -> Lineup:
    lineup = services_of(request).lineup
    await lineup.settled()
    return lineup


def _described(request: Asking, lineup: Lineup, version: Version) -> dict[str, Any]:
    used_in = [
        use.project_id
        for use in services_of(request).trained.rows.uses
        if (use.owner, use.model) == (request.user, version.name)
        and lineup.in_project(request.auth, use.project_id, use.pair).model == version.name
    ]
    return {"id": version.id, **msgspec.structs.asdict(version), "used_in": used_in}


def done(request: Asking) -> Response[None]:
    is_editor = "/documents/" in request.headers.get("hx-current-url", "")
    again = {"HX-Trigger": "recheck"} if is_editor else {"HX-Refresh": "true"}
    return Response(None, status_code=204, headers=again if is_htmx(request) else {})


ROUTES = [listing, use, go_back, remove]
