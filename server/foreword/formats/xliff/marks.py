"""Carries a target's comments and tracked changes over to its edited text."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from foreword.formats.markup import Document
from foreword.formats.xliff.passage import Mark
from foreword_models.tags import tag_kind

# Scripts without spaces are compared by the character.
_TOKEN = re.compile(r"[^\W\u0e00-\u0eff\u2e80-\U0003ffff]+|.", re.S)


def marked(
    document: Document,
    marks: list[Mark],
    old: str,
    new: str,
    markup: list[str],
    enclosing: Container[str],
) -> str:
    """Joins `markup`, which spells each character of `new`, with the marks of `old` put in.

    An insertion covers only what is left of its text, so that nobody is credited with another's
    words. Any other mark also covers what replaced its text. The `enclosing` tags must nest.
    """
    survivors = _Survivors(old, new)
    points: defaultdict[int, str] = defaultdict(str)
    covering: list[list[Mark]] = [[] for _ in new]
    written_up_to = 0
    for mark in marks:
        if mark.node.start < written_up_to:
            continue
        if mark.start == mark.end:
            points[survivors.point(mark)] += document.outer(mark.node)
            written_up_to = document.end(mark.node)
        elif mark.change or new:
            for place in survivors.covered(mark):
                covering[place].append(mark)
        else:
            points[0] += document.start_tag(mark.node) + document.end_tag(mark.node)
    _keep_pairs_whole(new, covering, enclosing)

    pieces: list[str] = []
    # For each open pair: the marks around it, and those that are open inside it.
    levels: list[tuple[list[Mark], list[Mark]]] = [([], [])]
    for place, character in enumerate([*new, ""]):
        around, opened = levels[-1]
        kind = tag_kind(character) if character and character in enclosing else None
        wanted = [mark for mark in covering[place] if mark not in around] if character else []
        while opened != wanted[: len(opened)]:
            pieces.append(document.end_tag(opened.pop().node))
        pieces.append(points.get(place, ""))
        for mark in wanted[len(opened) :]:
            pieces.append(document.start_tag(mark.node))
            opened.append(mark)
        pieces += markup[place : place + 1]
        if kind == "open":
            levels.append((covering[place], []))
        elif kind == "close":
            levels.pop()
    return "".join(pieces)


def _keep_pairs_whole(text: str, covering: list[list[Mark]], enclosing: Container[str]) -> None:
    """A mark may go around a pair only if it covers all of it."""
    opened: list[int] = []
    for place, character in enumerate(text):
        if character in enclosing and tag_kind(character) == "open":
            opened.append(place)
        elif character in enclosing:
            start = opened.pop()
            inside = covering[start : place + 1]
            whole = [mark for mark in inside[0] if all(mark in marks for marks in inside)]
            covering[start] = covering[place] = whole


class _Survivors:
    """Where each character of the old text that is still there now stands."""

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new
        self._moved: dict[int, int] = {}
        before, after = _TOKEN.findall(old), _TOKEN.findall(new)
        old_at, new_at = ([0, *accumulate(map(len, tokens))] for tokens in (before, after))
        for _, a, b, c, d in Levenshtein.opcodes(before, after).as_list():
            was, now = old[old_at[a] : old_at[b]], new[new_at[c] : new_at[d]]
            # Besides what is unchanged, this finds a word that has gained or lost an ending.
            if was.startswith(now) or now.startswith(was):
                places = range(old_at[a], old_at[b]), range(new_at[c], new_at[d])
                self._moved.update(zip(*places, strict=False))
        self._places = list(self._moved)

    def point(self, mark: Mark) -> int:
        ends_a_range = mark.node.name == "em" or "end" in mark.node.attributes.values()
        return self._before_next(mark.end) if ends_a_range else self._after_last(mark.start)

    def covered(self, mark: Mark) -> list[int] | range:
        left = [self._moved[at] for at in range(mark.start, mark.end) if at in self._moved]
        if mark.change:
            was_space = self._old[mark.start : mark.end].isspace()
            return left if was_space or any(not self._new[at].isspace() for at in left) else []
        start = left[0] if mark.start in self._moved else self._after_last(mark.start)
        end = left[-1] + 1 if mark.end - 1 in self._moved else self._before_next(mark.end)
        on_everything = mark.end - mark.start == len(self._old)
        return range(len(self._new)) if on_everything or start >= end else range(start, end)

    def _after_last(self, place: int) -> int:
        count = bisect_left(self._places, place)
        return self._moved[self._places[count - 1]] + 1 if count else 0

    def _before_next(self, place: int) -> int:
        count = bisect_left(self._places, place)
        return self._moved[self._places[count]] if count < len(self._places) else len(self._new)
