"""/rate: a rater's personal address, which always shows the page that they are at."""

from typing import Any

import msgspec
from litestar import Response, get, post
from litestar.params import FromPath

from foreword.errors import BadInputError
from foreword.web.common import Asking, json_body
from foreword_studies.rating.fairness.course import was_labelled
from foreword_studies.rating.judging import joining
from foreword_studies.rating.judging.changes import changes
from foreword_studies.rating.judging.turns import (
    ANSWER_BYTES,
    FIELD_CHARACTERS,
    Answer,
    take,
    turn_of,
)
from foreword_studies.rating.judging.visiting import (
    ADDRESS,
    Visit,
    rater_page,
    visit,
)
from foreword_studies.rating.rounds.changing import erase_rater
from foreword_studies.rating.rounds.finding import by_secret
from foreword_studies.store.rating_tables import TRYING
from foreword_studies.web.common import FORM_BYTES, form_of, onward, wants_json


@get(ADDRESS)
async def show(request: Asking, alias: FromPath[str], secret: FromPath[str]) -> Response[Any]:
    panel, rater = await by_secret(request, alias, secret)
    if rater is None:
        return joining.welcome(request, panel, None)
    here = Visit(panel, rater)
    if wants_json(request):
        return Response(await _whats_next(here))
    shown = await panel.next_turn(rater)
    if not isinstance(shown, str):
        first = msgspec.json.encode(turn_of(panel, shown)).decode()
        return here.page("desk.html", first=first, most=FIELD_CHARACTERS)
    if shown == "invited":
        return joining.welcome(request, panel, rater)
    if shown == "lesson":
        return onward(request, f"{here.link}/lesson")
    if shown == "guidelines":
        read = panel.all_guidelines.get(panel.raters[rater].guidelines or 0)
        changed = changes(read.text, panel.guidelines.text) if read else []
        return here.page("guidelines.html", read=read and read.version, changes=changed)
    has_rated = any(turn.purpose != "qualification" for turn in panel.turns[rater].values())
    outcome = "nothing" if shown == "finished" and not has_rated else shown
    has_joined = panel.raters[rater].status not in ("invited", *TRYING)
    code = has_joined and panel.completion_code(rater)
    return here.page("end.html", outcome=outcome, code=code, was_labelled=was_labelled(*here))


@post(f"{ADDRESS}/guidelines", status_code=200, request_max_body_size=FORM_BYTES)
async def note_read(request: Asking, alias: FromPath[str], secret: FromPath[str]) -> Response[Any]:
    here = await visit(request, alias, secret)
    versions = {str(version): version for version in range(1, here.panel.guidelines.version + 1)}
    if (version := versions.get((await form_of(request)).get("version", [""])[-1])) is None:
        raise BadInputError("`version` names no version of the guidelines.")
    await here.panel.note_read(here.rater, version)
    return onward(request, here.link)


@post(f"{ADDRESS}/answers", status_code=200, request_max_body_size=ANSWER_BYTES)
async def answer(request: Asking, alias: FromPath[str], secret: FromPath[str]) -> dict[str, Any]:
    here = await visit(request, alias, secret)
    reply = await take(here, await json_body(request, Answer))
    # The next turn's time starts when it is shown, which is after any feedback has been read.
    return reply if "feedback" in reply else reply | await _whats_next(here)


@get(f"{ADDRESS}/withdraw")
async def ask_to_withdraw(
    request: Asking, alias: FromPath[str], secret: FromPath[str]
) -> Response[Any]:
    return (await visit(request, alias, secret)).page("withdraw.html")


@post(f"{ADDRESS}/withdraw", status_code=200)
async def withdraw(request: Asking, alias: FromPath[str], secret: FromPath[str]) -> Response[Any]:
    here = await visit(request, alias, secret)
    context = here.context() | {"link": "", "is_erased": True, "was_labelled": was_labelled(*here)}
    await erase_rater(*here)
    return rater_page("end.html", outcome="withdrawn", **context)


async def _whats_next(here: Visit) -> dict[str, Any]:
    shown = await here.panel.next_turn(here.rater)
    if isinstance(shown, str):
        return {"go": here.link, "pause": shown}
    return {"next": turn_of(here.panel, shown)}


ROUTES = [show, joining.join, note_read, answer, ask_to_withdraw, withdraw]
