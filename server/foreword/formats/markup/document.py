"""XML files, read as trees and changed by splicing, so that untouched bytes stay as they are."""

import codecs
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, partial
from itertools import chain, pairwise
from typing import BinaryIO, NamedTuple

from foreword.formats.markup.controls import without_controls
from foreword.formats.markup.tree import Node, as_utf8, encoding_of, parse

FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CHUNK = 64 * 1024
_ATTRIBUTE = re.compile(rb"""\s+([^\s=/>]+)\s*=\s*("[^"]*"|'[^']*')""")
_START_TAG = re.compile(
    rb"<(?P<name>[^\s/>]+)(?P<attributes>(?:%b)*+)\s*(?P<empty>/?)>" % _ATTRIBUTE.pattern
)
_SPACE = b" \t\r\n"


def escape(text: str) -> str:
    """As an element's content. A character that XML forbids becomes U+FFFD."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return FORBIDDEN.sub("\ufffd", text.replace("\r", "&#13;"))


def quote(value: str, mark: str = '"') -> str:
    """As an attribute's value, with its quotation marks."""
    value = escape(value).replace("\n", "&#10;").replace("\t", "&#9;")
    return mark + value.replace(mark, "&quot;" if mark == '"' else "&apos;") + mark


def stream(file: BinaryIO, *names: str, roots: Collection[str] = ()) -> Iterator[Node]:
    """Each element of these names as it ends, in little memory. It has its `ancestors`, but is not
    among their children. `roots` are the names that the outermost element may have.

    This is for files that are never written back, so it lets control characters pass."""
    head = file.read(_CHUNK)
    chunks = as_utf8(chain([head], iter(partial(file.read, _CHUNK), b"")), encoding_of(head))
    return (node for node in parse(without_controls(chunks), names, roots) if node.name in names)


class Patch(NamedTuple):
    """Markup that replaces a stretch of a document, or is put in where `start` equals `end`."""

    start: int
    end: int
    markup: str


class Document:
    """Offsets count the bytes of the text in UTF-8, whatever the file's own encoding is."""

    def __init__(self, data: bytes, roots: Collection[str] = ()) -> None:
        self._original, self._roots = data, roots
        self._encoding = encoding_of(data)
        self._data = b"".join(as_utf8([data], self._encoding))

    @cached_property
    def root(self) -> Node:
        return [*self.stream()][-1]

    def stream(self, *names: str) -> Iterator[Node]:
        """As `stream` above, and last what is left of the root."""
        chunks = (self._data[at : at + _CHUNK] for at in range(0, len(self._data), _CHUNK))
        return parse(chunks, names, self._roots)

    def line(self, node: Node) -> int:
        """Counted anew each time, so it is for messages."""
        return self._data.count(b"\n", 0, node.start) + 1

    def content_start(self, node: Node) -> int:
        return self._start_tag(node).end()

    def end(self, node: Node) -> int:
        tag = self._start_tag(node)
        return tag.end() if tag["empty"] else self._data.index(b">", node.content_end) + 1

    def between(self, start: int, end: int) -> str:
        return self._data[start:end].decode()

    def outer(self, node: Node) -> str:
        return self.between(node.start, self.end(node))

    def inner(self, node: Node) -> str:
        return self.between(self.content_start(node), node.content_end)

    def start_tag(self, node: Node) -> str:
        """With `end_tag` it makes a pair, also for an element written as `<a/>`."""
        tag = self._start_tag(node)
        return self.between(node.start, tag.start("empty")) + ">"

    def end_tag(self, node: Node) -> str:
        return f"</{self._start_tag(node)['name'].decode()}>"

    def prefix(self, node: Node) -> str:
        """As written, with its colon, or empty."""
        return self._start_tag(node)["name"].decode().removesuffix(node.name)

    def indent(self, node: Node) -> str:
        """The white space just before it, with its line ends."""
        start = node.start
        while start and self._data[start - 1] in _SPACE:
            start -= 1
        return self.between(start, node.start)

    def replace(self, node: Node, markup: str) -> Patch:
        return Patch(node.start, self.end(node), markup)

    def insert_after(self, node: Node, markup: str) -> Patch:
        end = self.end(node)
        return Patch(end, end, markup)

    def set_content(self, node: Node, markup: str) -> Patch:
        tag = self._start_tag(node)
        if tag["empty"] and markup:
            return Patch(tag.start("empty"), tag.end(), f">{markup}{self.end_tag(node)}")
        return Patch(tag.end(), node.content_end, markup)

    def set_attribute(self, node: Node, name: str, value: str | None) -> Patch:
        """`name` is as written, with any prefix. None removes the attribute."""
        start, end = self._start_tag(node).span("attributes")
        for found in _ATTRIBUTE.finditer(self._data, start, end):
            if found[1] == name.encode():
                if value is None:
                    return Patch(*found.span(), "")
                return Patch(*found.span(2), quote(value, chr(found[2][0])))
        return Patch(end, end, "" if value is None else f" {name}={quote(value)}")

    def patched(self, patches: Iterable[Patch]) -> bytes:
        """The file in its own encoding. Patches must not overlap; at one place, they keep their
        order. A character that the encoding lacks becomes a character reference."""
        ordered = sorted(patches, key=lambda patch: patch[:2])
        pieces, done = [], 0
        offsets = self._original_offsets([at for patch in ordered for at in patch[:2]])
        for patch in ordered:
            start, end = next(offsets), next(offsets)
            assert done <= start, "patches overlap"
            markup = patch.markup.encode(self._encoding, "xmlcharrefreplace")
            pieces += [self._original[done:start], markup]
            done = end
        return b"".join([*pieces, self._original[done:]])

    def _original_offsets(self, offsets: list[int]) -> Iterator[int]:
        """Found by decoding, since a legacy encoding may have several ways to write a text."""
        if self._encoding == "utf-8":
            yield from offsets
            return
        decoder, at = codecs.getincrementaldecoder(self._encoding)(), 0
        for start, end in pairwise([0, *offsets]):
            missing = len(self.between(start, end))
            while missing:
                chunk = self._original[at : at + missing]
                at += len(chunk)
                missing -= len(decoder.decode(chunk))
            yield at

    def _start_tag(self, node: Node) -> re.Match[bytes]:
        found = _START_TAG.match(self._data, node.start)
        assert found
        return found
