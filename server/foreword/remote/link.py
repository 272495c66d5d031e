"""One process's connection to the broker, which it keeps up for as long as it runs."""

import asyncio
import itertools
import logging
import secrets
import ssl
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol

from nats import errors
from nats.aio.client import Client
from nats.aio.msg import Msg

from foreword.remote import messages
from foreword.remote.broker import Broker
from foreword.remote.messages import Message, Parts

logger = logging.getLogger(__name__)
RETRY_SECONDS = 0.2
REFUSED_RETRY_SECONDS = 2.0
CLOSING_SECONDS = 1.0
PING_SECONDS = 2
MAX_UNSENT = 4096
"""Only a broker that has stopped reading lets so many wait. Later ones are dropped."""


class Party(Protocol):
    def connected(self) -> Sequence[str]:
        """The addresses to listen at."""

    def receive(self, message: Message) -> None: ...

    def disconnected(self) -> None: ...


class Link:
    """Each connection has a new client, so that nothing stale is sent after a break, and no
    broker is used but those that were named and checked."""

    def __init__(self, brokers: Sequence[Broker], group: str, party: Party) -> None:
        self._brokers, self._prefix, self._party = brokers, f"foreword.{group}.", party
        self._outbox: asyncio.Queue[tuple[str, Message]] | None = None
        self._parts = Parts()
        self._last_error: Exception | None = None
        self._complaints: dict[str, str] = {}

    @property
    def is_up(self) -> bool:
        return self._outbox is not None

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._task = asyncio.create_task(self._keep_up())

    def send(self, address: str, message: Message) -> None:
        """From any thread. Without a connection, the message is dropped."""
        if (outbox := self._outbox) is not None and outbox.qsize() < MAX_UNSENT:
            self._loop.call_soon_threadsafe(outbox.put_nowait, (address, message))

    async def close(self) -> None:
        await asyncio.sleep(0)  # Lets a last message into the outbox.
        if self._outbox is not None:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._outbox.join(), CLOSING_SECONDS)
        # nats-py swallows a cancellation in places.
        while self._task.cancel():
            await asyncio.wait([self._task], timeout=2 * CLOSING_SECONDS)

    async def _keep_up(self) -> None:
        for broker in itertools.cycle(self._brokers):
            client, pause, self._last_error = Client(), RETRY_SECONDS, None
            try:
                await self._use(client, broker)
            except Exception as error:  # What answers at that address may be anything.
                cause = self._last_error or error
                self._complain(broker.url, cause)
                if isinstance(error, ssl.SSLError) or "auth" in str(cause).lower():
                    pause = REFUSED_RETRY_SECONDS
            finally:
                with suppress(Exception):
                    await asyncio.wait_for(client.close(), CLOSING_SECONDS)
            await asyncio.sleep(pause / len(self._brokers))

    async def _use(self, client: Client, broker: Broker) -> None:
        async def note(error: Exception) -> None:
            self._last_error = error
            if "permissions violation" in str(error):
                self._complain(broker.url, error)

        try:
            await client.connect(
                broker.url,
                error_cb=note,
                allow_reconnect=False,
                max_reconnect_attempts=1,
                reconnect_time_wait=0,
                ping_interval=PING_SECONDS,
                name="foreword",
                **broker.options,
            )
        except (ConnectionResetError, BrokenPipeError) as error:
            if "tls" not in broker.options:
                raise
            # In TLS 1.3, a hang-up over our certificate can overtake the alert that says so.
            self._last_error = None
            raise ssl.SSLError from error
        for address in self._party.connected():
            await client.subscribe(self._prefix + address, cb=self._receive)
        logger.info("Connected to the broker at %s.", broker.url)
        self._complaints.pop(broker.url, None)
        self._outbox = asyncio.Queue()
        sending = asyncio.create_task(self._send_all(client, self._outbox))
        try:
            # The client's own callback waits for a socket that a hung broker never closes.
            while client.is_connected and not sending.done():
                await asyncio.wait([sending], timeout=messages.BEAT_SECONDS)
        finally:
            self._outbox = None
            sending.cancel()
            self._party.disconnected()
        raise ConnectionResetError

    async def _send_all(self, client: Client, outbox: asyncio.Queue[tuple[str, Message]]) -> None:
        with suppress(errors.Error, OSError):
            while True:
                address, message = await outbox.get()
                for part in messages.split(message, client.max_payload, secrets.randbits(32)):
                    await client.publish(self._prefix + address, part)
                outbox.task_done()

    async def _receive(self, delivery: Msg) -> None:
        if self.is_up and (message := self._parts.read(delivery.data)):
            self._party.receive(message)

    def _complain(self, url: str, error: Exception) -> None:
        if self._complaints.get(url) != (reason := _reason(error, self._prefix)):
            self._complaints[url] = reason
            logger.warning("The broker at %s %s Foreword keeps trying.", url, reason)


def _reason(error: Exception, prefix: str) -> str:
    """In our own words, since the library's may quote what was sent."""
    said = str(error).lower()
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"has a certificate that is not trusted ({error.verify_message}). Check nats_ca."
    if isinstance(error, errors.SecureConnWantedError):
        return "does not offer TLS. Give it a certificate."
    if isinstance(error, ssl.SSLError):
        return "refused the TLS connection. Check nats_certificate and nats_key."
    if "permissions violation" in said:
        return f"denies this user a subject. Allow publishing and subscribing to {prefix}>."
    if "auth" in said:
        return "refused the credentials. Check nats_user, nats_token or nats_credentials."
    return "cannot be reached. Check the address, and that it is running."


async def beat(action: Callable[[], None]) -> None:
    """Silence is counted in beats, so a process that was itself held up blames nobody."""
    while True:
        action()
        await asyncio.sleep(messages.BEAT_SECONDS)
