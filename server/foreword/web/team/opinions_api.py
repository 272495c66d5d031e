"""Ratings, comments and recommendations."""

from typing import Annotated, Any, Literal

from litestar import Response, delete, get, post, put
from litestar.params import FromPath
from msgspec import Meta, Struct, structs

from foreword.sharing import limits
from foreword.store import opinions, shares
from foreword.web.common import Asking, any_body, is_htmx, page, services_of
from foreword.web.team.common import SHARE, answer, named, team_of


class Rating(Struct, forbid_unknown_fields=True):
    stars: Annotated[int, Meta(ge=1, le=5)] | Literal["1", "2", "3", "4", "5"]


class Comment(Struct, forbid_unknown_fields=True):
    text: Annotated[str, Meta(pattern=r"\S", max_length=limits.TEXT_CHARACTERS)]


@put(f"{SHARE}/rating")
async def rate(request: Asking, share_id: FromPath[str]) -> Response[Any]:
    stars = int((await any_body(request, Rating)).stars)
    team_of(request).check_member(request.user)
    await services_of(request).writer.run(opinions.rate, share_id, request.user, stars)
    return _changed(request, {"stars": stars})


@delete(f"{SHARE}/rating", status_code=200)
async def unrate(request: Asking, share_id: FromPath[str]) -> Response[Any]:
    await services_of(request).writer.run(opinions.rate, share_id, request.user, None)
    services_of(request).erase_soon()
    return _changed(request, {})


@post(f"{SHARE}/comments")
async def comment(request: Asking, share_id: FromPath[str]) -> Response[Any]:
    text = (await any_body(request, Comment)).text.strip()
    team_of(request).check_member(request.user)
    made = await services_of(request).writer.run(opinions.comment, share_id, request.user, text)
    return _changed(request, named(request, made))


@delete("/api/share-comments/{comment_id:str}", status_code=200)
async def delete_comment(request: Asking, comment_id: FromPath[str]) -> Response[Any]:
    author = None if request.auth.is_owner else request.user
    await services_of(request).writer.run(opinions.delete_comment, comment_id, author)
    services_of(request).erase_soon()
    return _changed(request, {})


@get("/api/recommendations")
async def recommendations(request: Asking) -> Response[Any]:
    writer = services_of(request).writer
    await team_of(request).adviser.refresh(request.user)
    recommended, standings = await writer.run(opinions.advice_for, request.user)
    listed = {share.id: share for share in await writer.run(shares.all_of)}
    found = {
        "recommended": [
            each._asdict() | {"name": share.name, "kind": share.kind}
            for each in recommended
            if (share := listed.get(each.share_id))
        ],
        "standings": [
            {"accuracy" if key == "right" else key: it for key, it in structs.asdict(each).items()}
            for each in standings
        ],
    }
    return page(request, "team/advice.html", **found) if is_htmx(request) else Response(found)


def _changed(request: Asking, body: object) -> Response[Any]:
    team_of(request).adviser.forget()
    return answer(request, body)


ROUTES = [rate, unrate, comment, delete_comment, recommendations]
