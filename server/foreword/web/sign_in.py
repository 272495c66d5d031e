"""The link that the server prints, and the health check."""

from litestar import get
from litestar.exceptions import NotAuthorizedException
from litestar.response import Redirect

from foreword.accounts import matches
from foreword.web.common import Asking, services_of

COOKIE_SECONDS = 90 * 24 * 3600


@get("/signin")
async def sign_in(request: Asking) -> Redirect:
    services = services_of(request)
    keys = services.keys
    signed_in = matches(request.cookies.get(keys.cookie_name), keys.cookie)
    if not (signed_in or matches(request.query_params.get("key"), keys.sign_in_key)):
        raise NotAuthorizedException(
            "This link is from an earlier start. Open the one that `foreword serve` printed last."
        )
    response = Redirect("/")
    response.set_cookie(
        keys.cookie_name,
        keys.cookie,
        max_age=COOKIE_SECONDS,
        httponly=True,
        secure=services.settings.public_url.startswith("https:"),
        samesite="lax",
    )
    return response


@get("/health")
async def health() -> dict[str, str]:
    return {"status": "ok"}


ROUTES = [sign_in, health]
