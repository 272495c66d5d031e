"""Cutting a pasted source into segments."""

import sentencex

from foreword.text.segment import Segment


def split_source(text: str, language: str) -> list[Segment]:
    """Each line's sentences, with the space between them kept for the export."""
    segments: list[Segment] = []
    for line in text.strip().splitlines(keepends=True):
        for stretch in _sentences(line, language) if line.strip() else [line]:
            source = stretch.strip()
            lead, _, trail = stretch.partition(source) if source else (stretch, "", "")
            if segments:
                segments[-1].separator += lead
            if source:
                segments.append(Segment(len(segments), source, trail))
    return segments


def _sentences(line: str, language: str) -> list[str]:
    """Cut at the ends of the splitter's sentences, so that no character can be lost."""
    stretches, start = [], 0
    for sentence in sentencex.segment(language, line):
        if (found := line.find(sentence.strip(), start)) >= 0:
            end = found + len(sentence.strip())
            stretches.append(line[start:end])
            start = end
    return [*stretches, line[start:]]
