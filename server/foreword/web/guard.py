"""The checks that every request and socket passes: Host, Origin, who is asking, and CSRF."""

import asyncio
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from litestar import Request
from litestar.connection import ASGIConnection
from litestar.enums import ScopeType
from litestar.exceptions import HTTPException
from litestar.types import Message, Receive, Scope, Send

from foreword import metrics
from foreword.accounts import matches, removal
from foreword.accounts.presence import Dismissal, Stay
from foreword.accounts.records import Credential
from foreword.editing.connection import TRY_AGAIN_LATER
from foreword.editing.protocol import GONE, SIGNED_OUT
from foreword.errors import StorageError
from foreword.extension import extension
from foreword.services import Services
from foreword.web.editor import CLOSE_SECONDS
from foreword.web.failures import failure_response
from foreword.web.late_routes import LateRoutes
from foreword.web.metrics import PATH as METRICS
from foreword.web.sign_in import WELCOME, cookie_for

LOOPBACK = ("127.0.0.1", "localhost", "::1")
PUBLIC_PATHS = ("/health/", "/signin/", "/static/", WELCOME)
SECURITY_HEADERS = [
    (
        b"content-security-policy",
        # CodeMirror writes its style sheet at run time.
        b"default-src 'self'; style-src 'self' 'unsafe-inline'; object-src 'none'; "
        b"base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
NOT_SIGNED_IN = (
    "You are not signed in. Make a sign-in link under Account in a browser where you are, or ask "
    "the server's owner for one. If you run the server, open the link that `foreword serve` "
    "printed. A program sends the header `Authorization: Bearer TOKEN`."
)
WRONG_TOKEN = "The token is wrong or revoked. Make one under Account, or run `foreword token`."
ENDINGS: dict[Dismissal, tuple[int, str, int]] = {
    "revoked": (401, "You have been signed out, or your token revoked.", SIGNED_OUT),
    "removed": (401, "Your account has been removed.", GONE),
    "role": (403, "Your role has just changed. Try again.", TRY_AGAIN_LATER),
}
"""A request's status and detail, and a socket's close code."""

Connection = ASGIConnection[Any, Any, Any, Any]


class _Reply:
    """Adds the headers that every response has."""

    def __init__(self, scope: Scope, send: Send) -> None:
        caching = b"no-cache" if scope["path"].startswith("/static/") else b"no-store"
        self.headers = [*SECURITY_HEADERS, (b"cache-control", caching)]
        self.has_begun, self._send = False, send

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*self.headers, *message["headers"]]
            self.has_begun = True
            metrics.RESPONSES.labels(message["status"]).inc()
        await self._send(message)


class Guard:
    """Wraps the whole application, so that no route can be added without it."""

    def __init__(self, app: LateRoutes, services: Services) -> None:
        self._app, self._services, self._directory = app, services, services.directory
        self._open = (*PUBLIC_PATHS, *extension().public_paths)
        settings = services.settings
        public = urlsplit(settings.public_url)
        self._hosts = {*LOOPBACK, settings.host.lower(), public.hostname} - {None}
        self._public_origin = settings.public_url.rstrip("/").lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["auth"] = scope["user"] = None
        connection: Connection = ASGIConnection(scope)
        reply, is_socket = _Reply(scope, send), scope["type"] == ScopeType.WEBSOCKET
        try:
            self._check_place(connection)
            if f"{scope['path']}/".startswith(self._open) or self._is_scraper(connection):
                return await self._app(scope, receive, send if is_socket else reply.send)
            credential = self._identify(connection)
        except HTTPException as denial:
            if not is_socket:
                return await self._refuse(scope, receive, reply, denial.status_code, denial.detail)
            if denial.status_code == 401 and "as" in connection.query_params:
                # A page is told nothing of a refused handshake, and would think itself offline.
                await send({"type": "websocket.accept", "subprotocol": None, "headers": []})
            return await _close(send, SIGNED_OUT)
        scope["auth"] = self._directory.accounts[credential.account_id]
        scope["user"] = credential.account_id
        if self._directory.note_use(credential) and credential.kind == "browser":
            renewed = cookie_for(self._services, connection.cookies[self._cookie_name])
            reply.headers.append(renewed.to_encoded_header())
        stay = Stay(credential, is_socket or scope.get("method") == "GET")
        if not is_socket:
            return await self._answer(scope, receive, reply, stay)
        async with self._directory.presence.during(stay):
            await self._app(scope, receive, send)
        if stay.was_interrupted and stay.dismissal:
            await _close(send, ENDINGS[stay.dismissal][2])
        return None

    async def _answer(self, scope: Scope, receive: Receive, reply: _Reply, stay: Stay) -> None:
        async def receive_while_welcome() -> Any:
            """A slow upload must not outlast the right to make it."""
            message = await receive()
            if stay.dismissal and message["type"] == "http.request" and not reply.has_begun:
                raise _denial(*ENDINGS[stay.dismissal][:2])
            return message

        async with self._directory.presence.during(stay):
            await self._app(scope, receive_while_welcome, reply.send)
        if stay.was_interrupted and stay.dismissal and not reply.has_begun:
            scope["auth"] = None
            await self._refuse(scope, receive, reply, *ENDINGS[stay.dismissal][:2])
        if stay.credential.account_id not in self._directory.accounts:
            with suppress(StorageError):  # The next start completes it.
                await removal.erase_work(self._services, stay.credential.account_id)

    async def _refuse(
        self, scope: Scope, receive: Receive, reply: _Reply, status: int, detail: str
    ) -> None:
        scope["app"] = scope["litestar_app"] = self._app.litestar
        request: Request[Any, Any, Any] = Request(scope)
        response = failure_response(request, status, detail)
        await response.to_asgi_response(None, request)(scope, receive, reply.send)

    @property
    def _cookie_name(self) -> str:
        return self._services.keys.cookie_name

    def _check_place(self, connection: Connection) -> None:
        host, origin = connection.headers.get("host", "").lower(), connection.headers.get("origin")
        # A page elsewhere can point its own name at this machine (DNS rebinding).
        if _host_name(host) not in self._hosts:
            raise _denial(400, "This Host is not served. Set FOREWORD_PUBLIC_URL to allow it.")
        if origin is not None and origin.lower() not in (f"http://{host}", self._public_origin):
            raise _denial(403, "Requests from another Origin are refused.")

    def _is_scraper(self, connection: Connection) -> bool:
        token = self._services.settings.metrics_token
        is_asking = bool(token) and connection.scope["path"] == METRICS
        return is_asking and matches(connection.headers.get("authorization"), f"Bearer {token}")

    def _identify(self, connection: Connection) -> Credential:
        headers, scope = connection.headers, connection.scope
        if (authorization := headers.get("authorization")) is not None:
            scheme, _, token = authorization.partition(" ")
            found = self._directory.find(token, "token", "command")
            if scheme.lower() != "bearer" or found is None:
                raise _denial(401, WRONG_TOKEN)
            return found
        found = self._directory.find(connection.cookies.get(self._cookie_name), "browser")
        if found is None:
            raise _denial(401, NOT_SIGNED_IN)
        if scope["type"] == ScopeType.WEBSOCKET:
            if "origin" not in headers:
                raise _denial(403, "A browser's socket must name its Origin.")
            # Else a page that somebody left open would be told that its document was deleted.
            if connection.query_params.get("as", found.account_id) != found.account_id:
                raise _denial(401, "Somebody else has signed in to this browser.")
        elif scope.get("method") not in ("GET", "HEAD") and not matches(
            headers.get("x-csrf-token"), self._services.keys.csrf_token(found.account_id)
        ):
            raise _denial(403, "The CSRF token is missing. Reload the page.")
        return found


def _denial(status: int, detail: str) -> HTTPException:
    return HTTPException(detail, status_code=status)


async def _close(send: Send, code: int) -> None:
    """The client may have gone, or the route have closed it already."""
    with suppress(OSError, RuntimeError):
        async with asyncio.timeout(CLOSE_SECONDS):
            await send({"type": "websocket.close", "code": code, "reason": None})


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname if "@" not in host else None
    except ValueError:
        return None
