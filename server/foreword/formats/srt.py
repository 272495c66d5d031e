"""SubRip subtitles. A unit is the text of one cue, with its line breaks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from foreword.errors import BadInputError
from foreword.formats.content import Changes, Content, Format, Languages, TagTable, Unit
from foreword.formats.counting import within_limit
from foreword.formats.encoding import LINE_END, Edit, TextFile, decode, with_newlines
from foreword.formats.placeholders import Placeholder, find_elements, tag_stretches

_LINE = re.compile(r"[^\s\ufeff\x1a][^\r\n\x1a]*")
_TIME = r"-?\d++(?::\d++){1,2}(?:[,.:]\d*+)?"
_TIMING = re.compile(rf"({_TIME})\s*+-+ ?>\s*+({_TIME})")
_CLOCK = re.compile(r"\d+:\d+:\d|.*-->")
_OVERRIDE = re.compile(r"\{(?:\\[^{}<>\n]{1,200}|/?[bius]|[Yy]:[bius])\}")
_WORD_JOINER = "\u2060"


class _Cue(NamedTuple):
    start: int
    end: int
    times: str


def read(data: bytes, languages: Languages) -> Content:
    file, units = decode(data, languages.source), []
    for cue in within_limit(_cues(file)):
        table = TagTable()
        with file.at(cue.start):
            source = _source(file, cue, table)
        units.append(Unit(source, tags=table.shown, context=cue.times, is_cue=True))
    return Content(units)


def write(data: bytes, changes: Changes, languages: Languages) -> bytes:
    file, edits = decode(data, languages.source), []
    newline = file.newline
    for place, cue in enumerate(_cues(file)):
        if place in changes and (text := changes[place].text).strip():
            table = TagTable()
            if text != _source(file, cue, table):
                lines = with_newlines(table.expand(text)).split("\n")
                kept = [_as_text(line) for line in lines if line.strip()]
                edits.append(Edit(cue.start, cue.end, newline.join(kept)))
    return file.encode(file.patched(edits)) if edits else data


def _cues(file: TextFile) -> Iterator[_Cue]:
    """Each runs to the next one's number, since real files have empty lines inside a cue."""
    times, done = "", 0
    lines: list[re.Match[str]] = []
    follows_a_gap = is_numbered = False
    for line in _LINE.finditer(file.text):
        starts_a_cue = is_numbered and follows_a_gap
        follows_a_gap = not done or len(LINE_END.findall(file.text, done, line.start())) > 1
        if timing := _TIMING.match(line[0]):
            has_number = starts_a_cue or (is_numbered and not follows_a_gap)
            yield from _cue(times, lines[:-1] if has_number else lines)
            times, lines = f"{timing[1]} → {timing[2]}", []
        elif starts_a_cue and _CLOCK.match(line[0]):
            cause = "a cue's times must be written like 00:01:02,500 --> 00:01:04,000"
            raise file.refusal(line.start(), cause)
        else:
            lines.append(line)
        is_numbered, done = line[0].strip().isdecimal(), line.end()
    if lines and not times:
        raise BadInputError("The file has no cue: no line like 00:01:02,500 --> 00:01:04,000.")
    yield from _cue(times, lines)


def _cue(times: str, lines: list[re.Match[str]]) -> Iterator[_Cue]:
    if times and lines:
        yield _Cue(lines[0].start(), lines[-1].end(), times)


def _source(file: TextFile, cue: _Cue, table: TagTable) -> str:
    lines = with_newlines(file.text[cue.start : cue.end]).split("\n")
    text = "\n".join(line.rstrip(" \t") for line in lines)
    found = find_elements(text)
    hidden = {at for element in found for at in range(element.start, element.end)}
    for code in _OVERRIDE.finditer(text):
        if code.start() not in hidden:
            found.append(Placeholder(*code.span(), "lone", code[0]))
    return tag_stretches(text, sorted(found, key=lambda each: each.start), table)


def _as_text(line: str) -> str:
    """SubRip has no escapes, so an unseen character keeps typed times from starting a cue."""
    return line.replace(">", f"{_WORD_JOINER}>", 1) if _TIMING.match(line.lstrip()) else line


SRT = Format("SubRip subtitles", (".srt",), "application/x-subrip", read, write)
