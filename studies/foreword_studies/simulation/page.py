"""What a browser does between a person and the socket, on a virtual clock. Pure.

Events gather in `outbox`. A generator of `Steps` yields when it needs the server: its driver then
sends those events, and passes messages to `receive` until the page `is_answered`. It may
also resume without an answer, for a request that a wizard leaves open. A yield with no `question`
only lets the driver pass on a switch of the condition.
"""

import math
from bisect import insort
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Literal

from foreword.clock import RUNS_ON
from foreword.editing import protocol
from foreword.editing.protocol import ClientEvent, Proposal, Suggestion
from foreword.errors import ForewordError

Steps = Iterator[None]
ANSWER_MS = RUNS_ON / timedelta(milliseconds=1)
BROWSER_PAUSE_MS = 2000
LOADING_MS = 500
ASK_AGAIN_MS = 250
CLOCK_MS = 60_000


class TimeIsUpError(Exception):
    pass


@dataclass(frozen=True)
class Grey:
    id: str
    proof: str | None
    rows: tuple[str, ...]
    """The grey text, and then its alternatives if a list is open."""
    confidence: float | None


class Page:
    def __init__(self, state: protocol.State, t: float, closes_at: float = math.inf) -> None:
        self.t, self.closes_at, self.seq = t, closes_at, state.seq
        self.outbox: list[ClientEvent] = []
        self.assist: Any = state.assist
        self.segments: dict[Any, dict[str, Any]] = {s["id"]: dict(s) for s in state.segments}
        self.segment = self.start = self.end = self.drafts = self.switches = 0
        self.grey: Grey | None = None
        self.proposals: dict[str, Proposal] = {}
        self.is_answered = True
        self.stretch = 1.0
        """Multiplies the person's own times, and not the page's or the server's."""
        self.help_at = math.inf
        """When the page will ask again by itself."""
        self._stall_at, self._clock_at = math.inf, t + LOADING_MS
        self.question: ClientEvent | None = None
        self._answer: Suggestion | None = None
        self._releases: list[tuple[float, str, str]] = []

    @property
    def text(self) -> str:
        return str(self.segments[self.segment]["text"])

    @property
    def before(self) -> str:
        return self.text[: self.start]

    def emit(self, kind: type[ClientEvent], **fields: Any) -> ClientEvent:
        self.seq += 1
        self.outbox.append(event := kind(seq=self.seq, t=round(self.t, 1), **fields))
        return event

    def receive(self, message: protocol.Outgoing) -> None:
        if isinstance(message, protocol.Error):
            raise ForewordError(f"The socket answered: {message.message}")
        if isinstance(message, protocol.Imposed):
            self.assist, self.grey, self._answer = message.assist, None, None
            self.switches += 1
        elif not self.question or getattr(message, "seq", None) != self.question.seq:
            return
        elif isinstance(message, Suggestion) and message.done:
            self._answer, self.is_answered = message, True
        elif isinstance(message, Proposal):
            self.proposals[message.id] = message
        elif isinstance(message, protocol.Progress):
            if message.stage == "failed":
                raise ForewordError(message.message)
            self.is_answered = message.stage in ("done", "cancelled", "refused")

    def hold_key(self, key: str, code: str, modifiers: str, ms: float) -> None:
        self.emit(protocol.KeyDown, key=key, code=code, modifiers=modifiers)
        insort(self._releases, (self.t + ms * self.stretch, key, code))

    def select(self, segment: int, start: int, end: int) -> None:
        self.segment, self.start, self.end, self.grey = segment, start, end, None
        self._ask(protocol.Caret)

    def change(self, kind: type[protocol.Edit | protocol.Accept], text: str, **fields: Any) -> None:
        """Puts the text in the selection's place."""
        self._ask(kind, text=text, **fields)
        self._stall_at = self.t + BROWSER_PAUSE_MS
        self.segments[self.segment]["text"] = self.before + text + self.text[self.end :]
        shown = self.grey.rows[0] if self.grey and self.start == self.end else ""
        rest = shown[len(text) :] if shown.startswith(text) else ""
        self.grey = replace(self.grey, rows=(rest,)) if self.grey and rest else None
        self.start = self.end = self.start + len(text)

    def accept(self, text: str, offer: Grey | Proposal) -> Generator[None, None, bool]:
        """False if the condition has just switched, which in a browser would have hidden it."""
        switches = self.switches
        yield
        if self.switches == switches:
            self.change(protocol.Accept, text, suggestion=offer.id, proof=offer.proof)
        return self.switches == switches

    def request(self, cause: Literal["asked", "pause"]) -> None:
        stall_at = self._stall_at
        self._ask(protocol.Request, cause=cause)
        if cause == "pause":
            self._stall_at = stall_at

    def propose(self, tool: str) -> Steps:
        self.proposals, self.grey = {}, None
        self._ask(protocol.Propose, tool=tool)
        self.emit(protocol.ListChange, request=self.seq, cause="open")
        yield
        self.question = None

    def hide(self) -> None:
        self.grey = self.question = None
        self.help_at = self._stall_at = math.inf

    def refresh(self) -> Steps:
        """Draws the answer to the latest question. Until this is called, none is waited for."""
        while question := self.question:
            yield
            answer, self._answer, self.question = self._answer, None, None
            if answer is None:
                return
            is_typing = isinstance(question, protocol.Edit | protocol.Accept) and question.text
            if answer.hurried and is_typing:
                # At a person's pace the model would have caught up between the keys.
                self.request("pause")
            else:
                self.run_until(question.t + ANSWER_MS)
                self._draw(answer, moved=isinstance(question, protocol.Caret))

    def wait(self, ms: float) -> Steps:
        return self.wait_until(self.t + ms * self.stretch)

    def wait_until(self, until: float) -> Steps:
        """The person sits still, and the page's timers run."""
        yield from self.refresh()
        while (due := min(self.help_at, self._stall_at)) <= until:
            self.run_until(due)
            is_choosing = self.grey is not None and len(self.grey.rows) > 1
            if due == self._stall_at:
                self._stall_at = math.inf
            if due == self.help_at or (self.assist["mode"] == "suggest" and not is_choosing):
                self.request("pause")
                yield from self.refresh()
        self.run_until(until)

    def pass_time(self, ms: float) -> None:
        self.run_until(self.t + ms * self.stretch)

    def run_until(self, until: float) -> None:
        until = min(max(self.t, until), self.closes_at)
        while (due := min([self._clock_at, *(each[0] for each in self._releases)])) <= until:
            self.t = due
            if due == self._clock_at:
                # The server's clock for this person is this one, so the exchange is exact.
                self.emit(protocol.Clock, sent_t=round(due, 1), server_ms=round(due, 1))
                self._clock_at += CLOCK_MS
            else:
                _, key, code = self._releases.pop(0)
                self.emit(protocol.KeyUp, key=key, code=code)
        self.t = until
        if until >= self.closes_at:
            raise TimeIsUpError

    def _ask(self, kind: type[ClientEvent], **fields: Any) -> None:
        place = {"segment": self.segment, "start": self.start, "end": self.end}
        self.question, self.is_answered = self.emit(kind, **place, **fields), False
        self.help_at = self._stall_at = math.inf
        self._answer = None

    def _draw(self, answer: Suggestion, moved: bool) -> None:
        if moved and self.text[self.end :].partition("\n")[0].strip():
            return
        if answer.id is None:
            self.grey = None
            if delay := answer.wait_ms or answer.hurried * ASK_AGAIN_MS:
                self.help_at = self.t + delay
        elif answer.draft:
            self.drafts += 1
            self.change(protocol.Accept, answer.text, suggestion=answer.id, proof=answer.proof)
        else:
            rivals = [row.text for row in answer.alternatives if answer.as_list]
            grey = Grey(answer.id, answer.proof, (answer.text, *rivals), answer.confidence)
            if not self.grey or (self.grey.id, self.grey.rows) != (grey.id, grey.rows):
                self.emit(protocol.Shown, suggestion=grey.id, text=answer.text, alternatives=rivals)
            self.grey = grey
