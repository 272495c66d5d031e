"""Between which words of a translation each tag belongs. Pure.

A boundary is a place between two units of the target: 0 is its start. The constants were chosen
with `python run.py benchmark tags --tuning`.
"""

from bisect import bisect_left, bisect_right

import numpy as np

from foreword_models.prediction.alignment import LINKED, Alignment, Matrix
from foreword_models.prediction.tagging.marks import Layout, Mark

SURE = 0.4
"""Links count alike from this strength on."""
TAKEN = 2.0
"""A pair gains 1 by a word of its own and loses 1 by any other, and this more by another pair's."""
STRAY = 0.2
"""What any word costs inside a pair, so that those which render nothing stay out."""
DRIFT = 0.002
"""Takes a lone tag past words that render nothing, to the side that it touches."""
BEGUN = 0.15
"""The gain from which a pair has begun in a sentence that is not finished."""
RENDERED = 0.7
PASSED_UNITS = 3
"""A pair ends once that share of its words is rendered, or this many other words have come."""


class Placement:
    """`opened` has the pairs that stand open at the caret, with their offsets in the target."""

    def __init__(
        self, layout: Layout, alignment: Alignment, caret: int, opened: dict[Mark, int]
    ) -> None:
        self._layout, self._caret, self._opened = layout, caret, opened
        self._strengths, self._finished = alignment.strengths, alignment.finished
        self._starts = [start for start, _ in alignment.target]
        self._ends = [end for _, end in alignment.target]
        self._size = len(alignment.target)
        self._is_word = np.array([layout.plain[start].isalnum() for start, _ in layout.units], bool)
        self._is_rendered = self._strengths.max(0, initial=0) >= LINKED

    def boundaries(self, missing: list[Mark]) -> dict[Mark, int]:
        """For those marks whose place has come. It may lie before the caret."""
        found: dict[Mark, int | None] = {}
        for mark in missing:
            if mark.role == "open" and mark.partner:
                found[mark], found[mark.partner] = self._pair(mark, mark.partner)
            elif mark.partner in self._opened:
                found[mark] = self._closing(mark.partner, mark)
            elif mark.role == "lone" or (mark.role == "word" and self._finished):
                found[mark] = self._lone(mark)
        return {mark: place for mark in missing if (place := found.get(mark)) is not None}

    def _pair(self, opening: Mark, closing: Mark) -> tuple[int | None, int | None]:
        if opening.boundary >= closing.boundary:
            place = self._lone(opening)
            return place, place
        if opening.boundary == 0 and not self._is_word[closing.boundary :].any():
            return 0, self._end(opening, closing, 0, 1)
        if not self._size:
            return None, None
        totals = self._totals(opening, closing)
        gains = totals[1:] - np.minimum.accumulate(totals[:-1])
        if gains.max() < BEGUN and not self._finished:
            return None, None
        if (opening.head or closing.tail) and closing.boundary == opening.boundary + 1:
            start = int(np.diff(totals).argmax())  # A part of one word takes no more than one.
            return start, start + 1
        start = int(totals[: gains.argmax() + 1].argmin())
        return start, self._end(opening, closing, start, start + 1)

    def _closing(self, opening: Mark, closing: Mark) -> int | None:
        start = bisect_right(self._ends, self._opened[opening])
        if closing.leans_right:
            earliest = bisect_left(self._starts, self._caret)
        else:
            earliest = bisect_left(self._ends, self._caret) + 1
        if opening.boundary >= closing.boundary:
            return bisect_left(self._starts, self._caret)
        return self._end(opening, closing, start, max(start + 1, earliest))

    def _end(self, opening: Mark, closing: Mark, start: int, earliest: int) -> int | None:
        wraps_all = opening.boundary == 0 and closing.boundary == len(self._is_word)
        if wraps_all or earliest > self._size:
            return self._size if self._finished else None
        end = earliest + int(self._totals(opening, closing)[earliest:].argmax())
        if self._finished:
            return end
        rendered = self._is_rendered[opening.boundary : closing.boundary].mean() >= RENDERED
        return end if self._size - end >= (1 if rendered else PASSED_UNITS) else None

    def _totals(self, opening: Mark, closing: Mark) -> Matrix:
        """For each boundary, what the units before it would gain the pair by lying inside it."""
        own = self._strengths[:, opening.boundary : closing.boundary].sum(1)
        other = self._strengths.sum(1) - own
        taken = np.zeros(len(self._is_word), bool)
        for rival in self._layout.marks:
            if rival.role == "open" and rival.partner and not rival.encloses(opening):
                taken[rival.boundary : rival.partner.boundary] = True
        taken[opening.boundary : closing.boundary] = False
        gains = own - other - TAKEN * self._strengths[:, taken].sum(1)
        return _running(gains / np.maximum(own + other, SURE) - STRAY)

    def _lone(self, mark: Mark) -> int | None:
        """It parts the renderings of what stands before and after it, the nearest above all."""
        boundary, count = mark.boundary, len(self._is_word)
        if boundary == 0:
            return 0
        if boundary == count:
            return self._size if self._finished else None
        sides = boundary - 0.5 - np.arange(count)
        pulls = np.sign(sides) / (np.abs(sides) + 0.5) ** 2
        scale = np.maximum(self._strengths.sum(1), SURE)
        drift = DRIFT if mark.leans_right else -DRIFT
        place = int(_running(self._strengths @ pulls / scale + drift).argmax())
        has_come = place < self._size and self._is_rendered[boundary - 1]
        return place if has_come or self._finished else None


def _running(gains: Matrix) -> Matrix:
    return np.concatenate([np.zeros(1, np.float32), gains.cumsum()])
