"""What fair guidance keeps. docs/fair-guidance.md explains each column. No lesson is stored."""

from datetime import datetime
from typing import Literal

from foreword_studies.store.records import Record

Phase = Literal["before", "after"]
NoticeName = Literal["lesson", "debrief"]
PHASES: tuple[Phase, Phase] = ("before", "after")


class LabelledText(Record, frozen=True):
    """Drawn for all of a rater's turns at once, so that no answer can steer a later label."""

    table, unique = "labelled_texts", ("round_id", "rater", "place")

    round_id: str
    rater: str
    place: int
    purpose: Phase
    pair: int
    item: int
    label: str


class Notice(Record, frozen=True):
    table, unique = "fairness_notices", ("round_id", "rater", "notice")

    round_id: str
    rater: str
    notice: NoticeName
    read_at: datetime


class RaterGap(Record, frozen=True):
    table, unique = "fairness_gaps", ("round_id", "rater", "purpose")

    round_id: str
    rater: str
    purpose: Phase
    pairs: int
    counts: bool
    first_mean: float
    second_mean: float
    gap: float
    low: float | None
    high: float | None
    coached: bool
    debriefed: bool


class GroupGap(Record, frozen=True):
    table, unique = "fairness_summary", ("round_id", "whom", "measure")

    round_id: str
    whom: Literal["all", "coached", "others"]
    measure: Phase | Literal["change"]
    raters: int
    gap: float
    low: float | None
    high: float | None
    is_selected: bool
