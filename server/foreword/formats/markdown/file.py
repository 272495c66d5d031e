"""Markdown. A unit is a paragraph, a heading, a table's cell or a stretch of text in HTML."""

import html
import re
from collections.abc import Iterator

from markdown_it.utils import EnvType

from foreword.formats.content import Changes, Content, Format, Languages, TagTable, Unit
from foreword.formats.counting import within_limit
from foreword.formats.encoding import Edit, TextFile, decode, with_newlines
from foreword.formats.markdown.blocks import Block, find_blocks
from foreword.formats.markdown.inline import Inline
from foreword.formats.placeholders import tag_placeholders

_BEFORE_INDENT = re.compile(r"\[\^[^\]]*\]:\s*|\[[ xX]\]\s+|[^\s>]")
_CLOSING_HASHES = re.compile(r"(?<!\S)(?=#+\Z)|(?=\{:?\s?#[^{}]*\}\Z)")


class _Html:
    def __init__(self, content: str) -> None:
        self.table = TagTable()
        self.source = tag_placeholders(content, self.table)

    def markdown(self, text: str, starts_a_line: bool) -> str:
        return self.table.expand(html.escape(text.strip(), quote=False))


def read(data: bytes, languages: Languages) -> Content:
    return Content(
        [
            Unit(inline.source, tags=inline.table.shown, prose=True, context=block.context)
            for block, inline in _units(decode(data, languages.source))
        ]
    )


def write(data: bytes, changes: Changes, languages: Languages) -> bytes:
    file, edits = decode(data, languages.source), []
    newline = file.newline
    for place, (block, inline) in enumerate(_units(file)):
        text = with_newlines(changes[place].text) if place in changes else ""
        if text != inline.source and (markdown := _written(block, inline, text, newline)):
            edits.append(Edit(block.start, block.end, markdown))
    return file.encode(file.patched(edits)) if edits else data


def _units(file: TextFile) -> Iterator[tuple[Block, Inline | _Html]]:
    env: EnvType = {}
    for block in within_limit(find_blocks(file.text, env)):
        with file.at(block.start):
            inline = _Html(block.content) if block.kind == "html" else Inline(block.content, env)
        if any(map(str.isalnum, inline.source)):
            yield block, inline


def _written(block: Block, inline: Inline | _Html, text: str, newline: str) -> str:
    if block.kind != "paragraph":
        text = " ".join(filter(None, map(str.strip, text.split("\n"))))
    if not text.strip():
        return ""
    is_fenced = block.kind != "paragraph" and any(mark in block.prefix for mark in "#|")
    markdown = inline.markdown(text, starts_a_line=not is_fenced)
    if block.kind == "cell":
        markdown = markdown.replace("|", "\\|")
    elif block.kind == "heading":
        markdown = _CLOSING_HASHES.sub(r"\\", markdown.replace("\n", " "))
    return markdown.replace("\n", newline + _BEFORE_INDENT.sub(_indent, block.prefix))


def _indent(marker: re.Match[str]) -> str:
    """What lines up a further line with a list's or a footnote's first."""
    if marker[0].startswith("[^"):
        return "    "
    return "" if marker[0].startswith("[") else " "


MARKDOWN = Format("Markdown", (".md", ".markdown"), "text/markdown", read, write)
