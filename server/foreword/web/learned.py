"""The page of what a project has learned."""

from typing import get_args

from litestar import Response, delete, get, post
from litestar.params import FromPath, FromQuery
from litestar.response import Template
from msgspec import Struct

from foreword import limits
from foreword.library import Name
from foreword.references import learned
from foreword.store import documents, learning, projects, rules
from foreword.web import rules_api
from foreword.web.common import Asking, form_body, page, services_of
from foreword_models.learning.inventory import Kind
from foreword_models.prediction.steering.spot import plain

PAGE_ITEMS = 20
FOUND_ITEMS = 200


class RuleForm(Struct):
    text: str
    replacement: str | None = None
    source: str = ""


class ItemForm(Struct):
    text: Name


@get("/projects/{project_id:str}/learned")
async def show(
    request: Asking,
    project_id: FromPath[str],
    q: FromQuery[str] = "",
    more: FromQuery[Kind | None] = None,
) -> Template:
    services, wanted = services_of(request), _folded(q.strip())
    writer = services.writer
    project = await writer.run(projects.get, request.user, project_id)
    erasures = await writer.run(learning.erasures, project.id)
    items = [
        item
        for item in await learned.items(services, project.id, erasures)
        if (wanted in _folded(item.text) if wanted else item.kind != "word")
    ]
    stored = await writer.run(rules.all_of, request.user, project.id)
    listings = await writer.run(documents.listings, request.user, project.id)
    return page(
        request,
        "learned.html",
        project=project,
        query=q,
        rules=[rule for rule in stored if wanted in _folded("\n".join(rule.rule))],
        translates=any(listing.kind == "translation" for listing in listings),
        items={kind: [item for item in items if item.kind == kind] for kind in get_args(Kind)},
        shown={kind: FOUND_ITEMS if kind == more else PAGE_ITEMS for kind in get_args(Kind)},
        more=more,
        titles={listing.id: listing.title for listing in listings},
        erased=erasures.item_count,
        longest=limits.RULE_CHARACTERS,
    )


@post("/projects/{project_id:str}/learned/rules")
async def add_rule(request: Asking, project_id: FromPath[str]) -> Response[str]:
    services, form = services_of(request), await form_body(request, RuleForm)
    await services.writer.run(projects.get, request.user, project_id)
    rule = rules_api.NewRule(project_id, never=form.text, source=form.source)
    if form.replacement:
        rule = rules_api.NewRule(
            project_id, write=form.replacement, instead_of=form.text, source=form.source
        )
    await rules_api.add(services, request.user, rule)
    return _refresh()


@post("/projects/{project_id:str}/learned/erased")
async def erase(request: Asking, project_id: FromPath[str]) -> Response[str]:
    text = (await form_body(request, ItemForm)).text
    await learned.erase(services_of(request), request.user, project_id, text)
    return Response("", status_code=200)


@delete("/projects/{project_id:str}/learned/erased", status_code=200)
async def restore(request: Asking, project_id: FromPath[str]) -> Response[str]:
    await learned.restore(services_of(request), request.user, project_id)
    return _refresh()


@delete("/projects/{project_id:str}/learned", status_code=200)
async def erase_all(request: Asking, project_id: FromPath[str]) -> Response[str]:
    await learned.erase_all(services_of(request), request.user, project_id)
    return _refresh()


def _refresh() -> Response[str]:
    return Response("", status_code=200, headers={"HX-Refresh": "true"})


def _folded(text: str) -> str:
    return plain(text).casefold()


ROUTES = [show, add_rule, erase, restore, erase_all]
