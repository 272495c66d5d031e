"""What has changed between two versions of the guidelines."""

from itertools import pairwise

from markupsafe import Markup
from rapidfuzz.distance import Indel

from foreword_models.words import Span
from foreword_studies.rating.judging.screens import differences
from foreword_studies.web.common import markdown

Runs = list[tuple[str, bool]]
"""A text in stretches, each with whether it differs."""


def changes(old: str, new: str) -> list[tuple[Runs, Runs]]:
    """Each run of changed lines, before and after."""
    before, after = _lines(old), _lines(new)
    found, ends = [], (0, 0)
    for same in Indel.opcodes(before, after).as_matching_blocks():
        was, now = "\n".join(before[ends[0] : same.a]), "\n".join(after[ends[1] : same.b])
        if was or now:
            gone, come = differences(was, now)
            found.append((_runs(was, gone), _runs(now, come)))
        ends = (same.a + same.size, same.b + same.size)
    return found


def _lines(text: str) -> list[str]:
    """As they read once the Markdown is rendered."""
    lines = (Markup(line).striptags() for line in markdown(text).splitlines())
    return [line for line in lines if line]


def _runs(text: str, spans: list[Span]) -> Runs:
    cuts = pairwise([0, *(offset for span in spans for offset in span), len(text)])
    return [(text[start:end], n % 2 == 1) for n, (start, end) in enumerate(cuts) if start < end]
