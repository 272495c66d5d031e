"""The log's rows. Their fields are the columns of `events`, `answers` and `beliefs`."""

from datetime import datetime
from typing import NamedTuple

import msgspec

TEXT_CHANGES = ("edit", "accept", "import")
REGROUPINGS = ("join", "split")


def to_json(value: object) -> str:
    """A value for one of the database's JSON columns."""
    return msgspec.json.encode(value).decode()


class Event(NamedTuple):
    document_id: str
    client: str | None
    seq: int | None
    type: str
    t: float | None
    received_at: datetime
    segment: int | None = None
    start_offset: int | None = None
    end_offset: int | None = None
    text: str | None = None
    origins: str | None = None
    removed: str | None = None
    removed_origins: str | None = None
    cause: str | None = None
    suggestion: str | None = None
    key: str | None = None
    detail: str | None = None


class AnswerRow(NamedTuple):
    document_id: str
    client: str
    seq: int
    sent_at: datetime
    segment: int
    caret: int
    start_offset: int
    suggestion: str | None
    text: str
    choice: str
    done: bool = True
    probability: float | None = None
    alternatives: str = "[]"
    candidates: str = "[]"
    utilities: str = "{}"
    model: str | None = None
    latency_ms: float | None = None
    origins: str | None = None
    sources: str | None = None
    costs: str | None = None
    removed: str | None = None
    revision: int | None = None
    shortfall: str | None = None


class BeliefRow(NamedTuple):
    document_id: str
    client: str
    seq: int
    observed_at: datetime
    tables: str
    observation: str
    flowing: float
    stuck: float
    overloaded: float
    action: str
    action_values: str
    in_force: bool


Row = Event | AnswerRow | BeliefRow
LOGS = ("events", "answers", "beliefs")
