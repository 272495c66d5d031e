"""What changed between a match's source and the segment's, for people to read."""

import re
from typing import Literal

from rapidfuzz.distance import Indel

from foreword_models.words import WORD

Change = Literal["same", "removed", "added"]
_PIECE = re.compile(rf"{WORD.pattern}|.", re.S)


def differences(old: str, new: str) -> list[tuple[Change, str]]:
    """`same` and `removed` spell the old text; `same` and `added` spell the new one."""
    before, after = _PIECE.findall(old), _PIECE.findall(new)
    parts: list[tuple[Change, str]] = []
    left = right = 0
    for block in Indel.editops(before, after).as_matching_blocks():
        removed, added = "".join(before[left : block.a]), "".join(after[right : block.b])
        same = "".join(before[block.a : block.a + block.size])
        if (
            same.isspace()
            and (removed or added)
            and not _ends_both(block.a, block.b, before, after)
        ):
            continue  # Changed words in a row read better as one change.
        parts += [("removed", removed), ("added", added), ("same", same)]
        left, right = block.a + block.size, block.b + block.size
    return [part for part in parts if part[1]]


def _ends_both(left: int, right: int, before: list[str], after: list[str]) -> bool:
    return left == len(before) - 1 and right == len(after) - 1
