"""Whether a translation has its source's tags and placeholders, be they chips or text."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from foreword.formats.placeholders import find_placeholders
from foreword.quality.finding import Code, Finding, listed
from foreword_models.tags import (
    TAG,
    TagKind,
    partner,
    tag_character,
    tag_kind,
    tag_number,
    without_tags,
)

# `&amp;` may become "and", and languages differ in their number of plural branches.
_OPTIONAL = re.compile(r"&#?\w+;|%%|#|\}\s*=?[\w-]+\s*\{")
_UNNUMBERED = re.compile(r"%[^\s($<{A-Za-z]*[hl]{0,2}[A-Za-z@]|\{(:.*)?\}")
_WORDED_ATTRIBUTE = re.compile(r"""\b(title|alt|aria-label|placeholder)=("[^"]*"|'[^']*')""")
_AS_CHIP = {kind: tag_character(kind, 1) for kind in ("open", "close", "lone", "placeholder")}


class Mark(NamedTuple):
    kind: TagKind
    shown: str
    identity: object
    """The same for its counterpart in the translation."""
    pair: object


def wording(text: str) -> str:
    """The text without its tags and placeholders."""
    pieces: list[str] = []
    done = 0
    for start, end, kind, _ in find_placeholders(text):
        pieces += text[done:start], _AS_CHIP[kind]
        done = end
    return without_tags("".join(pieces) + text[done:])


def check_marks(source: str, target: str, tags: Mapping[str, str]) -> Iterator[Finding]:
    given, written = _marks(source, tags), _marks(target, tags)
    for problem, marks in (
        ("Missing from the translation", _surplus(given, written)),
        ("Not in the source, or used too often", _surplus(written, given)),
    ):
        for code in dict.fromkeys(map(_code, marks)):
            names = listed(mark.shown for mark in marks if _code(mark) == code)
            yield Finding(code, f"{problem}: {names}.")
    if (crossed := _crossed(written)) and not _crossed(given):
        yield Finding("tags", f"{listed([crossed.shown])} closes too early or out of turn.")
    if emptied := sorted(_empty_pairs(target) - _empty_pairs(source)):
        names = listed(_shown(tag, tags) for tag in emptied)
        yield Finding("tags", f"No text stands between {names} and its end.")
    expected, found = (
        [mark.shown for mark in marks if _is_unnumbered(mark)] for marks in (given, written)
    )
    if expected != found and sorted(expected) == sorted(found):
        yield Finding("placeholders", f"{listed(expected)} are filled in order. Keep that order.")


def _marks(text: str, tags: Mapping[str, str]) -> list[Mark]:
    placed = [(chip.start(), _chip(chip[0], _shown(chip[0], tags))) for chip in TAG.finditer(text)]
    for start, end, kind, key in find_placeholders(text):
        shown = text[start:end]
        placed.append((start, Mark(kind, shown, _WORDED_ATTRIBUTE.sub(r"\1", shown), key)))
    ordered = (mark for _, mark in sorted(placed, key=lambda each: each[0]))
    return [mark for mark in ordered if not _OPTIONAL.fullmatch(mark.shown)]


def _shown(tag: str, tags: Mapping[str, str]) -> str:
    return tags.get(tag) or f"tag {tag_number(tag)}"


def _empty_pairs(text: str) -> set[str]:
    """Their opening tags."""
    return {
        tag[0]
        for tag in TAG.finditer(text)
        if tag_kind(tag[0]) == "open"
        and text[tag.end() : tag.end() + 3].lstrip()[:1] == partner(tag[0])
    }


def _chip(tag: str, shown: str) -> Mark:
    """A placeholder does its work whether it is the chip or is typed out."""
    kind = tag_kind(tag)
    is_text = [each[:3] for each in find_placeholders(shown)] == [(0, len(shown), "placeholder")]
    return Mark(kind, shown, shown if is_text else tag, tag_number(tag))


def _surplus(marks: list[Mark], others: list[Mark]) -> list[Mark]:
    """A placeholder with a name or a number may be used any number of times."""
    counts, other_counts = (Counter(mark.identity for mark in side) for side in (marks, others))
    return [
        mark
        for mark in marks
        if counts[mark.identity] > other_counts[mark.identity]
        and not (mark.identity in other_counts and _may_repeat(mark))
    ]


def _may_repeat(mark: Mark) -> bool:
    return mark.kind == "placeholder" and mark.identity == mark.shown and not _is_unnumbered(mark)


def _is_unnumbered(mark: Mark) -> bool:
    return _UNNUMBERED.fullmatch(mark.shown) is not None


def _crossed(marks: list[Mark]) -> Mark | None:
    """A half alone is passed over: a pair may span two segments."""
    opened, closed = ({m.pair for m in marks if m.kind == kind} for kind in ("open", "close"))
    whole, stack = opened & closed, []
    for mark in marks:
        if mark.pair in whole and mark.kind == "open":
            stack.append(mark.pair)
        elif mark.pair in whole and mark.kind == "close":
            if not stack or stack.pop() != mark.pair:
                return mark
            whole.remove(mark.pair)  # A repeat is reported as such.
    return None


def _code(mark: Mark) -> Code:
    is_markup = mark.kind != "placeholder" or mark.shown.startswith("<")
    return "tags" if is_markup else "placeholders"
