"""Rounds, their items and raters, and what was answered. docs/rating.md explains each column."""

from datetime import datetime
from typing import Literal

from foreword_studies.rating.scheme import Mark, Scheme
from foreword_studies.store.records import Record

Role = Literal["rating", "known", "qualification"]
Status = Literal[
    "invited", "qualifying", "rating", "failed", "finished", "imported",
    "previewing", "setting_known", "setting_test",
]  # fmt: skip
TRYING = ("previewing", "setting_known", "setting_test")
"""The statuses of an experimenter on a rater's screen. None is ever stored."""
Purpose = Literal["rating", "known", "qualification", "repeat", "late", "before", "after"]
"""`before` and `after` are the labelled texts on either side of a lesson in fairness."""


class Round(Record, frozen=True):
    table, unique = "rating_rounds", ("id",)

    id: str
    title: str
    scheme: Scheme
    created_at: datetime
    is_open: bool = True
    source_lang: str | None = None
    target_lang: str | None = None


class Guidelines(Record, frozen=True):
    table, unique = "rating_guidelines", ("round_id", "version")

    round_id: str
    version: int
    text: str
    added_at: datetime


class Item(Record, frozen=True):
    table, unique = "rating_items", ("round_id", "item")

    round_id: str
    item: int
    name: str
    """Its id in the file, or one made of its participant's label, task and segment."""
    text: str
    role: Role = "rating"
    source: str = ""
    """What was translated, or the prompt."""
    family: str = ""
    """Items of one family answer the same source, and are compared with one another."""
    system: str | None = None
    """Its condition, or whatever else made it. No rater sees it."""
    participant_id: str | None = None
    document_id: str | None = None
    segment: int | None = None
    author: str | None = None
    facts: tuple[str, ...] = ()
    focus: tuple[int, int] | None = None
    """For `importance`, the span of the word in `text` that the source is to justify."""
    answer: tuple[Mark, ...] | None = None
    """It may list several labels that are right for a criterion. In a pair, this item is first."""
    answer_by: Literal["file", "experimenter", "machine"] | None = None
    rivals: tuple[int, ...] = ()
    """For `pairwise`, the items that it is compared with. A pair is listed at one of its two."""
    is_set_aside: bool = False
    """It was made to be rated, and is not for as long as it has an answer."""


class Example(Record, frozen=True):
    """An item that the guidelines show, from a version on. Nobody rates it after that."""

    table, unique = "rating_examples", ("round_id", "item")

    round_id: str
    item: int
    version: int
    note: str


class Rater(Record, frozen=True):
    table, unique = "raters", ("round_id", "rater")

    round_id: str
    rater: str
    """R1, R2..., or a worker's name in an uploaded file."""
    status: Status
    joined_at: datetime | None = None
    participant_id: str | None = None
    guidelines: int | None = None
    """The latest version that they have read."""
    qualification: float | None = None
    excluded: str | None = None
    background: dict[str, str] | None = None
    author: str | None = None
    """Which of the file's authors they are."""


class RaterKey(Record, frozen=True):
    """Who a rater is, which no query sees."""

    table, unique = "rater_keys", ("round_id", "rater")

    round_id: str
    rater: str
    key: str
    """The secret in their personal link."""
    identity: str = ""
    ticket: str = ""
    """So that a form that is sent twice admits one rater."""


class Judgement(Record, frozen=True):
    """One screen of one rater. Its answer never changes."""

    table, unique = "judgements", ("round_id", "rater", "turn")

    round_id: str
    rater: str
    turn: int
    item: int
    purpose: Purpose = "rating"
    other_item: int | None = None
    """In a pair, the one that is shown second."""
    shown_label: str | None = None
    guidelines: int | None = None
    shown_at: datetime | None = None
    answered_at: datetime | None = None
    skipped: bool = False
    correct: bool | None = None
    comment: str | None = None


class Rating(Record, frozen=True):
    """One mark of a judgement's answer."""

    table, unique = "rating_marks", ("round_id", "rater", "turn", "mark")

    round_id: str
    rater: str
    turn: int
    mark: int
    criterion: str
    label: str
    side: str | None = None
    start_offset: int | None = None
    end_offset: int | None = None
