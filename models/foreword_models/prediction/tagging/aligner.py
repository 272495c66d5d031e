"""The alignment that one segment's tags need, for as few model calls as will do."""

from functools import partial

import numpy as np
from rapidfuzz.distance import Prefix

from foreword_models.prediction.alignment import LINKED, Alignment, align, units
from foreword_models.prediction.errands import run_errand
from foreword_models.prediction.model import Model
from foreword_models.prediction.tagging.marks import Layout, Mark
from foreword_models.prediction.tagging.weaving import Weaver

MARGIN = 10
"""A word may come this many places earlier in the translation than in the source."""
RECENT_LINKS = 3


class TagAligner:
    """It remembers the last target that it aligned, and how far through the source that had got."""

    def __init__(self, model: Model, prompt: str, layout: Layout) -> None:
        self._model, self._prompt, self._layout = model, prompt, layout
        self._target = ""
        self._alignment = align(None, prompt, layout.plain, "")

    def at_hand(self, target: str, weaver: Weaver, caret: int) -> Alignment | None:
        """What is known already, unless a tag may belong among the words that are new."""
        if target == self._target:
            return self._alignment
        spans = units(target)
        alike = Prefix.similarity(target, self._target)
        pairs = zip(spans, self._alignment.target, strict=False)
        count = sum(span == old and span[1] <= alike for span, old in pairs)
        known = Alignment(self._alignment.source, spans[:count], self._alignment.strengths[:count])
        if count == len(spans):
            return known
        places = weaver.places(known)
        passed = {
            mark
            for mark, place in places.items()
            if mark.role != "close" and (place == 0 or (place < count and spans[place][0] < caret))
        }
        reached = max([_progress(known), *(mark.boundary for mark in weaver.opened)])
        reach = reached + len(spans) - count
        if any(self._is_due(mark, reach, mark in passed) for mark in weaver.missing):
            return None
        blank = np.pad(known.strengths, ((0, 1), (0, 0)))  # A tag may lead the first new word.
        return Alignment(known.source, spans[: count + 1], blank)

    async def aligned(self, target: str) -> Alignment:
        call = partial(align, self._model.engine, self._prompt, self._layout.plain, target)
        self._alignment, self._target = await run_errand(self._model, call, live=True), target
        return self._alignment

    def _is_due(self, mark: Mark, reach: int, passed: bool) -> bool:
        """Whether a target that has got this far through the source may have come to the mark."""
        end = len(self._layout.units)
        if passed or mark.role == "word" or mark.boundary == end:
            return end <= reach + RECENT_LINKS
        return mark.boundary <= reach + MARGIN


def _progress(alignment: Alignment) -> int:
    """The furthest source unit that the last few words render."""
    columns = np.argwhere(alignment.strengths >= LINKED)[-RECENT_LINKS:, 1]
    return int(columns.max(initial=-1)) + 1
