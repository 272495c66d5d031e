"""Plain text. A unit is a paragraph: the lines between two empty ones."""

import re

from foreword.formats.content import Changes, Content, Format, Languages, TagTable, Unit
from foreword.formats.counting import within_limit
from foreword.formats.encoding import Edit, TextFile, decode, with_newlines

_PARAGRAPH = re.compile(r"\S[^\r\n]*+(?:(?:\r\n?|\n)[^\S\r\n]*+\S[^\r\n]*+)*+")


def read(data: bytes, languages: Languages) -> Content:
    file, units = decode(data, languages.source), []
    for paragraph in _paragraphs(file):
        table = TagTable()
        with file.at(paragraph.start()):
            source = table.text(with_newlines(paragraph[0]))
        units.append(Unit(source, tags=table.shown, prose=True))
    return Content(units)


def write(data: bytes, changes: Changes, languages: Languages) -> bytes:
    file, edits = decode(data, languages.source), []
    newline = file.newline
    for place, paragraph in enumerate(_paragraphs(file)):
        if place in changes and (text := changes[place].text):
            table = TagTable()
            if text != table.text(with_newlines(paragraph[0])):
                edits.append(Edit(*paragraph.span(), with_newlines(table.expand(text), newline)))
    return file.encode(file.patched(edits)) if edits else data


def _paragraphs(file: TextFile) -> list[re.Match[str]]:
    return list(within_limit(_PARAGRAPH.finditer(file.text)))


PLAIN = Format("Plain text", (".txt",), "text/plain", read, write)
