"""A shared glossary's terms, and the votes on them."""

import asyncio
from typing import Any, Literal
from urllib.parse import urlencode

from litestar import Response, delete, get, post
from litestar.params import FromPath, FromQuery
from msgspec import Struct

from foreword.errors import BadInputError
from foreword.formats import registry
from foreword.languages import Language
from foreword.library import Name
from foreword.sharing.listing import Board, Filter, Page, Pair
from foreword.store.shares import Share
from foreword.web.common import Asking, any_body, go_to
from foreword.web.files import download
from foreword.web.team.common import SHARE, Text, answer, find, named, team_of


class Ballot(Struct, forbid_unknown_fields=True):
    source: Name
    target: Name
    note: Text = ""
    source_lang: Language | None = None
    target_lang: Language | None = None


@get(f"{SHARE}/terms")
async def list_terms(
    request: Asking,
    share_id: FromPath[str],
    q: FromQuery[str] = "",
    show: FromQuery[Filter] = "all",
    page: FromQuery[int] = 1,
) -> Page:
    board = await board_of(request, await find(request, share_id))
    return await asyncio.to_thread(board.page, q, show, page, team_of(request).name_of)


@post(f"{SHARE}/votes", status_code=200)
async def vote(request: Asking, share_id: FromPath[str]) -> Response[Any]:
    share, team = await find(request, share_id), team_of(request)
    ballot = await any_body(request, Ballot)
    pair = _pair(share, ballot.source_lang, ballot.target_lang)
    typed = ballot.source, ballot.target, ballot.note
    board, term = await team.boards.vote(share, pair, request.user, typed)
    if "proposing" in request.query_params:  # The page then shows that term.
        found = {"source_lang": pair[0], "target_lang": pair[1], "q": term}
        return go_to(f"/team/{share.id}?{urlencode(found)}")
    return answer(request, board.term(term, team.name_of))


@delete(f"{SHARE}/votes", status_code=200)
async def withdraw(
    request: Asking, share_id: FromPath[str], source: FromQuery[str]
) -> Response[Any]:
    share = await find(request, share_id)
    await team_of(request).boards.withdraw(share, _asked_pair(request, share), source, request.user)
    return answer(request, {})


@delete(f"{SHARE}/terms", status_code=200)
async def strike(
    request: Asking, share_id: FromPath[str], source: FromQuery[str], target: FromQuery[str]
) -> Response[Any]:
    share = await team_of(request).own(request.user, share_id)
    await team_of(request).boards.strike(share, _asked_pair(request, share), source, target)
    return answer(request, {})


@get(f"{SHARE}/weights")
async def list_weights(request: Asking, share_id: FromPath[str]) -> list[dict[str, Any]]:
    return weights_of(request, await board_of(request, await find(request, share_id)))


@get(f"{SHARE}/export")
async def export(
    request: Asking,
    share_id: FromPath[str],
    format: FromQuery[Literal["tbx", "csv", "xlsx"]] = "csv",
) -> Response[bytes]:
    share = await find(request, share_id)
    board = await board_of(request, share)
    write, media_type = registry.GLOSSARY_WRITERS[format]
    data = await asyncio.to_thread(lambda: write(list(board.in_force())))
    return download(f"{share.name}.{format}", data, media_type)


async def board_of(request: Asking, share: Share) -> Board:
    return await team_of(request).boards.get(share, _asked_pair(request, share))


def weights_of(request: Asking, board: Board) -> list[dict[str, Any]]:
    ranked = sorted(board.tally.trust.values(), key=lambda each: (-each.weight, -each.votes))
    return [named(request, each) for each in ranked]


def _asked_pair(request: Asking, share: Share) -> Pair:
    """On the page, changing only the source language turns a pair round."""
    source, target = map(request.query_params.get, ("source_lang", "target_lang"))
    return _pair(share, source, None if target == source else target)


def _pair(share: Share, source: str | None, target: str | None) -> Pair:
    """By default, the glossary's first two languages."""
    if share.kind != "glossary":
        raise BadInputError(f"Only a glossary has terms, and this is a {share.kind}.")
    source = source or next((it for it in share.languages if it != target), "")
    target = target or next((it for it in share.languages if it != source), "")
    if source == target or not {source, target} <= set(share.languages):
        raise BadInputError(
            f"Choose two of the glossary's languages: {', '.join(share.languages)}."
        )
    return source, target


ROUTES = [list_terms, vote, withdraw, strike, list_weights, export]
