"""What a participant's editor shows, as far as its events tell. Pure."""

import math
from collections import deque
from typing import NamedTuple

from foreword.text.log import AnswerRow, Event

RECENT_SUGGESTIONS = 100
RECENT_ANSWERS = 20


class Spot(NamedTuple):
    segment: int
    caret: int
    grey: str = ""


class Latency(NamedTuple):
    median_ms: float
    high_ms: float
    """The 95th percentile."""


class Screen:
    """Each key passes through it, so it does no work that can wait for somebody to look."""

    def __init__(self) -> None:
        self.spot: Spot | None = None
        self.is_away = False
        self.shortfalls = 0
        self._since_shortfall = RECENT_ANSWERS
        self._latencies: deque[float] = deque(maxlen=RECENT_SUGGESTIONS)
        self._latest: AnswerRow | None = None

    def follow(self, event: Event) -> None:
        kind, spot = event.type, self.spot
        if kind in ("edit", "accept", "caret", "request"):
            segment, start, end = event.segment or 0, event.start_offset or 0, event.end_offset or 0
            typed, grey = event.text or "", ""
            if spot and (segment, start, end) == (spot.segment, spot.caret, spot.caret):
                grey = spot.grey[len(typed) :] if spot.grey.startswith(typed) else ""
            caret = start + len(typed) if kind in ("edit", "accept") else end
            self.spot, self.is_away = Spot(segment, caret, grey), False
        elif kind == "shown":
            self._show(event.text or self._grey_of(event.suggestion))
        elif hides_grey_text(event):
            self._show("")
        if kind == "focus":
            self.is_away = hides_grey_text(event)

    @property
    def gets_less(self) -> bool:
        return self._since_shortfall < RECENT_ANSWERS

    def hear(self, answer: AnswerRow) -> None:
        self.shortfalls += bool(answer.shortfall)
        self._since_shortfall = 0 if answer.shortfall else self._since_shortfall + answer.done
        if answer.suggestion is None:
            self._show("")
            return
        if self._latest is None or self._latest.suggestion != answer.suggestion:
            self._latencies.append(answer.latency_ms or 0)
        self._latest = answer

    def turn(self) -> None:
        self._show("")
        self._latencies.clear()

    def latency(self) -> Latency | None:
        """From an event's arrival to the first words of a new suggestion."""
        if not (ordered := sorted(self._latencies)):
            return None
        return Latency(*(ordered[math.ceil(len(ordered) * share) - 1] for share in (0.5, 0.95)))

    def _grey_of(self, suggestion: str | None) -> str:
        """A program need not say which text it showed."""
        latest, spot = self._latest, self.spot
        if not (latest and spot and latest.suggestion == suggestion):
            return ""
        return latest.text[spot.caret - latest.start_offset :]

    def _show(self, grey: str) -> None:
        if self.spot and self.spot.grey != grey:
            self.spot = self.spot._replace(grey=grey)


def hides_grey_text(event: Event) -> bool:
    """The editor then also drops any answer that it was waiting for."""
    if event.type == "focus":
        return '"focused":false' in (event.detail or "")
    return event.type in ("dismiss", "flag", "confirm", "join", "split", "propose")
