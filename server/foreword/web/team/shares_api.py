"""/api/shares and /api/attachments, which the pages use too."""

from itertools import groupby
from typing import Any

from litestar import Response, delete, get, patch, post
from litestar.params import FromPath, FromQuery
from msgspec import Struct

from foreword.errors import BadInputError
from foreword.library import Name
from foreword.store import collections, opinions, shares
from foreword.store.shares import Share
from foreword.web.collection import PAGE_ENTRIES
from foreword.web.common import Asking, any_body, go_to, is_htmx, services_of
from foreword.web.team.common import SHARE, DocumentKind, Text, answer, find, named, team_of
from foreword_models.assist import Assist
from foreword_models.tags import without_tags


class NewShare(Struct, forbid_unknown_fields=True):
    name: Name
    description: Text = ""
    collection: Name | None = None
    document: Name | None = None
    document_kind: DocumentKind | None = None
    assist: Assist | None = None


class Description(Struct, forbid_unknown_fields=True):
    name: Name | None = None
    description: Text | None = None


class Use(Struct, forbid_unknown_fields=True):
    share: Name
    project: Name | None = None
    document: Name | None = None


@get("/api/shares")
async def list_shares(request: Asking) -> list[dict[str, Any]]:
    return [named(request, it) for it in await services_of(request).writer.run(shares.all_of)]


@post("/api/shares")
async def add_share(request: Asking) -> Response[Any]:
    new, team, person = await any_body(request, NewShare), team_of(request), request.user
    words = new.name.strip(), new.description.strip()
    things = new.collection, new.document, new.document_kind
    if sum(map(bool, things)) != 1 or (new.assist and not new.document_kind):
        raise BadInputError(
            "Name one thing: a collection, a document, or a document_kind with any assist."
        )
    if new.collection:
        share = await team.share_collection(person, *words, new.collection)
    else:
        kind, assist = await team.assist_of(person, new.document, new.document_kind)
        share = await team.share_preset(person, *words, kind, new.assist or assist)
    return go_to(f"/team/{share.id}") if is_htmx(request) else Response(named(request, share))


@get(SHARE)
async def read_share(request: Asking, share_id: FromPath[str]) -> dict[str, Any]:
    return await with_opinions(request, await find(request, share_id))


@patch(SHARE)
async def describe(request: Asking, share_id: FromPath[str]) -> Response[Any]:
    share = await team_of(request).own(request.user, share_id)
    new = await any_body(request, Description)
    unsaid = "" if is_htmx(request) else share.description  # A form leaves out a blank field.
    about = unsaid if new.description is None else new.description
    share = await team_of(request).describe(share, (new.name or share.name).strip(), about.strip())
    return answer(request, named(request, share))


@delete(SHARE)
async def unshare(request: Asking, share_id: FromPath[str]) -> Response[None]:
    await team_of(request).unshare(request.auth, share_id)
    return Response(None, headers={"HX-Redirect": "/team"})


@get(f"{SHARE}/entries")
async def list_entries(
    request: Asking, share_id: FromPath[str], q: FromQuery[str] = ""
) -> dict[str, Any]:
    return await entries_of(request, await find(request, share_id), q)


@get("/api/attachments")
async def list_attachments(request: Asking) -> list[dict[str, Any]]:
    found = await services_of(request).writer.run(shares.attachments, request.user)
    return [each._asdict() for each in found]


@post("/api/attachments")
async def attach(request: Asking) -> Response[Any]:
    use, team = await any_body(request, Use), team_of(request)
    share = await find(request, use.share)
    if use.project if share.kind == "preset" else use.document:
        raise BadInputError(
            "A glossary or a memory is attached to a project. "
            "A preset is applied to a document, or else to your preferences."
        )
    if share.kind == "preset":
        made = await team.apply(request.user, share, use.document)
    else:
        made = await team.attach(request.user, share, use.project)
    return answer(request, made._asdict())


@delete("/api/attachments/{attachment_id:str}", status_code=200)
async def detach(request: Asking, attachment_id: FromPath[str]) -> Response[Any]:
    await team_of(request).detach(request.user, attachment_id)
    return answer(request, {})


async def with_opinions(request: Asking, share: Share) -> dict[str, Any]:
    ratings, comments = await services_of(request).writer.run(opinions.on, share.id)
    return named(request, share) | {
        "ratings": [named(request, each) for each in ratings],
        "comments": [named(request, each) for each in comments],
    }


async def entries_of(request: Asking, share: Share, query: str) -> dict[str, Any]:
    wanted = share.collection_id or "", query.strip(), PAGE_ENTRIES + 1
    variants = await services_of(request).writer.read(collections.search, *wanted)
    entries = [
        [
            {"lang": it.lang, "text": without_tags(it.text), "note": it.note}
            | {"forbidden": it.forbidden}
            for it in texts
        ]
        for _, texts in groupby(variants, lambda each: each.entry)
    ]
    return {"entries": entries[:PAGE_ENTRIES], "has_more": len(entries) > PAGE_ENTRIES}


ROUTES = [
    *(list_shares, add_share, read_share, describe, unshare, list_entries),
    *(list_attachments, attach, detach),
]
