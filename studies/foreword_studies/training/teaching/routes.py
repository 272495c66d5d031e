"""The pages and the API of teaching."""

from typing import Any, Literal

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery
from litestar.response import Template
from msgspec import Struct, field

from foreword.store import documents, projects, rules
from foreword.web import rules_api
from foreword.web.common import Asking, any_body, go_to, is_htmx, page, services_of
from foreword_studies.training.running import run_of
from foreword_studies.training.teaching import proposals, syllabus, training_in
from foreword_studies.training.teaching.proposing import digest
from foreword_studies.training.teaching.syllabus import LISTED, MOST_LISTED, Syllabus


class Decision(Struct, forbid_unknown_fields=True):
    decision: Literal["approve", "reject"]
    never: str | None = None
    write: str | None = None
    instead_of: str | None = field(default=None, name="for")
    source: str = ""


@get("/training/documents/{document_id:str}/order")
async def order_page(
    request: Asking, document_id: FromPath[str], count: FromQuery[int] = LISTED
) -> Template:
    """The page comes at once, and then asks for its list."""
    services = services_of(request)
    job = await services.writer.run(documents.heading, request.user, document_id)
    syllabus.check(job, count)
    if not is_htmx(request):
        return page(request, "teaching/order.html", job=job, count=count)
    found = await syllabus.syllabus(services, request.user, document_id, count)
    more = min(3 * count, MOST_LISTED) if len(found.segments) == count < MOST_LISTED else 0
    return page(request, "teaching/order_list.html", job=job, found=found, more=more)


@get("/api/training/documents/{document_id:str}/order")
async def order(
    request: Asking, document_id: FromPath[str], count: FromQuery[int] = LISTED
) -> Syllabus:
    return await syllabus.syllabus(services_of(request), request.user, document_id, count)


@get("/training/projects/{project_id:str}/proposed-rules")
async def proposals_page(request: Asking, project_id: FromPath[str]) -> Template:
    services = services_of(request)
    project = await services.writer.run(projects.get, request.user, project_id)
    if not is_htmx(request):
        return page(request, "teaching/proposed.html", project=project)
    found = await proposals.proposed(services, request.user, project_id)
    listings = await services.writer.run(documents.listings, request.user, project_id)
    return page(
        request,
        "teaching/proposed_list.html",
        project=project,
        proposals=[(each, rules_api.fields_of(each.rule)) for each in found],
        titles={listing.id: listing.title for listing in listings},
    )


@get("/api/training/projects/{project_id:str}/proposed-rules")
async def list_proposals(request: Asking, project_id: FromPath[str]) -> list[dict[str, object]]:
    return [
        {
            "rule": rules_api.fields_of(each.rule),
            "changed": each.changed,
            "chances": each.chances,
            "evidence": each.evidence,
        }
        for each in await proposals.proposed(services_of(request), request.user, project_id)
    ]


@post("/api/training/projects/{project_id:str}/proposed-rules", status_code=200)
async def decide(request: Asking, project_id: FromPath[str]) -> Response[Any]:
    services = services_of(request)
    await services.writer.run(projects.get, request.user, project_id)
    said = await any_body(request, Decision)
    new = rules_api.NewRule(project_id, None, said.never, said.write, said.instead_of, said.source)
    rule = rules_api.checked(new)
    if said.decision == "approve":
        await rules_api.add(services, request.user, new)
    # An approved one too, or deleting its rule would bring the proposal back.
    await services.writer.run(rules.settle, project_id, digest(rule))
    if is_htmx(request):
        return page(request, "teaching/decided.html", rule=rule, decision=said.decision)
    return Response(said)


@post("/api/training/rules/{rule_id:str}", status_code=202)
async def train_in(request: Asking, rule_id: FromPath[str]) -> Response[Any]:
    services = services_of(request)
    version = await training_in.start(services, request.auth, rule_id)
    if is_htmx(request):
        return go_to(f"/training/projects/{version.scope_id}")
    return Response(run_of(services, version))


ROUTES = [order_page, order, proposals_page, list_proposals, decide, train_in]
