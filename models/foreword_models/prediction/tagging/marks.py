"""Where a text's tags stand among its words."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from foreword_models.prediction.alignment import units
from foreword_models.prediction.tagging.stripping import Stripper
from foreword_models.tags import TAG, tag_kind, tag_number


@dataclass(eq=False)
class Mark:
    """One occurrence of a tag. Half of a pair that has no proper partner counts as lone."""

    tag: str
    role: Literal["open", "close", "lone", "word"]
    order: int
    offset: int
    """In the plain text."""
    boundary: int
    """How many units come before it. A pair inside a word takes in all of the word."""
    space_before: bool
    space_after: bool
    parts_words: bool
    head: str = ""
    """Inside a word, the part before it."""
    tail: str = ""
    partner: "Mark | None" = None

    @property
    def leans_right(self) -> bool:
        """Whether it goes after the space between two words."""
        return self.space_before or (self.role == "open" and not self.space_after)

    def encloses(self, other: "Mark") -> bool:
        return self.partner is not None and self.order < other.order < self.partner.order


class Layout:
    def __init__(self, text: str, stripper: Stripper) -> None:
        self.text, self.plain = text, stripper.plain(text).rstrip()
        self.units = units(self.plain)
        self.marks: list[Mark] = []
        offsets = stripper.offsets(text)
        starts, ends = [start for start, _ in self.units], [end for _, end in self.units]
        for order, found in enumerate(TAG.finditer(text)):
            tag, offset = found[0], offsets[found.start()]
            whole, begun = bisect_right(ends, offset), bisect_left(starts, offset)
            mark = Mark(
                tag,
                "word" if tag in stripper.stand_ins else "lone",
                order,
                offset,
                whole if tag_kind(tag) == "open" else begun,
                _spaced(text, found.start(), -1, stripper),
                _spaced(text, found.start(), 1, stripper),
                stripper.parts_words(tag),
            )
            if begun > whole:
                mark.head = self.plain[starts[whole] : offset]
                mark.tail = self.plain[offset : ends[whole]]
            self.marks.append(mark)
        self._pair_up()

    def found_in(self, target: str) -> dict[Mark, int]:
        """The marks that a target has, in its order, with their offsets there."""
        waiting: dict[str, list[Mark]] = {}
        for mark in reversed(self.marks):
            waiting.setdefault(mark.tag, []).append(mark)
        return {
            waiting[found[0]].pop(): found.start()
            for found in TAG.finditer(target)
            if waiting.get(found[0])
        }

    def has_the_tags_of(self, target: str) -> bool:
        return Counter(TAG.findall(target)) == Counter(mark.tag for mark in self.marks)

    def _pair_up(self) -> None:
        above: list[Mark] = []
        for mark in self.marks:
            if tag_kind(mark.tag) == "open":
                above.append(mark)
            elif tag_kind(mark.tag) == "close":
                number = tag_number(mark.tag)
                if above and tag_number(above[-1].tag) == number:
                    opening = above.pop()
                    opening.role, opening.partner = "open", mark
                    mark.role, mark.partner = "close", opening
                else:
                    above = [other for other in above if tag_number(other.tag) != number]


def _spaced(text: str, offset: int, step: int, stripper: Stripper) -> bool:
    """Whether white space comes next in that direction, past any tags that take no room."""
    offset += step
    while offset >= 0 and TAG.match(text, offset) and text[offset] not in stripper.stand_ins:
        offset += step
    return offset >= 0 and text[offset : offset + 1].isspace()
