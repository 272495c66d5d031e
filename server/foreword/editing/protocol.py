"""The socket's messages. docs/protocol.md describes each."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from foreword import limits
from foreword_models.assist import Assist, Tool
from foreword_models.matching.differences import Change

Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Milliseconds = Annotated[float, Meta(ge=-1e15, le=1e15)]
Short = Annotated[str, Meta(max_length=100)]
Remark = Annotated[str, Meta(max_length=limits.REMARK_CHARACTERS)]
ClientId = Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{8}(-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}\Z")]
ErrorCode = Literal[
    "malformed", "too_large", "hello", "gap", "conflict", "range", "locked", "imposed",
    "forbidden", "storage",
]  # fmt: skip
Topic = Literal[
    "matches", "concordance", "covered", "translations", "alternatives", "spelling", "kept",
    "checks",
]  # fmt: skip
Stage = Literal["downloading", "loading", "working", "done", "cancelled", "refused", "failed"]

TAKEN_OVER = 4001
SIGNED_OUT = 4003
GONE = 4004
HALTED = 4005


class Message(Struct, tag_field="type", tag=str.lower, kw_only=True):
    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Hello(Message):
    client: ClientId
    revision: Count | None = None


class Ping(Message):
    t: Milliseconds


class ClientEvent(Message, kw_only=True):
    seq: Count
    t: Milliseconds


class Spanning(ClientEvent, kw_only=True):
    segment: Count
    start: Count
    end: Count


class Ranged(Spanning):
    """It also says where the caret is."""


class Reference(Struct, frozen=True):
    """A place in the text that an earlier event removed or copied."""

    client: ClientId
    seq: Count
    offset: Count = 0


class Edit(Ranged, kw_only=True):
    text: str
    cause: Short
    restores: Reference | None = None


class Accept(Ranged, kw_only=True):
    text: str
    suggestion: Short | None
    proof: str | None = None


class Copy(Ranged):
    pass


class Caret(Ranged):
    pass


class Request(Ranged, kw_only=True):
    cause: Literal["asked", "pause"] = "asked"


class Propose(Spanning, kw_only=True):
    tool: Tool


class ListChange(ClientEvent, tag="list", kw_only=True):
    request: Count
    cause: Literal["open", "reopen", "aside", "close", "cancel"]


class Keep(ClientEvent, kw_only=True):
    text: Annotated[str, Meta(min_length=1, max_length=100)]
    kept: bool = True


class Shown(ClientEvent, kw_only=True):
    suggestion: Short
    text: str | None = None
    alternatives: list[str] = []


class Dismiss(ClientEvent, kw_only=True):
    suggestion: Short


class Navigate(ClientEvent, kw_only=True):
    suggestion: Short
    row: Count


class Explain(ClientEvent, kw_only=True):
    suggestion: Short | None


class Flag(ClientEvent, kw_only=True):
    suggestion: Short
    text: Remark = ""
    correction: Remark = ""
    comment: Remark = ""


class Confirm(ClientEvent, kw_only=True):
    segment: Count
    confirmed: bool = True


class Join(ClientEvent, kw_only=True):
    segment: Count


class Split(ClientEvent, kw_only=True):
    segment: Count
    source_offset: Count
    offset: Count | None = None


class Lookup(ClientEvent, kw_only=True):
    segment: Count
    topic: Topic
    offset: Count | None = None
    length: Annotated[int, Meta(ge=0, le=limits.SPELLING_CHARACTERS)] | None = None
    query: Annotated[str, Meta(max_length=limits.NAME_CHARACTERS)] = ""


class KeyDown(ClientEvent, kw_only=True):
    key: Short
    code: Short = ""
    modifiers: Short = ""
    repeat: bool = False
    composing: bool = False


class KeyUp(KeyDown):
    pass


class Focus(ClientEvent, kw_only=True):
    target: Literal["editor", "page"]
    focused: bool


class Clock(ClientEvent, kw_only=True):
    sent_t: Milliseconds
    server_ms: Milliseconds


class AssistChange(ClientEvent, tag="assist", kw_only=True):
    assist: Assist


Incoming = (
    Hello | Ping | Edit | Accept | Copy | Caret | Request | Shown | Dismiss | Navigate | Confirm
    | Join | Split | Lookup | KeyDown | KeyUp | Focus | Clock | AssistChange | Explain | Flag
    | Propose | ListChange | Keep
)  # fmt: skip


class State(Message):
    seq: int
    revision: int
    segments: list[dict[str, object]]
    assist: Assist | dict[str, object]
    conflict: bool


class Imposed(Message):
    assist: Assist | dict[str, object]


class Ack(Message):
    seq: int


class Pong(Message):
    t: float
    server_ms: float


class Alternative(Struct):
    text: str
    confidence: float | None


class Suggestion(Message):
    seq: int
    id: str | None
    segment: int
    start: int
    text: str
    done: bool
    confidence: float | None = None
    alternatives: list[Alternative] = []
    as_list: bool = False
    hurried: bool = False
    draft: bool = False
    proof: str | None = None
    origins: str = ""
    wait_ms: int = 0
    busy: bool = False


class Explanation(Message):
    seq: int
    suggestion: str | None
    source: str
    sureness: str
    length: str
    words: list[Alternative] = []
    shown: int = 0


class Proposal(Message):
    seq: int
    id: str
    start: int
    end: int
    """Both count in the text as it was at the request."""
    text: str
    alternatives: list[str] = []
    differences: list[list[tuple[Change, str]]] = []
    reason: str = ""
    withdrawn: bool = False
    proof: str | None = None


class Progress(Message):
    seq: int
    stage: Stage
    message: str = ""
    percent: int | None = None
    subject: tuple[int, int] | None = None


class Found(Message):
    seq: int
    segment: int
    topic: Topic
    result: dict[str, Any]


class Error(Message):
    seq: int | None
    code: ErrorCode
    message: str


Outgoing = (
    State | Imposed | Ack | Pong | Suggestion | Explanation | Proposal | Progress | Found | Error
)


class RefusedError(Exception):
    """A message that changed nothing."""

    def __init__(self, code: ErrorCode, message: str, seq: int | None = None) -> None:
        self.reply = Error(seq, code, message)


class _Numbered(Struct):
    seq: Count | None = None


_decoder: "msgspec.json.Decoder[Any]" = msgspec.json.Decoder(Incoming)


def decode(frame: str | None) -> Incoming:
    """Takes None for a binary frame."""
    if frame is None:
        raise RefusedError("malformed", "Send JSON in text frames.")
    data = frame.encode()
    if len(data) > limits.MESSAGE_BYTES:
        problem = f"A message may have {limits.MESSAGE_BYTES:,} bytes. Send long text in parts."
        raise RefusedError("too_large", problem, _seq_of(data))
    try:
        message: Incoming = _decoder.decode(data)
    except (msgspec.DecodeError, RecursionError) as error:
        raise RefusedError("malformed", str(error)[:300], _seq_of(data)) from None
    return message


def _seq_of(data: bytes) -> int | None:
    try:
        return msgspec.json.decode(data, type=_Numbered).seq
    except (msgspec.DecodeError, RecursionError):
        return None
