"""Cutting a pasted source into segments."""

import re

import sentencex

from foreword.text.segment import Segment

WRAPPED_LINE = 40
"""A line this long that stops in mid-sentence was broken by a PDF or an e-mail."""
_LIST_NUMBER = re.compile(r"\s*[\d.]+\s*")


def split_source(text: str, language: str) -> list[Segment]:
    """Each line's sentences, with the space between them kept for the export."""
    segments: list[Segment] = []
    for line in _unwrapped(text.strip().splitlines(keepends=True)):
        for stretch in _sentences(line, language) if line.strip() else [line]:
            source = stretch.strip()
            lead, _, trail = stretch.partition(source) if source else (stretch, "", "")
            if segments:
                segments[-1].separator += lead
            if source:
                segments.append(Segment(len(segments), source, trail))
    return segments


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
    stretches, start = [], 0
    flat = line.replace("\r", " ").replace("\n", " ")
    for sentence in sentencex.segment(language, flat):
        found = flat.find(sentence.strip(), start)
        if found >= 0 and not _LIST_NUMBER.fullmatch(sentence):
            end = found + len(sentence.strip())
            stretches.append(line[start:end])
            start = end
    return [*stretches, line[start:]]
