"""The welcome. Nothing is stored until its form is sent, so a link's preview makes nobody."""

import re
import secrets
from collections.abc import Mapping
from typing import Any

from litestar import Response, post
from litestar.params import FromPath

from foreword import limits
from foreword.errors import BadInputError
from foreword.web.common import Asking, services_of
from foreword_studies.participation.arriving import PARAMETERS
from foreword_studies.rating.judging.visiting import ADDRESS, rater_page
from foreword_studies.rating.rounds.admitting import admit
from foreword_studies.rating.rounds.finding import by_secret
from foreword_studies.rating.rounds.panel import Panel
from foreword_studies.web.common import FORM_BYTES, form_of, onward
from foreword_studies.web.joining import COOKIE_SECONDS

COOKIE = "foreword_rater"
BACKGROUND = {
    "first_language": ("Your first language", ()),
    "other_languages": ("Other languages that you read well", ()),
    "experience": (
        "Your experience of judging, editing or translating texts",
        ("None", "Some", "It is my field of study", "It is my profession"),
    ),
    "age": ("Your age", ("Under 25", "25 to 39", "40 to 59", "60 or over")),
}
_RECRUITERS_IDS = {names[0].casefold() for names in PARAMETERS.values()}


def welcome(
    request: Asking,
    panel: Panel,
    rater: str | None,
    given: Mapping[str, str] | None = None,
    problem: str = "",
) -> Response[Any]:
    earlier = None if rater else panel.by_key.get(request.cookies.get(COOKIE, ""))
    resumed = earlier and panel.link_of(earlier)
    if not panel.round.is_open:
        return rater_page("end.html", 403, panel=panel, outcome="closed", resumed=resumed)
    ids = [it for name, it in request.query_params.items() if name.casefold() in _RECRUITERS_IDS]
    return rater_page(
        "welcome.html",
        400 if problem else 200,
        panel=panel,
        action=panel.link_of(rater) if rater else panel.open_link,
        ticket=secrets.token_hex(16),
        given=given or {"recruited": "".join(ids[:1])},
        asks_identity=panel.asks_identity and not (rater and _is_tied(panel, rater)),
        background=BACKGROUND,
        most=limits.NAME_CHARACTERS,
        problem=problem,
        resumed=resumed,
    )


@post(ADDRESS, status_code=200, request_max_body_size=FORM_BYTES)
async def join(request: Asking, alias: FromPath[str], secret: FromPath[str]) -> Response[Any]:
    form = await form_of(request)
    panel, invited = await by_secret(request, alias, secret)
    given = {name: values[-1].strip() for name, values in form.items()}
    try:
        rater = await _admit(panel, invited, given, request.client.host if request.client else "")
    except BadInputError as error:
        if "text/html" not in request.headers.get("accept", ""):
            raise
        return welcome(request, panel, invited, given, str(error))
    response = onward(request, panel.link_of(rater))
    if invited is None:
        response.set_cookie(
            COOKIE,
            panel.keys[rater].key,
            max_age=COOKIE_SECONDS,
            path=panel.open_link,
            httponly=True,
            secure=services_of(request).settings.public_url.startswith("https:"),
            samesite="lax",
        )
    return response


async def _admit(panel: Panel, invited: str | None, given: Mapping[str, str], address: str) -> str:
    if any(len(value) > limits.NAME_CHARACTERS for value in given.values()):
        raise BadInputError(f"Each field may have {limits.NAME_CHARACTERS} characters.")
    # Whoever sends a ticket again gets its rater's address, so it must be hard to guess.
    if (ticket := given.get("ticket", "")) and not re.fullmatch(r"[0-9a-f]{32}", ticket):
        raise BadInputError("A ticket has 32 hexadecimal digits. Reload the page.")
    background = {name: given[name] for name in BACKGROUND if given.get(name)}
    identity = given.get("recruited") or given.get("identity", "")
    return await admit(panel, invited, background, identity, ticket, address)


def _is_tied(panel: Panel, rater: str) -> bool:
    return bool(panel.raters[rater].participant_id or panel.raters[rater].author)
