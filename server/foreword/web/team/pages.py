"""The Team page, the page that asks before sharing, and each share's own."""

import asyncio
from typing import Any

from litestar import get
from litestar.params import FromPath, FromQuery
from litestar.response import Template

from foreword.sharing import limits, presets
from foreword.sharing.listing import Filter
from foreword.sharing.voting import FILE_WEIGHT
from foreword.store import collections, projects, shares
from foreword.web import common
from foreword.web.common import Asking, services_of
from foreword.web.team.common import DocumentKind, find, named, team_of
from foreword.web.team.shares_api import entries_of, with_opinions
from foreword.web.team.terms_api import board_of, weights_of
from foreword_models.aggregation.plantnet import NEWCOMER


@get("/team")
async def overview(request: Asking) -> Template:
    writer = services_of(request).writer
    listed = await writer.run(shares.all_of)
    shared = {share.collection_id for share in listed}
    own = await writer.run(collections.all_of, request.user)
    return _page(
        request,
        "overview",
        shares=[named(request, share) for share in listed],
        used={each.share_id for each in await writer.run(shares.attachments, request.user)},
        private=[each for each in own if not each.document_id and each.id not in shared],
        projects={it.id: it.name for it in await writer.run(projects.all_of, request.user)},
    )


@get("/team/new")
async def ask_first(
    request: Asking,
    collection: FromQuery[str | None] = None,
    document: FromQuery[str | None] = None,
    document_kind: FromQuery[DocumentKind | None] = None,
) -> Template:
    if collection:
        held = await services_of(request).writer.run(
            collections.get, request.user, None, collection
        )
        return _page(request, "new", collection=held, thing={"collection": collection})
    kind, assist = await team_of(request).assist_of(request.user, document, document_kind)
    settings = presets.described(presets.settings_of(assist))
    thing = {"document": document} if document else {"document_kind": kind}
    return _page(request, "new", document_kind=kind, settings=settings, thing=thing)


@get("/team/{share_id:str}")
async def show_share(
    request: Asking,
    share_id: FromPath[str],
    q: FromQuery[str] = "",
    show: FromQuery[Filter] = "all",
    page: FromQuery[int] = 1,
) -> Template:
    share, writer = await find(request, share_id), services_of(request).writer
    contents: dict[str, Any]
    if share.kind == "glossary":
        board = await board_of(request, share)
        listing = await asyncio.to_thread(board.page, q, show, page, team_of(request).name_of)
        contents = {"listing": listing, "show": show, "weights": weights_of(request, board)}
        contents |= {"newcomer": NEWCOMER, "file_weight": FILE_WEIGHT}
    elif share.kind == "memory":
        contents = await entries_of(request, share, q)
    else:
        contents = {"settings": presets.described(share.settings or {})}
    used = await writer.run(shares.attachments, request.user)
    return _page(
        request,
        "share",
        share=await with_opinions(request, share),
        uses={each.project_id: each.id for each in used if each.share_id == share.id},
        projects=await writer.run(projects.all_of, request.user),
        query=q,
        **contents,
    )


def _page(request: Asking, name: str, **context: Any) -> Template:
    return common.page(request, f"team/{name}.html", longest=limits.TEXT_CHARACTERS, **context)


ROUTES = [overview, ask_first, show_share]
