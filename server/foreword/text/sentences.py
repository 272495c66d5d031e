"""Cutting a source into segments, and putting their translations together again."""

import re
from collections.abc import Sequence

import sentencex

from foreword import limits
from foreword.errors import BadInputError
from foreword.text.segment import Segment
from foreword_models.catalog.card import base_language
from foreword_models.tags import TAG, tag_kind

WRAPPED_LINE = 40
"""A line this long that stops in mid-sentence was broken by a PDF or an e-mail."""
_LIST_NUMBER = re.compile(r"\s*[\d.]+\s*")
_NEXT_TAG = re.compile(rf"\s*{TAG.pattern}")


def split_source(text: str, language: str) -> list[Segment]:
    """Each line's sentences, with what lies between them kept for the export."""
    segments: list[Segment] = []
    for line in _unwrapped(text.strip().splitlines(keepends=True)):
        if len(line) > limits.SEGMENT_CHARACTERS:
            raise BadInputError(f"A paragraph may have {limits.SEGMENT_CHARACTERS:,} characters.")
        for stretch in _sentences(line, base_language(language)) if line.strip() else [line]:
            source = stretch.strip()
            lead, _, trail = stretch.partition(source) if source else (stretch, "", "")
            if segments:
                segments[-1].separator += lead
            if source:
                segments.append(Segment(len(segments), source, trail))
    return segments


def put_together(segments: Sequence[Segment], keeps_source: bool = True) -> str:
    """An untranslated segment keeps its source, unless the file has that anyway."""

    def text_of(segment: Segment) -> str:
        if segment.is_translated:
            return segment.text
        return segment.source if keeps_source else ""

    parts = []
    for segment, following in zip(segments, [*segments[1:], None], strict=True):
        text, between = text_of(segment), segment.separator
        if following and (segment.is_translated or following.is_translated):
            between = segment.glue(text, text_of(following))
        parts += [text, between]
    return "".join(parts)


def _unwrapped(lines: list[str]) -> list[str]:
    groups: list[list[str]] = []
    for line in lines:
        above = groups[-1][-1].strip() if groups else ""
        if len(above) >= WRAPPED_LINE and above[-1] not in ".!?:;" and line[0].islower():
            groups[-1].append(line)
        else:
            groups.append([line])
    return ["".join(group) for group in groups]


def _sentences(line: str, language: str) -> list[str]:
    """Cut at the ends of the splitter's sentences, so that no character can be lost."""
    words, places = _for_splitter(line)
    stretches, start, reached = [], 0, 0
    for sentence in sentencex.segment(language, words):
        found = words.find(sentence.strip(), reached)
        if found >= 0 and sentence.strip() and not _LIST_NUMBER.fullmatch(sentence):
            reached = found + len(sentence.strip())
            end = places[reached - 1] + 1
            while (tag := _NEXT_TAG.match(line, end)) and tag_kind(tag[0][-1]) == "close":
                end = tag.end()
            stretches.append(line[start:end])
            start = end
    if stretches and not words[reached:].strip():  # Tags alone make no sentence.
        return [*stretches[:-1], stretches[-1] + line[start:]]
    return [*stretches, line[start:]]


def _for_splitter(line: str) -> tuple[str, Sequence[int]]:
    """The line as a reader sees it, and each of those characters' place in the line."""
    line = line.replace("\r", " ").replace("\n", " ")
    if not TAG.search(line):
        return line, range(len(line))
    seen_as = {"open": "", "close": "", "lone": " ", "placeholder": "X"}
    seen = [seen_as[tag_kind(c)] if TAG.match(c) else c for c in line]
    return "".join(seen), [place for place, character in enumerate(seen) if character]
