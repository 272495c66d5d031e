"""What the server and the child that drafts say to each other."""

from msgspec import Struct


class Errand(Struct):
    shelf: str
    model: str
    themes: int | None
    remarks: list[tuple[str, str]]
    """Each one's id and text."""


class News(Struct, omit_defaults=True):
    stage: str
    percent: int = 0
    problem: str = ""
    tables: dict[str, str] | None = None
    """Each one's rows as JSON."""
