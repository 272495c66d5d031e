"""What the server reads, and hands to the process that makes examples of it."""

from msgspec import Struct

from foreword_models.learning.rules import Rule
from foreword_studies.training.gathering.gathered import Order


class Step(Struct, array_like=True, gc=False):
    """A row of `events`, or a belief whose type is `overloaded` or `coping`."""

    id: int
    document: str
    type: str
    client: str | None
    seq: int | None
    t: float
    segment: int
    start: int
    """For `shown`, where its text begins, or -1 for the caret."""
    end: int
    text: str
    origins: str
    cause: str | None
    suggestion: str | None
    detail: str | None


class Row(Struct, array_like=True, gc=False):
    """Of `segments`."""

    id: int
    source: str
    text: str
    origins: str
    confirmed: bool


class Paper(Struct):
    """A document, or a memory, whose entries pass for confirmed segments."""

    id: str
    owner: str
    project: str
    source_lang: str
    target_lang: str
    segments: list[Row]
    saved_event: int = 0


class Project(Struct):
    erased_items: list[int]
    erased_sentences: list[int]
    rules: list[Rule]


class Term(Struct, array_like=True):
    glossary: str
    source: str
    target: str


class Rating(Struct, array_like=True):
    origin: str
    segment: int | None
    rater: str
    is_good: bool


class Material(Struct):
    order: Order
    documents: list[Paper]
    memories: list[Paper]
    terms: list[Term]
    projects: dict[str, Project]
    ratings: list[Rating]


class Delivery(Struct):
    """First comes the material, then the log in stretches, and then an empty one."""

    material: Material | None = None
    steps: list[Step] | None = None
