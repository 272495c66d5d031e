"""Carrying a stretch of text through later changes. The editor's `anchors.ts` agrees, by a shared
file of cases."""

from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from foreword import limits
from foreword_models.words import Span


class Splice(NamedTuple):
    start: int
    end: int
    inserted: int
    suggestion: str | None = None
    """The one that was accepted, if any."""


def carried(span: Span, splice: Splice, suggestion: str | None) -> Span | None:
    """Where a suggestion's stretch lies afterwards. None if its text has changed."""
    start, end = span
    if splice.suggestion and splice.suggestion == suggestion and splice[:2] == span:
        return start, start + splice.inserted  # Its alternatives can still take its place.
    # A key at either edge may change the word there, but proposals side by side are independent.
    margin = 0 if splice.suggestion and splice.end > splice.start else 1
    if splice.start >= end + margin:
        return span
    if splice.end <= start - margin:
        growth = splice.inserted - (splice.end - splice.start)
        return start + growth, end + growth
    return None


class Trail:
    """A document's latest changes. Stretches are carried when asked for, so a key costs nothing."""

    def __init__(self, revision: int, is_kept: bool = True) -> None:
        self._revision = revision
        self._splices: deque[Splice] = deque(maxlen=limits.PROPOSAL_CHANGES if is_kept else 0)

    def keep(self) -> None:
        """From now on. It takes over a megabyte, which most sockets never need."""
        if not self._splices:
            self.restore(())

    def add(self, splice: Splice) -> None:
        self._splices.append(splice)
        self._revision += 1

    def lacks(self, revision: int) -> int:
        """How many changes it needs from the log to reach back that far; 0 if that is no help."""
        age = self._revision - revision
        return age if len(self._splices) < age <= limits.PROPOSAL_CHANGES else 0

    def restore(self, latest: Iterable[Splice]) -> None:
        self._splices = deque(latest, limits.PROPOSAL_CHANGES)

    def carry(self, span: Span, revision: int, suggestion: str | None = None) -> Span | None:
        passed = len(self._splices) - (self._revision - revision)
        if not 0 <= passed <= len(self._splices):
            return None
        for splice in islice(self._splices, passed, None):
            if (moved := carried(span, splice, suggestion)) is None:
                return None
            span = moved
        return span
