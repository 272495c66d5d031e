"""Whether segments may be joined or split, and what the log must hold to replay that. Pure."""

from typing import Any

from foreword import limits
from foreword.editing.protocol import Join, RefusedError, Split
from foreword.errors import SEGMENT_TOO_LONG
from foreword.text.document import Document
from foreword.text.segment import Segment


def regrouping(event: Join | Split, segment: Segment, document: Document) -> dict[str, Any]:
    """The sources are logged too, since the table `segments` forgets those that are retired."""
    new = document.next_id()
    if isinstance(event, Split):
        offset = len(segment.text) if event.offset is None else event.offset
        _check_split(event, segment, offset, document)
        old, made = [segment], [new, new + 1]
        detail: dict[str, Any] = {"offset": offset}
    else:
        following = _partner(event, segment, document)
        old, made = [segment, following], [new]
        both = segment.text and following.text
        detail = {"glue": segment.glue(segment.text, following.text) if both else ""}
    return detail | {
        "old": [each.id for each in old],
        "new": made,
        "sources": [each.source for each in old],
    }


def _partner(event: Join, segment: Segment, document: Document) -> Segment:
    following = document.following(segment)
    if following is None:
        raise RefusedError("range", "No segment follows this one.", event.seq)
    if following.unit != segment.unit:
        raise RefusedError("locked", "The file keeps these two segments apart.", event.seq)
    sizes = (len(segment.source + following.source), len(segment.text + following.text))
    if max(sizes) + len(segment.separator) > limits.SEGMENT_CHARACTERS:
        raise RefusedError("too_large", SEGMENT_TOO_LONG, event.seq)
    return following


def _check_split(event: Split, segment: Segment, offset: int, document: Document) -> None:
    halves = segment.source[: event.source_offset], segment.source[event.source_offset :]
    if not all(half.strip() for half in halves) or offset > len(segment.text):
        problem = "A split lies within the source, with text on both sides, and within the target."
        raise RefusedError("range", problem, event.seq)
    if len(document.segments) >= 2 * limits.SOURCE_SEGMENTS:
        raise RefusedError("too_large", "This document can take no more segments.", event.seq)
