"""What route modules share."""

import re
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import msgspec
from litestar import Litestar, Request, Response, Router
from litestar.connection import ASGIConnection
from litestar.response import Template

from foreword.accounts import Account
from foreword.errors import BadInputError
from foreword.services import Services

T = TypeVar("T")
Asking = Request[str, Account, Any]
"""A request whose `auth` is the account that asks, and whose `user` is its id."""


def services_of(connection: ASGIConnection[Any, Any, Any, Any]) -> Services:
    services: Services = connection.app.state.services
    return services


def open_team(app: Litestar) -> None:
    """Its routes come with the second account, so a lone writer's server never loads them."""
    from foreword.web.team import ROUTES

    app.state.services.has_team = True
    app.register(Router("/", route_handlers=ROUTES))


async def json_body(request: Asking, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(await request.body(), type=shape)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise BadInputError(str(error)[:300]) from None


async def form_body(request: Asking, shape: type[T]) -> T:
    try:
        fields = parse_qsl((await request.body()).decode(), max_num_fields=50)
    except ValueError as error:
        raise BadInputError(str(error)) from None
    return convert_form(dict(fields), shape)


async def any_body(request: Asking, shape: type[T]) -> T:
    """For a route that pages and programs share."""
    return await (form_body if is_htmx(request) else json_body)(request, shape)


def is_htmx(request: Asking) -> bool:
    return "hx-request" in request.headers


def address_of(request: Asking) -> str:
    """The one at which people reach the server."""
    return (services_of(request).settings.public_url or str(request.base_url)).rstrip("/")


def convert_form(fields: dict[str, str], shape: type[T], more: dict[str, Any] | None = None) -> T:
    """Fields left blank count as not given."""
    given = {name: value for name, value in fields.items() if value.strip()}
    try:
        return msgspec.convert(given | (more or {}), shape)
    except msgspec.ValidationError as error:
        blank = re.search(r"missing required field `(\w+)`", str(error))
        raise BadInputError(f"The {blank[1]} cannot be blank." if blank else str(error)) from None


def page(request: Asking, name: str, **context: Any) -> Template:
    csrf = services_of(request).keys.csrf_token(request.user)
    return Template(name, context={"csrf": csrf, **context})


def go_to(path: str) -> Response[str]:
    """Answers an htmx request."""
    return Response("", status_code=200, headers={"HX-Redirect": path})
