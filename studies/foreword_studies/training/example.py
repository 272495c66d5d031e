"""One thing to learn: what the log's side hands to the trainer's."""

from typing import Literal

from msgspec import Struct

Kind = Literal["text", "preference", "correction", "augmented"]
Place = tuple[str, int]


class Example(Struct, frozen=True):
    """After `before`, the model should write `chosen`, and not `rejected`. All is plain text.

    `before + chosen` reads on with no glue, so `chosen` starts with its own space.
    """

    kind: Kind
    source: str
    """Empty in writing."""
    before: str
    chosen: str
    """Empty where a thumbs-down names nothing better."""
    rejected: str = ""
    ends: bool = False
    """The translation ends after `chosen`."""
    weight: float = 1.0
    """From 0 to 1."""
    person: str = ""
    origin: str = ""
    """The id of its document or memory."""
    segment: int = 0


def place_of(example: Example) -> Place:
    return example.origin, example.segment
