"""Somebody other than the writer decides a document's `assist`, and when it closes."""

from collections.abc import AsyncIterator, Callable
from typing import Protocol

from foreword.editing.protocol import ClientEvent
from foreword.text.log import AnswerRow, Event
from foreword_models.prediction.request import Answer, Request

Suggest = Callable[[Request], AsyncIterator[Answer]]


class StandIn(Protocol):
    """Answers in the model's place."""

    signature: str

    def suggest(
        self, event: ClientEvent, request: Request, model: Suggest
    ) -> AsyncIterator[Answer]:
        """`model` gives what the model would have said, which nobody else sees."""


class Supervisor(Protocol):
    """Serves one socket."""

    @property
    def stand_in(self) -> StandIn | None: ...

    @property
    def is_rehearsal(self) -> bool:
        """The person is simulated, and types by a clock of their own."""

    async def admits(self, event: ClientEvent) -> bool:
        """Asked before each new event. One that is not admitted is logged, and changes nothing."""

    def follow(self, event: Event) -> None:
        """Told of each event that the document has taken, before it is answered."""

    def hear(self, answer: AnswerRow) -> None: ...

    def turn(self) -> None:
        """The grey text is gone: another `assist` has been imposed, or the socket is closing."""
