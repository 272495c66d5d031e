"""What a check reports."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

Code = Literal["empty", "untranslated", "unfinished", "tags", "placeholders", "numbers", "terms"]
NAMED = 5
NAME_CHARACTERS = 40


class Finding(Struct, frozen=True):
    code: Code
    message: str


def listed(names: Iterable[str]) -> str:
    """Short enough for one line, however much is wrong."""
    unique = [
        name if len(name) <= NAME_CHARACTERS else f"{name[:NAME_CHARACTERS]}…"
        for name in dict.fromkeys(names)
    ]
    more = f" and {len(unique) - NAMED} more" if len(unique) > NAMED else ""
    return ", ".join(f"“{name}”" for name in unique[:NAMED]) + more
