"""Letting the team's models learn from a project, and taking that back."""

from litestar import Response, delete, get, put
from litestar.params import FromPath
from litestar.response import Template

from foreword.store import projects, training_consents
from foreword.web.common import Asking, page, services_of
from foreword.web.trained_models import done

CONSENTS = "/api/training-consents"


@get("/team/consent")
async def show(request: Asking) -> Template:
    services = services_of(request)
    await services.lineup.settled()
    return page(
        request,
        "trained/consent.html",
        projects=await services.writer.run(projects.all_of, request.user),
        given=await services.writer.run(training_consents.given_by, request.user),
    )


@get(CONSENTS)
async def listing(request: Asking) -> list[str]:
    return await services_of(request).writer.run(training_consents.given_by, request.user)


@put(CONSENTS + "/{project_id:str}")
async def give(request: Asking, project_id: FromPath[str]) -> Response[None]:
    await services_of(request).writer.run(training_consents.give, request.user, project_id)
    return done(request)


@delete(CONSENTS + "/{project_id:str}", status_code=200)
async def withdraw(request: Asking, project_id: FromPath[str]) -> Response[None]:
    services = services_of(request)
    for *whose, id in await services.writer.run(training_consents.with_ledger_ids):
        if whose == [request.user, project_id]:
            services.directory.note("consent", id)
    await services.writer.run(training_consents.withdraw, request.user, project_id)
    services.erase_soon()
    await services.trained.erased()
    return done(request)


ROUTES = [show, listing, give, withdraw]
