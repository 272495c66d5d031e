"""Running the server."""

import asyncio
import gc
import json
import logging
import mimetypes
import os
import signal
import socket
import sys
from contextlib import suppress

import uvicorn

from foreword import limits
from foreword.accounts import write_private
from foreword.configuring import stray_variables
from foreword.errors import BadInputError
from foreword.logs import start_logging
from foreword.services import Services, open_services
from foreword.settings import Settings
from foreword.web.app import create_app
from foreword.web.guard import Guard
from foreword.web.late_routes import LateRoutes
from foreword.web.socket_protocol import SocketProtocol

logger = logging.getLogger(__name__)
ALL_ADDRESSES = {"0.0.0.0": "127.0.0.1", "::": "::1"}
SWITCH_SECONDS = 0.0005
"""A commit needs the interpreter dozens of times. A busy loop would keep it for 5 ms each time."""


class _Server(uvicorn.Server):
    is_stop_asked = False
    """uvicorn hears signals only while it runs. One that came before is kept here."""

    def __init__(self, config: uvicorn.Config, services: Services) -> None:
        super().__init__(config)
        self._services = services

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self.is_stop_asked

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn waits for requests under way, but would close the editors' sockets at once."""
        for server in self.servers:
            server.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(self._services.settings.drain_seconds):
                await asyncio.gather(*(each.drain() for each in self._services.connections))
        await super().shutdown(sockets)


def serve(settings: Settings) -> None:
    start_logging(settings.log_level)
    for warning in stray_variables(Settings):
        logger.warning("%s", warning)
    # Windows takes these from its registry, where they are often wrong.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    # uvicorn raises the signal again once it has stopped, which must not cut the clean-up short.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: setattr(_Server, "is_stop_asked", True))
    if sys.platform == "win32":
        asyncio.run(_serve(settings))
    else:
        import uvloop

        uvloop.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    async with open_services(settings) as services:
        with _listen(settings) as listener:
            host = ALL_ADDRESSES.get(settings.host, settings.host)
            url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
            config = uvicorn.Config(
                Guard(LateRoutes(create_app(services), services.annex.is_in_use), services),
                interface="asgi3",
                lifespan="off",
                ws=SocketProtocol,
                ws_max_size=limits.FRAME_BYTES,
                ws_per_message_deflate=False,
                access_log=False,  # It would record the keys in links.
                log_config=None,
                server_header=False,
                forwarded_allow_ips=settings.trusted_proxies,
                timeout_keep_alive=75,  # Past clients' own, so none reuses a closing connection.
                timeout_graceful_shutdown=settings.drain_seconds,
            )
            notice = settings.server_notice
            write_private(notice, json.dumps({"url": url, "token": services.keys.command_token}))
            print(_greeting(services, settings.public_url.rstrip("/") or url), flush=True)
            gc.freeze()  # A full collection would otherwise stall some key for tens of ms.
            gc.set_threshold(10_000)  # Or rows that wait for a commit would count as old.
            sys.setswitchinterval(SWITCH_SECONDS)
            try:
                await _Server(config, services).serve([listener])
            finally:
                with suppress(OSError):
                    notice.unlink()
    print("Foreword has stopped.")


def _greeting(services: Services, url: str) -> str:
    """The link is a key to everything, so it stays out of a file or a journal."""
    where = services.settings.print_link
    if where == "always" or (where == "terminal" and sys.stdout.isatty()):
        link = f"{url}/signin?key={services.keys.sign_in_key}"
        return f"Foreword is running. Open this link to sign in:\n\n  {link}\n"
    return f"Foreword is running at {url}. `foreword people link` prints a link that signs you in."


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise BadInputError(
            f"Cannot listen on {settings.host}, port {settings.port} ({cause}). "
            "Choose another with --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
