"""Inline tags. Each is one private-use code point, which also holds its kind and its number.

So text can be matched, checked and predicted without its table of tags. The editor's `tags.ts`
reads the same code points.
"""

import re
from typing import Literal, get_args

TagKind = Literal["open", "close", "lone", "placeholder"]
"""An `open` and a `close` with one number are a pair. A `placeholder` stands for words, as `%s`
does; a `lone` tag, such as a line break or a footnote's mark, does not."""
KINDS: tuple[TagKind, ...] = get_args(TagKind)
_FIRST, _LAST = 0xE000, 0xF8FF
MAX_TAG_NUMBER = (_LAST + 1 - _FIRST) // len(KINDS)
TAG = re.compile(f"[{chr(_FIRST)}-{chr(_LAST)}]")
_TAGS = re.compile(f"{TAG.pattern}+")


def tag_character(kind: TagKind, number: int) -> str:
    """Numbers count from 1."""
    return chr(_FIRST + (number - 1) * len(KINDS) + KINDS.index(kind))


def tag_kind(character: str) -> TagKind:
    return KINDS[(ord(character) - _FIRST) % len(KINDS)]


def tag_number(character: str) -> int:
    return (ord(character) - _FIRST) // len(KINDS) + 1


def is_paired(character: str) -> bool:
    return tag_kind(character) in ("open", "close")


def partner(character: str) -> str:
    """The other half of a pair. Any other tag is its own partner."""
    if not is_paired(character):
        return character
    other: TagKind = "close" if tag_kind(character) == "open" else "open"
    return tag_character(other, tag_number(character))


def without_tags(text: str) -> str:
    """The words alone. A pair may lie inside a word, but any other tag parts two."""

    def gap(found: re.Match[str]) -> str:
        around = text[found.start() - 1 : found.start()] + text[found.end() : found.end() + 1]
        parts = not all(map(is_paired, found[0]))
        return " " if parts and len(around.strip()) == 2 and around[1].isalnum() else ""

    return _TAGS.sub(gap, text)
