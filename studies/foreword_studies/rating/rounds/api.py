"""The rounds under /api, which the experimenter's pages use too."""

import asyncio
from typing import Annotated, Any

from litestar import Response, delete, get, patch, post
from litestar.params import FromPath
from msgspec import Meta, Struct

from foreword.limits import NAME_CHARACTERS
from foreword.web.common import Asking, json_body
from foreword_studies.rating.rounds import changing, limits, ordering, trying
from foreword_studies.rating.rounds.finding import add_round, own_round
from foreword_studies.rating.rounds.panel import Panel
from foreword_studies.store import rounds
from foreword_studies.web.common import own_study, studies_of

ROUNDS = "/api/studies/{study_id:str}/rounds"
ROUND = f"{ROUNDS}/{{round_id:str}}"
Long = Annotated[str, Meta(max_length=limits.GUIDELINE_CHARACTERS)]


class Adjustment(Struct, forbid_unknown_fields=True):
    is_open: bool | None = None
    scheme: dict[str, Any] = {}


class Revision(Struct, forbid_unknown_fields=True):
    text: Long | None = None
    item: int | None = None
    """It becomes an example, with the note."""
    note: Long = ""


class Inviting(Struct, forbid_unknown_fields=True):
    count: Annotated[int, Meta(ge=0, le=limits.RATERS)] = 0
    authors: bool = False
    """One for each participant or author with a text in the round."""


class Exclusion(Struct, forbid_unknown_fields=True):
    excluded: Annotated[str, Meta(max_length=NAME_CHARACTERS)]


class Trying(Struct, forbid_unknown_fields=True):
    aim: trying.Aim = "previewing"
    item: int | None = None


@post(ROUNDS, request_max_body_size=limits.FILE_BYTES)
async def add(request: Asking, study_id: FromPath[str]) -> dict[str, Any]:
    fieldwork = await own_study(request, study_id)
    return _summary(await add_round(fieldwork, await ordering.ordered(request, fieldwork)))


@post("/api/rounds", request_max_body_size=limits.FILE_BYTES)
async def add_alone(request: Asking) -> dict[str, Any]:
    contents = await ordering.ordered(request, None)

    async def in_new_study() -> Panel:
        async with studies_of(request).for_ratings(request.auth, contents.round.title) as fieldwork:
            return await add_round(fieldwork, contents)

    return _summary(await asyncio.shield(in_new_study()))


@get(ROUNDS)
async def list_all(request: Asking, study_id: FromPath[str]) -> list[dict[str, Any]]:
    listed = await (await own_study(request, study_id)).services.writer.read(rounds.listed)
    return [
        {"id": it.id, "title": it.title, "task": it.scheme.task, "is_open": it.is_open}
        | {"items": items, "raters": raters, "answers": answers}
        for it, items, raters, answers, _ in listed
    ]


@get(ROUND)
async def read(request: Asking, study_id: FromPath[str], round_id: FromPath[str]) -> dict[str, Any]:
    return _summary(await own_round(request, study_id, round_id))


@patch(ROUND, status_code=204)
async def adjust(request: Asking, study_id: FromPath[str], round_id: FromPath[str]) -> None:
    panel = await own_round(request, study_id, round_id)
    wanted = await json_body(request, Adjustment)
    await changing.adjust(panel, wanted.is_open, wanted.scheme)


@delete(ROUND, status_code=200)
async def remove(
    request: Asking, study_id: FromPath[str], round_id: FromPath[str]
) -> Response[str]:
    await changing.delete(panel := await own_round(request, study_id, round_id))
    return Response("", headers={"HX-Redirect": f"/studies/{panel.fieldwork.id}/rounds"})


@post(f"{ROUND}/guidelines")
async def revise(
    request: Asking, study_id: FromPath[str], round_id: FromPath[str]
) -> dict[str, Any]:
    panel, wanted = await own_round(request, study_id, round_id), await json_body(request, Revision)
    await changing.revise(panel, wanted.text, wanted.item, wanted.note)
    return {"version": panel.guidelines.version}


@post(f"{ROUND}/invitations")
async def invite(request: Asking, study_id: FromPath[str], round_id: FromPath[str]) -> list[Any]:
    panel, wanted = await own_round(request, study_id, round_id), await json_body(request, Inviting)
    made = await changing.invite(panel, wanted.count, wanted.authors)
    return [{"rater": it, "for": panel.tied_to(it), "link": panel.link_of(it)} for it in made]


@post(f"{ROUND}/trials")
async def try_out(
    request: Asking, study_id: FromPath[str], round_id: FromPath[str]
) -> dict[str, str]:
    panel, wanted = await own_round(request, study_id, round_id), await json_body(request, Trying)
    return {"go": await trying.begin(panel, wanted.aim, wanted.item)}


@delete(f"{ROUND}/items/{{item:int}}/answer", status_code=200)
async def clear_answer(
    request: Asking, study_id: FromPath[str], round_id: FromPath[str], item: FromPath[int]
) -> Response[str]:
    await changing.clear_answer(await own_round(request, study_id, round_id), item)
    return Response("", headers={"HX-Refresh": "true"})


@patch(f"{ROUND}/raters/{{rater:path}}", status_code=204)
async def exclude(
    request: Asking, study_id: FromPath[str], round_id: FromPath[str], rater: FromPath[str]
) -> None:
    panel = await own_round(request, study_id, round_id)
    await changing.exclude(panel, rater[1:], (await json_body(request, Exclusion)).excluded)


@delete(f"{ROUND}/raters/{{rater:path}}", status_code=200)
async def erase(
    request: Asking, study_id: FromPath[str], round_id: FromPath[str], rater: FromPath[str]
) -> Response[str]:
    await changing.erase_rater(await own_round(request, study_id, round_id), rater[1:])
    return Response("", headers={"HX-Refresh": "true"})


def _summary(panel: Panel) -> dict[str, Any]:
    return {
        "id": panel.round.id,
        "study": panel.fieldwork.id,
        "title": panel.round.title,
        "is_open": panel.round.is_open,
        "link": panel.open_link,
        "page": panel.path,
        "scheme": panel.scheme,
        "guidelines": panel.guidelines.version,
        "progress": panel.schedule.pool.tally()._asdict(),
    }


ROUTES = [add, add_alone, list_all, read, adjust, remove]
ROUTES += [revise, invite, try_out, clear_answer, exclude, erase]
