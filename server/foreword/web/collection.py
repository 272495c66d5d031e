"""The page of one memory or glossary, where an entry can be found and deleted."""

from itertools import groupby

from litestar import Response, delete, get
from litestar.params import FromPath, FromQuery
from litestar.response import Template

from foreword.references import transfer
from foreword.store import collections, projects
from foreword.web.common import Asking, page, services_of
from foreword_models.tags import without_tags

PAGE_ENTRIES = 200


@get("/collections/{collection_id:str}")
async def show(request: Asking, collection_id: FromPath[str], q: FromQuery[str] = "") -> Template:
    writer = services_of(request).writer
    collection = await writer.run(collections.get, request.user, None, collection_id)
    variants = await writer.run(collections.search, collection.id, q.strip(), PAGE_ENTRIES + 1)
    plain = (variant._replace(text=without_tags(variant.text)) for variant in variants)
    entries = [(entry, list(texts)) for entry, texts in groupby(plain, lambda each: each.entry)]
    return page(
        request,
        "collection.html",
        collection=collection,
        project=await writer.run(projects.get, request.user, collection.project_id),
        entries=entries[:PAGE_ENTRIES],
        has_more=len(entries) > PAGE_ENTRIES,
        query=q,
    )


@delete("/collections/{collection_id:str}/entries/{entry:int}", status_code=200)
async def remove(
    request: Asking, collection_id: FromPath[str], entry: FromPath[int]
) -> Response[str]:
    await transfer.delete_entry(services_of(request), request.user, collection_id, entry)
    return Response("")


ROUTES = [show, remove]
