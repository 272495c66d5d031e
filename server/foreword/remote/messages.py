"""What a server and its workers say to each other, in MessagePack.

Each side has an address of its own, and one that all on that side share.
"""

import struct
from collections.abc import Iterator
from typing import Annotated

import msgspec

from foreword.remote.marks import Label, Mark

BEAT_SECONDS = 0.1
ALL_SERVERS, ALL_WORKERS = "servers", "workers"
MAX_MESSAGE_BYTES = 64_000_000
MAX_UNFINISHED = 16

Address = Annotated[str, msgspec.Meta(pattern=r"^(server|worker)\.[0-9a-f]{16}\Z")]
Marks = Annotated[frozenset[Mark], msgspec.Meta(max_length=256)]


class _Message(msgspec.Struct, tag=True):
    sender: Address


class Beacon(_Message):
    """From a server to all workers, at each beat."""

    models: Marks
    erasures: int
    """It changes after a deletion. A count, unlike an order, cannot be missed."""
    is_leaving: bool = False


class Hello(_Message):
    """From a worker to all servers, at each beat."""

    host: Label
    server: Address | None
    """The one server that it works for."""
    threads: Annotated[int, msgspec.Meta(ge=1, le=256)]
    models: Marks
    loading: Marks
    is_leaving: bool = False


class Call(_Message):
    number: int
    model: Mark
    task: msgspec.Raw
    """Read later, so that one past a limit is refused and not just dropped."""


class Step(_Message):
    """The worker waits for a verdict before it goes on."""

    number: int
    value: msgspec.Raw


class Verdict(_Message):
    number: int
    goes_on: bool


class Result(_Message):
    number: int
    value: msgspec.Raw


class Failure(_Message):
    number: int
    cause: Label


Message = Beacon | Hello | Call | Step | Verdict | Result | Failure
_decoder: msgspec.msgpack.Decoder[Message] = msgspec.msgpack.Decoder(Message)
_HEAD = struct.Struct("!III")
"""Which message a part is of, its place, and how many there are."""


def split(message: Message, limit: int, identity: int) -> Iterator[bytes]:
    """A broker takes a megabyte at a time, unless it is set otherwise."""
    data = memoryview(msgspec.msgpack.encode(message))
    starts = range(0, len(data), limit - _HEAD.size)
    for place, start in enumerate(starts):
        yield _HEAD.pack(identity, place, len(starts)) + data[start : start + starts.step]


class Parts:
    """Puts messages together again. Whatever is malformed is dropped."""

    def __init__(self) -> None:
        self._unfinished: dict[int, tuple[int, bytearray]] = {}

    def read(self, part: bytes) -> Message | None:
        try:
            identity, place, count = _HEAD.unpack_from(part)
            data = memoryview(part)[_HEAD.size :]
            if count == 1:
                return _decoder.decode(data)
            due, so_far = self._unfinished.pop(identity, (0, bytearray()))
            so_far += data
            if place != due or len(so_far) > MAX_MESSAGE_BYTES:
                return None
            if place + 1 == count:
                return _decoder.decode(so_far)
        except (struct.error, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return None
        self._unfinished[identity] = place + 1, so_far
        if len(self._unfinished) > MAX_UNFINISHED:
            del self._unfinished[next(iter(self._unfinished))]
        return None
