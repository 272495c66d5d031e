"""/api/documents"""

from litestar import delete, get, patch, post
from litestar.params import FromPath
from msgspec import Struct

from foreword import library
from foreword.store import documents
from foreword.web.common import Asking, json_body, services_of

FACTS = (
    *("id", "kind", "title", "source_lang", "target_lang", "assist", "revision"),
    *("project_id", "file_name", "remarks"),
)


class Renaming(Struct, forbid_unknown_fields=True):
    title: library.Name


@post("/api/documents")
async def create(request: Asking) -> dict[str, str]:
    new = await json_body(request, library.NewDocument)
    return {"id": await library.create(services_of(request), request.user, new)}


@get("/api/documents")
async def list_all(request: Asking) -> list[dict[str, object]]:
    services = services_of(request)
    services.open_documents.save_all()
    return [row._asdict() for row in await services.writer.run(documents.listings, request.user)]


@get("/api/documents/{document_id:str}")
async def read(request: Asking, document_id: FromPath[str]) -> dict[str, object]:
    document = await services_of(request).open_documents.read(request.user, document_id)
    return {name: getattr(document, name) for name in FACTS} | {
        "segments": document.describe_segments()
    }


@patch("/api/documents/{document_id:str}", status_code=204)
async def rename(request: Asking, document_id: FromPath[str]) -> None:
    title = (await json_body(request, Renaming)).title.strip()
    await library.rename(services_of(request), request.user, document_id, title)


@delete("/api/documents/{document_id:str}")
async def remove(request: Asking, document_id: FromPath[str]) -> None:
    await library.delete(services_of(request), request.user, document_id)


ROUTES = [create, list_all, read, rename, remove]
