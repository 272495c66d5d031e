"""What a round asks of its raters, and the one shape that every task's answer takes."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Task = Literal["scales", "pairwise", "categories", "mqm", "facts", "importance"]
PREFERENCES = ("first", "second", "tie")
VERDICTS = ("supported", "contradicted", "missing")
SEVERITIES = ("major", "minor")
NO_ERROR = "No-error"
"""The criterion and label of the one mark on a translation without errors."""
Raters = Annotated[int, Meta(ge=1, le=200)]
MixedIn = Annotated[float, Meta(ge=0, le=0.4)]


class Criterion(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    question: str = ""
    options: tuple[str, ...] = ()
    """A scale's points from worst to best, or the categories."""


class Scheme(Struct, frozen=True, forbid_unknown_fields=True):
    task: Task
    criteria: tuple[Criterion, ...] = ()
    """For `mqm`, the categories of error. `facts` and `importance` have none."""
    min_raters: Raters = 2
    max_raters: Raters = 5
    """Past `min_raters`, only an item that is still uncertain gets more."""
    lead: Raters = 2
    """An answer that is ahead by so many votes settles a choice."""
    known_share: MixedIn = 0.1
    repeat_share: MixedIn = 0.05
    pass_mark: Annotated[float, Meta(ge=0, le=1)] = 0.7
    """The share of the qualification test that a rater must get right."""
    labels: tuple[str, ...] = ()
    """For fair guidance: two, such as "machine" and "human", of which texts are given one."""
    turns_per_rater: Annotated[int, Meta(ge=1, le=10_000)] = 10_000
    """After the qualification test."""
    comparisons: Annotated[int, Meta(ge=2, le=200)] = 6
    """For `pairwise`, with how many others of its family an item is compared."""
    needs_identity: bool = False
    """The open link admits only those who say who they are."""
    return_url: Annotated[str, Meta(max_length=2000)] = ""
    """The recruiter's address, for those who finish. `{code}` stands for their completion code."""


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
