"""The Training page of a project, the team or a study."""

from typing import Any

import msgspec
from litestar import Response, get
from litestar.params import FromPath, FromQuery
from litestar.response import Template

from foreword.errors import ForbiddenError, NotFoundError
from foreword.services import Services
from foreword.trained import using
from foreword.trained.records import Version
from foreword.web.common import Asking, page, services_of
from foreword_studies.training import curve, running
from foreword_studies.training.fitting.recipe import Recipe
from foreword_studies.training.starting import missing_extra
from foreword_studies.training.subjects import Naming, subject_of
from foreword_studies.web.common import own_study, studies_of


@get("/training/projects/{project_id:str}")
async def of_project(request: Asking, project_id: FromPath[str]) -> Template:
    return await _page(request, Naming(project_id))


@get("/training/team")
async def of_team(request: Asking) -> Template:
    return await _page(request, Naming(team=True))


@get("/training/studies/{study_id:str}")
async def of_study(
    request: Asking, study_id: FromPath[str], simulated: FromQuery[bool] = False
) -> Template:
    return await _page(request, Naming(study=study_id, simulated=simulated))


@get("/training/runs/{run_id:str}")
async def progress(request: Asking, run_id: FromPath[str]) -> Response[Any]:
    try:
        shown = _shown(request, *await own_run(request, run_id))
    except NotFoundError:
        shown = None
    if not shown or shown["run"].state != "running":
        return Response("", headers={"HX-Refresh": "true"})
    return page(request, "training/progress.html", **shown)


async def own_run(request: Asking, id: str, to_change: bool = False) -> tuple[Services, Version]:
    services = services_of(request)
    await services.lineup.settled()
    version, _ = services.lineup.get(request.auth, id)
    if to_change and not version.may_be_deleted_by(request.auth):
        raise ForbiddenError("Only whoever started a team's run, or an owner, may change it.")
    if version.scope in ("study", "rehearsal"):
        services = (await studies_of(request).public(version.scope_id)).services
    return services, version


async def _page(request: Asking, naming: Naming) -> Template:
    home = services_of(request)
    subject = await subject_of(home, request.auth, naming)
    scope, is_own = subject.scope, subject.scope.kind == "project"
    where = (scope.id, None) if is_own else (None, scope.id)
    return page(
        request,
        "training/page.html",
        scope=scope,
        fieldwork=await own_study(request, naming.study) if naming.study else None,
        naming=msgspec.to_builtins(naming),
        stocks=await subject.stocks(),
        listing=await using.listing(home, request.auth, *where),
        runs=[_shown(request, subject.services, each) for each in subject.versions("training")],
        missing_extra=missing_extra(),
        default_loss=Recipe().loss,
    )


def _shown(request: Asking, services: Services, version: Version) -> dict[str, Any]:
    run, drawn = running.run_of(services, version), None
    if so_far := run.progress:
        drawn = curve.curve_of(so_far.losses, so_far.total if so_far.stage == "training" else 0)
    return {"run": run, "curve": drawn, "may_change": version.may_be_deleted_by(request.auth)}


ROUTES = [of_project, of_team, of_study, progress]
