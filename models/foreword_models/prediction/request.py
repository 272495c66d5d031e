"""What the server asks of prediction, and what it gets back."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from foreword_models.assist import Address, Scope
from foreword_models.learning.corpus import Corpus
from foreword_models.learning.rules import Rules
from foreword_models.policy.calibration import Calibration
from foreword_models.policy.scoping import Decision, Manner
from foreword_models.prediction.steering.spot import Voice

Shortfall = Literal["shortened", "withheld", "late", "unavailable"]


class Match(NamedTuple):
    """An earlier translation of a source like this one. Its target has this segment's tags."""

    source: str
    target: str
    score: int
    """From 70 to 100, and 100 only if the sources are the same."""


class Term(NamedTuple):
    """A stretch of the source that is in the glossary."""

    start: int
    end: int
    targets: tuple[str, ...]
    """The translations allowed, the preferred one first."""
    forbidden: tuple[str, ...] = ()


class Learned(NamedTuple):
    """What a document may draw on."""

    corpus: Corpus
    document: str


class Censor(Voice, Protocol):
    def ahead(self, keys: str) -> "Censor":
        """As it would be for the request after these keys."""


@dataclass(frozen=True)
class Request:
    source: str
    before: str
    after: str
    scope: Scope
    manner: Manner = field(default_factory=Manner)
    calibration: Calibration | None = None
    """The person's own, if not the model's starting one."""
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
    may_shed: bool = False
    """On a busy machine, a quick answer is worth more than a full one."""
    matches: tuple[Match, ...] = ()
    """The best first."""
    terms: tuple[Term, ...] = ()
    address: Address = "open"
    source_lang: str = ""
    target_lang: str = ""
    brief: str = ""
    """What a writer is answering."""
    learned: Learned | None = None
    rules: Rules | None = None
    guards: tuple[Censor, ...] = ()
    """They have the last word on each word."""


@dataclass(frozen=True)
class Answer:
    decision: Decision
    done: bool
    hurried: bool = False
    """Silent only so as not to wait for the model: asking again would give more."""
    shortfall: Shortfall | None = None
    """How it is less than it would be on a sound machine with time to spare."""


def shed(decision: Decision) -> Answer:
    """The last answer to a key for which a busy machine had too little time."""
    if decision.text:
        return Answer(decision, done=True, shortfall="shortened")
    return Answer(decision, done=True, hurried=True, shortfall="withheld")
