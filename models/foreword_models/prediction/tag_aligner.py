"""The alignment that one segment's tags need, for as few model calls as will do."""

from dataclasses import replace
from functools import partial

import numpy as np
from rapidfuzz.distance import Prefix

from foreword_models.prediction.alignment import LINKED, Alignment, align, units
from foreword_models.prediction.errands import run_errand
from foreword_models.prediction.model import Model
from foreword_models.prediction.tag_marks import Layout, Mark
from foreword_models.prediction.tag_weaving import Weaver

MARGIN = 3
"""A word may come this many places earlier in the translation than in the source."""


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
        due = min((self._due(mark, weaver, passed) for mark in weaver.missing), default=np.inf)
        if due <= _progress(known) + len(spans) - count + MARGIN:
            return None
        return replace(known, target=spans[: count + 1], strengths=_with_blank_row(known))

    async def aligned(self, target: str) -> Alignment:
        call = partial(align, self._model.engine, self._prompt, self._layout.plain, target)
        self._alignment, self._target = await run_errand(self._model, call, live=True), target
        return self._alignment

    def _due(self, mark: Mark, weaver: Weaver, passed: set[Mark]) -> int:
        """How much of the source is rendered by the time that this mark needs a decision."""
        if mark.role == "word" or mark in passed:
            return len(self._layout.units)
        return mark.boundary


def _progress(alignment: Alignment) -> int:
    """The furthest source unit that the last few words render."""
    columns = np.argwhere(alignment.strengths >= LINKED)[-MARGIN:, 1]
    return int(columns.max(initial=-1)) + 1


def _with_blank_row(alignment: Alignment) -> np.ndarray:
    return np.pad(alignment.strengths, ((0, 1), (0, 0)))
