"""Where a Markdown file's translatable text lies. markdown-it gives only lines."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it.token import Token
from markdown_it.utils import EnvType

from foreword.formats.encoding import LINE_END, with_newlines
from foreword.formats.markdown.parser import blocks

Kind = Literal["paragraph", "heading", "cell", "html"]

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?:\S.*?\n)??(?:\1|\.\.\.)[ \t]*(?=\n|\Z)", re.S)
_MARKER = re.compile(r"\[[ xX]\]\s+|\[![A-Za-z]+\][+-]?\s*")
"""A task's box, or the kind of an alert."""
_HEADING_ID = re.compile(r"\{:?\s?#[^{}]*\}\Z")
_HTML_BETWEEN_TEXTS = re.compile(
    r"<(script|style|pre|textarea|svg)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)|<[?!][^>]*>?"
    r"|</?(?!(?:a|abbr|b|br|code|del|em|i|img|ins|kbd|mark|s|small|span|strong|su[bp]|u)\b)"
    r"""[a-z](?:[^<>"']|"[^"<]*"|'[^'<]*')*+>""",
    re.S | re.I,
)
_TAG_ON_ITS_OWN = re.compile(r"<[^\r\n]*>(?=[ \t]*[\r\n])")
_CONTEXTS = {"heading": "Heading", "cell": "Table"}


class Block(NamedTuple):
    start: int
    end: int
    content: str
    """Without the indents and quote marks of its lines."""
    kind: Kind
    prefix: str
    """What stands before it on its line."""
    context: str = ""


def find_blocks(original: str, env: EnvType) -> Iterator[Block]:
    lines = [0, *(end.end() for end in LINE_END.finditer(original)), len(original)]
    text = with_newlines(original)
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    tokens = blocks(text, env)
    done = footnotes = quotes = 0
    for index, token in enumerate(tokens):
        footnotes += token.nesting * token.type.startswith("footnote_reference")
        quotes += token.nesting * token.type.startswith("blockquote")
        if token.type not in ("inline", "html_block") or not token.content.strip():
            continue
        assert token.map
        first, after = lines[token.map[0]], lines[token.map[1]]
        if token.type == "html_block":
            start, end = _span(original, token.content, first, lines[token.map[0] + 1], after)
            yield from _html_blocks(original, start, end, quotes)
            continue
        kind, content = _kind(tokens[index - 1]), token.content
        if kind == "cell":
            written = content.replace("|", "\\|")
            start = original.index(written, max(done, first))
            done = end = start + len(written)
        else:
            if kind == "heading" and (anchor := _HEADING_ID.search(content)):
                after = original.rindex(anchor[0], first, after)
                content = content[: anchor.start()].rstrip()
            line = token.map[0]
            if kind == "paragraph" and token.level > 1 and (marker := _MARKER.match(content)):
                content, line = content[marker.end() :], line + marker[0].count("\n")
            first = lines[line]
            start, end = _span(original, content, first, min(lines[line + 1], after), after)
        if content:
            context = "Footnote" if footnotes else _CONTEXTS.get(kind, "")
            yield Block(start, end, content, kind, original[first:start][:1000], context)


def _kind(opening: Token) -> Kind:
    if opening.type == "heading_open":
        return "heading"
    return "paragraph" if opening.type == "paragraph_open" else "cell"


def _span(original: str, content: str, first: int, second: int, after: int) -> tuple[int, int]:
    """From where its first line stands to the end of its last."""
    top, bottom = content.strip().partition("\n")[0], content.strip().rpartition("\n")[2]
    top, bottom = top.strip(), bottom.strip()
    start = original.rfind(top, first, second)
    if start < 0:  # Its first line held only no-break spaces.
        start = original.index(top, first)
    if "\n" not in content.strip():
        return start, start + len(top)
    return start, original.rindex(bottom, start, after) + len(bottom)


def _html_blocks(original: str, start: int, end: int, quotes: int) -> Iterator[Block]:
    """The stretches between block elements."""
    line_end = re.compile(rf"(?:\r\n?|\n)(?:[ \t]*>){{0,{quotes}}}[ \t]*")
    margin = re.compile(rf"(?:{line_end.pattern}|\s)*+")
    if opener := _TAG_ON_ITS_OWN.match(original, start, end):  # It is what makes this HTML.
        start = start if _HTML_BETWEEN_TEXTS.match(original, start, end) else opener.end()
    gaps = [found.span() for found in _HTML_BETWEEN_TEXTS.finditer(original, start, end)]
    for stop, resume in [*gaps, (end, end)]:
        lead = margin.match(original, start, stop)
        assert lead
        written = original[lead.end() : stop]
        while (shorter := _without_last_line(written, line_end)) != written:
            written = shorter
        if written:
            yield Block(
                lead.end(), lead.end() + len(written), line_end.sub(" ", written), "html", ""
            )
        start = resume


def _without_last_line(text: str, line_end: re.Pattern[str]) -> str:
    """If that holds only an indent and quote marks."""
    text = text.rstrip()
    at = max(text.rfind("\n"), text.rfind("\r"))
    return text[:at] if at >= 0 and line_end.fullmatch(text, at) else text
