"""A Markdown paragraph's content as text with tags, and a translation as Markdown."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from markdown_it.token import Token
from markdown_it.utils import EnvType
from rapidfuzz.distance import Postfix, Prefix

from foreword.formats.content import TagTable
from foreword.formats.markdown.parser import blocks, inlines
from foreword.formats.nesting import well_nested
from foreword.formats.placeholders import Placeholder, find_elements, tag_stretches
from foreword_models.tags import TAG, TagKind, partner, tag_kind

_MAY_BE_MARKUP = re.compile(r"[\\`*_\[\]<&~$\n]")
_SPECIAL = re.compile(rf"[\\`*_\[\]<&~$]|!(?={TAG.pattern})|(?<={TAG.pattern})[(:]")
_LITERAL = re.compile(
    r"\b(?:https?://|www\.)[^\s<>\ue000-\uf8ff]*[\w/]|\{\{[^{}\n]{1,200}\}\}|\{%[^%\n]{1,200}%\}"
    r"|(?<![\w.+-])[A-Za-z0-9][A-Za-z0-9._+-]{0,63}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63})+"
    r"|(?<!\w):(?:[a-z][a-z0-9_]{1,40}|[+-]1):(?!\w)"
)
_BLOCK_START = re.compile(
    r"^(?:[0-9]{1,9}(?=[.)](?:\s|$))|(?=#{1,6}(?:\s|$)|>|[-+*](?:\s|$)|[-=_*+|: \t]+$|```|~~~"
    r"|\[[ xX]\]|\[!|\[.*\]:|\$\$|<[A-Za-z/!?]))",
    re.M,
)
_MID_SENTENCE_BREAK = re.compile(r"(?<![.!?。！？])\n|\n(?=[a-zß-ÿа-я])")
_HTML_NAMES = {"*": "em", "_": "em", "**": "strong", "__": "strong", "~~": "del"}


class _Mark(NamedTuple):
    kind: TagKind
    markup: str
    key: object


class Inline:
    def __init__(self, content: str, env: EnvType) -> None:
        self._env, self.table = env, TagTable()
        self._marks: dict[str, _Mark] = {}
        """The tags that are Markdown's own, unlike an address or a private-use character."""
        pieces = self._pieces(content)
        self._wrapped = "".join([self._tagged(piece) for piece in pieces])
        self.source = _MID_SENTENCE_BREAK.sub(" ", self._wrapped)

    def markdown(self, text: str, starts_a_line: bool) -> str:
        """Escaped no more than it takes for the result to read back as this text and these tags."""
        text = self._tidied(self._rewrapped(text))
        plain = self.table.expand(_line_starts(text) if starts_a_line else text)
        if self._reads_as(plain, text, starts_a_line):
            return plain
        escaped = _SPECIAL.sub(r"\\\g<0>", text)
        escaped = _line_starts(escaped) if starts_a_line else escaped
        if self._reads_as(candidate := self.table.expand(escaped), text, starts_a_line):
            return candidate
        # Emphasis fails between punctuation and a letter, and some tags begin a block.
        result = TAG.sub(self._as_html, escaped)
        if starts_a_line and not _is_one_paragraph(result):
            result = "\n".join(f"&#8288;{line}" for line in result.split("\n"))
        return result

    def _tagged(self, piece: str | _Mark) -> str:
        if isinstance(piece, str):
            found = _LITERAL.finditer(piece)
            literals = [Placeholder(*each.span(), "placeholder", each[0]) for each in found]
            return tag_stretches(piece, literals, self.table)
        tag = self.table.add(piece.kind, piece.key, piece.markup, piece.markup.strip() or "<br>")
        self._marks[tag] = piece
        return tag

    def _pieces(self, content: str) -> list[str | _Mark]:
        if not _MAY_BE_MARKUP.search(content):
            return [content]
        hard_break = "\\\n" if "\\\n" in content else "  \n"
        pieces: list[str | _Mark] = []
        for piece in _walk(inlines(content, self._env), hard_break):
            if isinstance(piece, str) and pieces and isinstance(pieces[-1], str):
                pieces[-1] += piece
            else:
                pieces.append(piece)
        return pieces

    def _rewrapped(self, text: str) -> str:
        """The beginning and the end keep their line breaks, as far as they are untranslated."""
        source, wrapped = self.source, self._wrapped
        if source == wrapped:
            return text
        head = Prefix.similarity(text, source)
        tail = Postfix.similarity(text[head:], source[head:])
        return wrapped[:head] + text[head : len(text) - tail] + wrapped[len(wrapped) - tail :]

    def _tidied(self, text: str) -> str:
        """Without empty lines, and with no white space just inside emphasis."""
        text = well_nested(text, self._marks)
        marks = self._marks.items()
        emphasis = "".join(tag for tag, mark in marks if mark.markup in _HTML_NAMES)
        openings = "".join(tag for tag in emphasis if tag_kind(tag) == "open")
        if openings:
            closings = "".join(map(partner, openings))
            text = re.sub(f"([{openings}]++)(\\s+)", r"\2\1", text)
            text = re.sub(f"(?<!\\s)(\\s++)([{closings}]+)", r"\2\1", text)
            for tag in reversed(TAG.findall(text)):
                text = text.replace(tag + partner(tag), "") if tag in openings else text
        breaks = "".join(tag for tag, mark in marks if mark.markup.endswith("\n"))
        if breaks:
            text = re.sub(f"(?<!\\s)\\s*+([{breaks}])[\\s{breaks}]*", r"\1", text)
        return "\n".join(filter(None, map(str.strip, text.split("\n")))).strip(breaks)

    def _reads_as(self, markdown: str, text: str, starts_a_line: bool) -> bool:
        def wanted(found: re.Match[str]) -> str:
            markup = self.table.expand(found[0])
            return f"\0{markup}\0" if found[0] in self._marks else markup

        pieces = self._pieces(markdown)
        read = "".join(p if isinstance(p, str) else f"\0{p.markup}\0" for p in pieces)
        is_whole = not starts_a_line or not TAG.search(text) or _is_one_paragraph(markdown)
        return is_whole and read == TAG.sub(wanted, text) and not markdown.endswith("\\")

    def _as_html(self, found: re.Match[str]) -> str:
        markup = self.table.expand(found[0])
        if found[0] in self._marks and markup in _HTML_NAMES:
            return f"<{'/' * (tag_kind(found[0]) == 'close')}{_HTML_NAMES[markup]}>"
        is_crowded = markup[0] in "`$" and TAG.match(found.string, max(found.start() - 1, 0))
        return f"<!---->{markup}" if is_crowded and found.start() else markup


def _line_starts(text: str) -> str:
    return _BLOCK_START.sub(r"\g<0>\\", text)


def _is_one_paragraph(markdown: str) -> bool:
    tokens = blocks(markdown, {})
    return [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"] and (
        tokens[1].content == markdown
    )


def _walk(tokens: list[Token], hard_break: str) -> Iterator[str | _Mark]:
    html = _html_marks([token for token in tokens if token.type == "html_inline"])
    opened: list[_Mark] = []
    rest = iter(tokens)
    for token in rest:
        key = object()
        if token.type in ("text", "text_special"):
            yield token.content.replace("\n", " ")
        elif token.type == "softbreak":
            yield "\n"
        elif token.type == "hardbreak":
            yield _Mark("lone", hard_break, key)
        elif token.type == "html_inline":
            yield next(html)
        elif token.type == "image" and token.content.strip():
            yield _Mark("open", "![", key)
            yield from _walk(token.children or [], hard_break)
            yield _Mark("close", token.meta["end"], key)
        elif token.markup == "autolink":
            yield _Mark("placeholder", token.meta["written"], key)
            next(rest), next(rest)
        elif token.nesting > 0:
            yield _Mark("open", token.markup or "[", key)
            opened.append(_Mark("close", token.markup or token.meta["end"], key))
        elif token.nesting < 0:
            yield opened.pop()
        else:
            is_words = token.type in ("code_inline", "math_inline")
            yield _Mark("placeholder" if is_words else "lone", token.meta["written"], key)


def _html_marks(tokens: list[Token]) -> Iterator[_Mark]:
    markups = [token.content for token in tokens]
    found = {(each.start, each.end): each for each in find_elements("".join(markups))}
    for markup, end in zip(markups, accumulate(map(len, markups)), strict=True):
        element = found.get((end - len(markup), end))
        is_paired = element and element.kind != "lone"
        key = (id(tokens[0]), element.key) if element and is_paired else object()
        yield _Mark(element.kind if element else "lone", markup, key)
