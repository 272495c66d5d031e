"""What a lesson is made from, and what it holds. `tutor` makes one, in a child process."""

from typing import Literal

from msgspec import Struct

Feature = Literal["label", "consensus", "length", "spelling"]


class Judged(Struct, frozen=True):
    item: int
    text: str
    has_first_label: bool
    standing: float
    consensus: float | None = None
    """The mean of other raters' blind ratings."""


class Case(Struct, frozen=True):
    judged: list[Judged]
    steps: int
    language: str | None = None
    dictionaries: str = ""


class Weight(Struct, frozen=True):
    feature: Feature
    student: float
    teacher: float
    """Both are log-odds: for the first label over the second, or for two standard deviations."""
    student_shift: float
    teacher_shift: float
    """What that does to a standing, on average over these texts."""


class Example(Struct, frozen=True):
    item: int
    fair_standing: float


class Lesson(Struct, frozen=True):
    weights: list[Weight]
    examples: list[Example]
