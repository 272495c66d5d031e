"""The list of documents, and what can be done from it."""

import asyncio

from litestar import Response, delete, get, post
from litestar.params import FromPath
from litestar.response import Template
from msgspec import Struct, structs

from foreword import jobs, languages, library, limits
from foreword.errors import BadInputError, NotFoundError
from foreword.formats import registry
from foreword.formats.memories import MEMORY_READERS
from foreword.library import Name, NewDocument
from foreword.store import collections, documents, projects
from foreword.text.sentences import split_source
from foreword.web.common import Asking, form_body, go_to, page, services_of
from foreword.web.files import uploaded
from foreword_frontend import SAMPLES

SAMPLE_DOCUMENTS = {
    "translation": NewDocument(
        "translation", "The night train", source_lang="en", target_lang="fr"
    ),
    "writing": NewDocument("writing", "In praise of public libraries"),
}


class TranslationForm(jobs.JobOptions):
    source: str = ""


class NameForm(Struct):
    name: Name


@get(["/", "/projects/{project_id:str}"])
async def show(request: Asking, project_id: FromPath[str | None] = None) -> Template:
    services = services_of(request)
    services.open_documents.save_all()
    project = await services.writer.run(projects.get, request.user, project_id)
    listings = await services.writer.run(documents.listings, request.user, project.id)
    pairs = ((each.source_lang, each.target_lang) for each in listings if each.source_lang)
    pair = next(pairs, ("en", "fr"))
    return page(
        request,
        "home.html",
        project=project,
        projects=await services.writer.run(projects.all_of, request.user),
        documents=listings,
        openings=await services.writer.run(documents.openings, request.user, project.id),
        collections=await services.writer.run(collections.all_of, request.user, project.id),
        languages=languages.offered(*pair),
        pair=pair,
        team=services.has_team and await services.team.around(request.user, project.id),
        accepted={
            "job": ",".join(registry.FORMATS),
            "memory": ",".join(MEMORY_READERS),
            "glossary": ",".join(registry.GLOSSARY_READERS),
        },
    )


@post("/projects/{project_id:str}/drafts")
async def create_draft(request: Asking, project_id: FromPath[str]) -> Response[str]:
    return await _open_new(request, NewDocument("writing"), project_id, "")


@post("/translations")
async def create_translation(request: Asking) -> Response[str]:
    services = services_of(request)
    uploads, form = await uploaded(request, TranslationForm, limits.FILE_BYTES)
    if bool(uploads) == bool(form.source):
        raise BadInputError("Choose files or paste a text" + (", not both." if uploads else "."))
    project = await services.writer.run(projects.get, request.user, form.project)
    if uploads:
        files = [jobs.File(file.filename, await file.read()) for file in uploads]
        return go_to(f"/documents/{await jobs.import_job(services, request.user, files, form)}")
    new = NewDocument(
        "translation",
        form.title,
        assist=form.assist,
        source_lang=form.source_lang,
        target_lang=form.target_lang,
    )
    return await _open_new(request, new, project.id, form.source.replace("\r\n", "\n"))


@post("/projects/{project_id:str}/samples/{kind:str}")
async def create_sample(
    request: Asking, project_id: FromPath[str], kind: FromPath[str]
) -> Response[str]:
    if kind not in SAMPLE_DOCUMENTS:
        raise NotFoundError("There is no such sample.")
    text = (SAMPLES / f"{kind}.txt").read_text("utf-8").rstrip()
    if kind == "writing":
        new = structs.replace(SAMPLE_DOCUMENTS[kind], text=text)
        return await _open_new(request, new, project_id, "")
    return await _open_new(request, SAMPLE_DOCUMENTS[kind], project_id, text)


async def _open_new(
    request: Asking, new: NewDocument, project_id: str, source: str
) -> Response[str]:
    services = services_of(request)
    await services.writer.run(projects.get, request.user, project_id)
    segments = await asyncio.to_thread(split_source, source, new.source_lang or "en")
    new = structs.replace(new, project=project_id)
    return go_to(f"/documents/{await library.create(services, request.user, new, segments)}")


@post("/documents/{document_id:str}/title")
async def rename(request: Asking, document_id: FromPath[str]) -> Response[str]:
    title = (await form_body(request, NameForm)).name.strip()
    await library.rename(services_of(request), request.user, document_id, title)
    if "stay" in request.query_params:
        return Response("", status_code=204)
    return Response("", status_code=200, headers={"HX-Refresh": "true"})


@delete("/documents/{document_id:str}", status_code=200)
async def remove(request: Asking, document_id: FromPath[str]) -> Response[str]:
    await library.delete(services_of(request), request.user, document_id)
    return Response("", headers={"HX-Refresh": "true"})


@post("/projects")
async def create_project(request: Asking) -> Response[str]:
    name = (await form_body(request, NameForm)).name.strip()
    project = await services_of(request).writer.run(projects.find_or_create, request.user, name)
    return go_to(f"/projects/{project.id}")


@post("/projects/{project_id:str}/name")
async def rename_project(request: Asking, project_id: FromPath[str]) -> Response[str]:
    name = (await form_body(request, NameForm)).name.strip()
    await services_of(request).writer.run(projects.rename, request.user, project_id, name)
    return go_to(f"/projects/{project_id}")


@delete("/projects/{project_id:str}", status_code=200)
async def remove_project(request: Asking, project_id: FromPath[str]) -> Response[str]:
    await library.delete_project(services_of(request), request.user, project_id)
    return go_to("/")


ROUTES = [
    *(show, create_draft, create_translation, create_sample, rename, remove),
    *(create_project, rename_project, remove_project),
]
