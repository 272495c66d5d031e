"""What a round asks of its raters, and the one shape that every task's answer takes."""

from typing import Literal

from msgspec import Struct

Task = Literal["scales", "pairwise", "categories", "mqm", "facts", "importance"]
PREFERENCES = ("first", "second", "tie")
VERDICTS = ("supported", "contradicted", "missing")
SEVERITIES = ("major", "minor")
NO_ERROR = "No-error"
"""The criterion and label of the one mark on a translation without errors."""


class Criterion(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    question: str = ""
    options: tuple[str, ...] = ()
    """A scale's points from worst to best, or the categories."""


class Scheme(Struct, frozen=True, forbid_unknown_fields=True):
    task: Task
    criteria: tuple[Criterion, ...] = ()
    """For `mqm`, the categories of error. `facts` and `importance` have none."""
    min_raters: int = 2
    max_raters: int = 5
    """Past `min_raters`, only an item that is still uncertain gets more."""
    known_share: float = 0.1
    repeat_share: float = 0.05
    pass_mark: float = 0.7
    """The share of the qualification test that a rater must get right."""
    labels: tuple[str, ...] = ()
    """For fair guidance: two, such as "machine" and "human", of which texts are given one."""


class Mark(Struct, frozen=True, forbid_unknown_fields=True):
    """An answer is a list of these.

    scales       one for each criterion; the label is the point's number, from 1
    pairwise     one for each criterion; the label is one of PREFERENCES
    categories   one for each criterion; the label is one of its options
    mqm          one for each error: its category, one of SEVERITIES, and its span
    facts        one for each fact: its number from 1, and one of VERDICTS
    importance   one for each source word that matters: "word", the word, and its span
    """

    criterion: str
    label: str
    side: Literal["text", "source"] | None = None
    start: int | None = None
    end: int | None = None
