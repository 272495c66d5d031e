"""From a file's units to a document's segments, and back."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from foreword.errors import StorageError
from foreword.formats.content import Translation, Unit
from foreword.text.origins import Piece
from foreword.text.segment import Segment, tags_in
from foreword.text.sentences import put_together, split_source
from foreword_models.tags import TAG, partner, tag_kind


def to_segments(units: Iterable[Unit], language: str) -> Iterable[Segment]:
    """A unit's outer white space, and tags around a whole sentence, stay out of sight."""
    count = 0
    for place, unit in enumerate(units):
        for segment in _sentences(unit, language) if unit.prose else _whole(unit):
            segment.id, segment.unit, segment.locked = count, place, unit.locked
            segment.context, segment.notes, segment.file = unit.context, unit.notes, unit.file
            segment.form = unit.form
            segment.tags = tags_in(segment.source + segment.separator + segment.text, unit.tags)
            count += 1
            yield segment


def to_changes(units: Sequence[Unit], segments: Iterable[Segment]) -> dict[int, Translation]:
    changes = {}
    for place, grouped in groupby(segments, lambda segment: segment.unit or 0):
        parts = list(grouped)
        unit = units[place] if place < len(units) else Unit("")
        source = "".join(part.source + part.separator for part in parts)
        if source not in unit.source:
            raise StorageError("The stored file no longer reads as it did, so it is not exported.")
        is_begun = any(part.is_translated for part in parts)
        text = put_together(parts, unit.keeps_source) if is_begun else ""
        confirmed = bool(text) and all(part.confirmed and part.is_translated for part in parts)
        old = unit.target.strip()
        if text == old and confirmed == (unit.confirmed and bool(old)):
            continue
        if text == old:
            text = unit.target
        elif text:
            text = _within(unit.target, old, text) if old else _within(unit.source, source, text)
        changes[place] = Translation(text, confirmed)
    return changes


def _whole(unit: Unit) -> list[Segment]:
    source, target = unit.source.strip(), Piece.of(unit.target.strip(), "imported")
    if not (source or target.text):
        return []
    has_text = bool(target.text)
    return [Segment(0, source, "", *target, unit.confirmed and has_text, touched=has_text)]


def _sentences(unit: Unit, language: str) -> list[Segment]:
    core = _margins(unit.source)[1]
    kept: list[Segment] = []
    for segment in split_source(core, language) if any(map(str.isalnum, core)) else ():
        lead, segment.source, trail = _margins(segment.source)
        segment.separator = trail + segment.separator
        if kept:
            kept[-1].separator += lead if segment.source else lead + segment.separator
        if segment.source:
            kept.append(segment)
    return kept


def _margins(text: str) -> tuple[str, str, str]:
    """Part the text from the white space and lone tags at its ends, and any pair around it all."""
    start, end = 0, len(text)
    while start < end:
        first, last = text[start], text[end - 1]
        if _is_filler(first):
            start += 1
        elif _is_filler(last):
            end -= 1
        elif _kind(first) == "open" and text.find(partner(first), start) == end - 1:
            start, end = start + 1, end - 1
        else:
            break
    return text[:start], text[start:end], text[end:]


def _is_filler(character: str) -> bool:
    return character.isspace() or _kind(character) == "lone"


def _kind(character: str) -> str:
    return tag_kind(character) if TAG.match(character) else ""


def _within(whole: str, core: str, text: str) -> str:
    """Put `text` in the place of `core`, without doubling white space that was typed as well."""
    lead, _, trail = whole.partition(core)
    text = text.lstrip() if lead[-1:].isspace() else text
    return lead + (text.rstrip() if trail[:1].isspace() else text) + trail
