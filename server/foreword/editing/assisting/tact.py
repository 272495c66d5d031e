"""When the assistant holds its peace, whatever the model thinks. Pure."""

import math
from datetime import datetime
from typing import Literal

from foreword.editing import protocol
from foreword.text.segment import Segment
from foreword_models.assist import Assist
from foreword_models.words import inside_word

Hush = Literal[
    "off", "unasked", "locked", "dismissed", "composing", "selection", "inside", "deleting",
    "waiting", "tables", "busy",
]  # fmt: skip


def hush(
    event: protocol.Ranged, segment: Segment, caret: int, assist: Assist, showing: str
) -> Hush | None:
    asked = isinstance(event, protocol.Request) and event.cause == "asked"
    if assist.mode in ("off", "post-edit") or not assist.grey_text:
        return "off"
    if segment.locked:
        return "locked"
    if not (assist.mode == "suggest" or asked or showing):
        return "unasked"
    if isinstance(event, protocol.Edit) and event.cause == "compose":
        return "composing"
    if isinstance(event, protocol.Edit) and not event.text and assist.scope == "adaptive":
        return "deleting"
    if isinstance(event, protocol.Edit | protocol.Accept):
        return None
    if event.start != event.end:
        return "selection"
    return "inside" if inside_word(segment.text, caret) and not asked else None


class Waits:
    """The waits that `assist` imposes. They go by the server's clock."""

    def __init__(self) -> None:
        self._entered: dict[int, datetime] = {}
        self._segment = 0
        self._changed: datetime | None = None

    def follow(self, segment: int, changes_text: bool, now: datetime) -> None:
        self._entered.setdefault(segment, now)
        self._segment = segment
        self._changed = now if changes_text else self._changed

    def for_help(self, assist: Assist, now: datetime) -> int:
        return _left(assist.wait_ms, self._entered.setdefault(self._segment, now), now)

    def for_pause(self, assist: Assist, now: datetime) -> int:
        return _left(assist.pause_ms, self._changed, now) if self._changed else 0


def _left(milliseconds: int, since: datetime, now: datetime) -> int:
    if not milliseconds:
        return 0
    return max(0, math.ceil(milliseconds - abs(now - since).total_seconds() * 1000))
