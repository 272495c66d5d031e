"""The ways in: the link that the server prints, links that work once, and the health check."""

from contextlib import suppress
from typing import Any

from litestar import Response, get, post
from litestar.datastructures import Cookie
from litestar.exceptions import NotAuthorizedException
from litestar.params import FromPath
from litestar.response import Redirect, Template

from foreword.accounts import OWNER, matches, membership
from foreword.accounts.directory import LIFETIMES
from foreword.accounts.records import LINKS, Credential
from foreword.errors import StorageError
from foreword.services import Services
from foreword.web.common import Asking, open_team, services_of

WELCOME = "/welcome/"
DEAD_LINK = (
    "This link has been used or withdrawn, or has expired. Ask whoever sent it for a new one."
)
# Each user agent also names those that it descends from, so the order matters.
BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}
SYSTEMS = {"Android": "Android", "iPhone": "iPhone", "iPad": "iPad", "CrOS": "ChromeOS"}
SYSTEMS |= {"Windows": "Windows", "Mac": "macOS", "Linux": "Linux"}


@get("/signin")
async def sign_in(request: Asking) -> Redirect:
    services, held = services_of(request), browser_of(request)
    is_right = matches(request.query_params.get("key"), services.keys.sign_in_key)
    if held and (held.account_id == OWNER or not is_right):
        return Redirect("/")
    if not is_right:
        raise NotAuthorizedException(
            "This link no longer works. Open the one that `foreword serve` printed last, or run "
            "`foreword people link` for a new one."
        )
    return await _let_in(request, membership.sign_in(services.directory, OWNER, _browser(request)))


@get(WELCOME + "{key:str}")
async def welcome(request: Asking, key: FromPath[str]) -> Response[Any]:
    """Only shows a button, since chat programs and mail filters open every link."""
    directory, held = services_of(request).directory, browser_of(request)
    link = directory.find(key, *LINKS)
    if link is None and held:
        return Redirect("/")  # People keep their invitation as a bookmark.
    if link is None:
        raise NotAuthorizedException(DEAD_LINK)
    context = {
        "link": link,
        "name": link.name or directory.get(link.account_id).name,
        "sender": directory.get(link.made_by),
        "signed_in": held and directory.get(held.account_id),
    }
    return Template("accounts/welcome.html", context=context)


@post(WELCOME + "{key:str}", status_code=303)
async def accept(request: Asking, key: FromPath[str]) -> Redirect:
    directory = services_of(request).directory
    if (link := directory.find(key, *LINKS)) is None:
        raise NotAuthorizedException(DEAD_LINK)
    if link.kind == "invitation" and not services_of(request).has_team:
        open_team(request.app)
    return await _let_in(request, membership.follow(directory, link, _browser(request)))


@get("/health")
async def health() -> dict[str, str]:
    return {"status": "ok"}


def browser_of(request: Asking) -> Credential | None:
    services = services_of(request)
    return services.directory.find(request.cookies.get(services.keys.cookie_name), "browser")


def cookie_for(services: Services, secret: str) -> Cookie:
    return Cookie(
        key=services.keys.cookie_name,
        value=secret,
        max_age=int(LIFETIMES["browser"].total_seconds()),
        httponly=True,
        secure=services.settings.public_url.startswith("https:"),
        samesite="lax",
    )


async def _let_in(request: Asking, secret: str) -> Redirect:
    services = services_of(request)
    if replaced := browser_of(request):
        services.directory.revoke([replaced])
    with suppress(StorageError):  # The link is spent, and the writer keeps trying.
        await services.directory.saved()
    return Redirect("/", status_code=303, cookies=[cookie_for(services, secret)])


def _browser(request: Asking) -> str:
    agent = request.headers.get("user-agent", "")
    browser = next((name for mark, name in BROWSERS.items() if mark in agent), "A browser")
    system = next((f" on {name}" for mark, name in SYSTEMS.items() if mark in agent), "")
    return browser + system


ROUTES = [sign_in, welcome, accept, health]
