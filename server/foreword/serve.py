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
from foreword.errors import BadInputError
from foreword.services import open_services
from foreword.settings import Settings
from foreword.web.app import create_app
from foreword.web.guard import Guard
from foreword.web.late_routes import LateRoutes
from foreword.web.socket_protocol import SocketProtocol

ALL_ADDRESSES = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class _Server(uvicorn.Server):
    is_stop_asked = False
    """uvicorn hears signals only while it runs. One that came before is kept here."""

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self.is_stop_asked


def serve(settings: Settings) -> None:
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    for ours in ("foreword", "foreword_models"):
        logging.getLogger(ours).setLevel(logging.INFO)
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
                proxy_headers=False,
                timeout_keep_alive=75,  # Past clients' own, so none reuses a closing connection.
                timeout_graceful_shutdown=3,
            )
            notice = settings.server_notice
            write_private(notice, json.dumps({"url": url, "token": services.keys.command_token}))
            link = (
                f"{settings.public_url.rstrip('/') or url}/signin?key={services.keys.sign_in_key}"
            )
            print(f"Foreword is running. Open this link to sign in:\n\n  {link}\n", flush=True)
            gc.freeze()  # A full collection would otherwise stall some key for tens of ms.
            gc.set_threshold(10_000)  # Or rows that wait for a commit would count as old.
            try:
                await _Server(config).serve([listener])
            finally:
                with suppress(OSError):
                    notice.unlink()
    print("Foreword has stopped.")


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
