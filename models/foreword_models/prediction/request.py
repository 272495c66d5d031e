"""What the server asks of prediction, and what it gets back."""

from dataclasses import dataclass

from foreword_models.assist import Scope
from foreword_models.policy.scoping import Decision


@dataclass(frozen=True)
class Request:
    source: str
    before: str
    after: str
    scope: Scope
    glance_ms: float = 100
    showing: str = ""
    """Grey text that the person is typing through. It may grow, but never changes."""
    typing_on: bool = False
    """The last request came from just before this caret."""
    asked: bool = False
    """The person has called for the list."""
    draft: bool = False
    """It will be taken unread, so it must not look finished unless it is."""
    may_extend: bool = True
    """False keeps what is showing as it is, for a person who gets help only on request."""


@dataclass(frozen=True)
class Answer:
    decision: Decision
    done: bool
    hurried: bool = False
    """Silent only so as not to wait for the model: asking again would give more."""
