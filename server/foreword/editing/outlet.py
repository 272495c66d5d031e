"""Messages on their way to one client, in order."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import msgspec

from foreword.editing.protocol import Outgoing

MAX_UNSENT_MESSAGES = 64


@dataclass(frozen=True)
class Transport:
    receive: Callable[[], Awaitable[str | None]]
    """None is a binary frame. It and `send` raise ConnectionError once the client is gone."""
    send: Callable[[str], Awaitable[None]]
    send_now: Callable[[bytes], bool]
    """False if that cannot be done without waiting."""


class Outlet:
    def __init__(self, transport: Transport, on_sent: Callable[[Outgoing], None]) -> None:
        self._transport, self._on_sent = transport, on_sent
        self._queue: asyncio.Queue[Outgoing] = asyncio.Queue()
        self.unsent = 0

    def post(self, message: Outgoing) -> None:
        if not self.unsent and self._transport.send_now(msgspec.json.encode(message)):
            self._on_sent(message)
        else:
            self.unsent += 1
            self._queue.put_nowait(message)

    async def emptied(self) -> None:
        await self._queue.join()

    async def send_queued(self) -> None:
        while True:
            message = await self._queue.get()
            self._on_sent(message)
            await self._transport.send(msgspec.json.encode(message).decode())
            self.unsent -= 1
            self._queue.task_done()
