"""Documents as files, and what only a translation has: checks, a count of matches, and terms."""

import asyncio
from typing import Annotated, Any, Literal

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery
from msgspec import Meta, Struct

from foreword import jobs, library, limits
from foreword.errors import BadInputError
from foreword.proofreader import Proofreader
from foreword.references import transfer
from foreword.references.analysis import analyse
from foreword.store import documents, segments
from foreword.web.common import Asking, any_body, page, services_of
from foreword.web.files import download, require, uploaded
from foreword.web.references import confirmed_as_tmx


class NewTerm(Struct, forbid_unknown_fields=True):
    source: library.Name
    target: library.Name
    note: Annotated[str, Meta(max_length=2000)] = ""


@post("/api/documents/import")
async def import_files(request: Asking) -> dict[str, str]:
    uploads, options = await uploaded(request, jobs.JobOptions, limits.FILE_BYTES)
    files = [jobs.File(file.filename, await file.read()) for file in require(uploads)]
    return {"id": await jobs.import_job(services_of(request), request.user, files, options)}


@get("/api/documents/{document_id:str}/export")
async def export(
    request: Asking,
    document_id: FromPath[str],
    format: FromQuery[Literal["tmx", "docx"] | None] = None,
) -> Response[bytes]:
    services = services_of(request)
    if format != "tmx":
        return download(*await jobs.export(services, request.user, document_id, format == "docx"))
    services.open_documents.save(document_id)
    job = await services.writer.run(documents.heading, request.user, document_id)
    rows = await services.writer.run(segments.confirmed, job.project_id)
    return confirmed_as_tmx(job.title, [row for row in rows if row.document_id == job.id])


@get("/api/documents/{document_id:str}/checks")
async def checks(request: Asking, document_id: FromPath[str]) -> list[dict[str, object]]:
    services = services_of(request)
    job = await services.open_documents.read(request.user, document_id)
    open_ones = [
        s for s in job.segments.values() if s.source and (s.text or s.confirmed) and not s.locked
    ]
    found = await Proofreader(services, request.user, job).check(open_ones)
    return [
        {"segment": segment.id, "findings": findings}
        for segment, findings in zip(open_ones, found, strict=True)
        if findings
    ]


@get("/api/documents/{document_id:str}/analysis")
async def analysis(request: Asking, document_id: FromPath[str]) -> Response[Any]:
    services = services_of(request)
    job = await services.open_documents.read(request.user, document_id)
    if job.kind != "translation":
        raise BadInputError("Only a translation has matches.")
    desk = await services.cabinet.desk(request.user, job)
    bands = await asyncio.to_thread(analyse, job.segments.values(), desk)
    if "hx-request" in request.headers:
        return page(request, "analysis.html", bands=bands)
    return Response(bands)


@post("/api/documents/{document_id:str}/terms", status_code=204)
async def add_term(request: Asking, document_id: FromPath[str]) -> None:
    services = services_of(request)
    term = await any_body(request, NewTerm)
    job = await services.writer.run(documents.heading, request.user, document_id)
    if job.kind != "translation":
        raise BadInputError("Only a translation has terms.")
    await transfer.add_term(services, request.user, job, term.source, term.target, term.note)


ROUTES = [import_files, export, checks, analysis, add_term]
