"""XML as a light tree whose nodes know where they lie. No DTD is loaded and no entity expanded."""

import codecs
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import NoReturn
from xml.parsers import expat

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.encoding import BYTE_ORDER_MARKS

XML = "http://www.w3.org/XML/1998/namespace"
_DECLARED = re.compile(rb"<\?xml[^>]*?\sencoding\s*=\s*[\"']([\w.:-]+)")
_SIGNATURES = BYTE_ORDER_MARKS | {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}
_CAUSES = {
    expat.errors.XML_ERROR_NO_ELEMENTS: "the file ends too early",
    expat.errors.XML_ERROR_UNCLOSED_TOKEN: "the file ends inside a tag",
    expat.errors.XML_ERROR_SYNTAX: "this is not XML",
    expat.errors.XML_ERROR_INVALID_TOKEN: "a character that XML does not allow here, such as a "
    "bare & or <, or a control character",
}


class Node:
    """An element. Its `name` has no prefix, and its `children` are elements and decoded text."""

    __slots__ = (
        "__weakref__",
        "attributes",
        "children",
        "content_end",
        "name",
        "namespace",
        "parent",
        "start",
    )
    content_end: int

    def __init__(
        self, name: tuple[str, str], attributes: dict[str, str], parent: "Node | None", start: int
    ) -> None:
        self.namespace, self.name = name
        self.attributes = attributes
        """One that has a prefix is listed as "NAMESPACE NAME"."""
        self.children: list[Node | str] = []
        self.parent = parent
        self.start = start

    def get(self, name: str, namespace: str = "") -> str | None:
        return self.attributes.get(f"{namespace} {name}" if namespace else name)

    def elements(self, *names: str) -> list["Node"]:
        """The children that have one of these names, or any name."""
        return [c for c in self.children if isinstance(c, Node) and (c.name in names or not names)]

    def find(self, name: str) -> "Node | None":
        for child in self.children:
            if isinstance(child, Node) and child.name == name:
                return child
        return None

    def descendants(self, *names: str) -> Iterator["Node"]:
        """In the file's order."""
        waiting = self.children[::-1]
        while waiting:
            if isinstance(node := waiting.pop(), Node):
                if node.name in names or not names:
                    yield node
                waiting += node.children[::-1]

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    @property
    def text(self) -> str:
        """All the text inside, at any depth."""
        return "".join([c if isinstance(c, str) else c.text for c in self.children])


def encoding_of(head: bytes) -> str:
    """By XML's own rule: the first bytes decide, then the declaration."""
    for signature, name in _SIGNATURES.items():
        if head.startswith(signature):
            return name
    name = found[1].decode() if (found := _DECLARED.match(head)) else "utf-8"
    try:
        # .NET declares UTF-16 in files that it then saves as UTF-8.
        return codecs.lookup(name).name if "<?xml".encode(name) == b"<?xml" else "utf-8"
    except (LookupError, ValueError):
        raise BadInputError(f"Line 1 names an unknown encoding, {name}.") from None


def as_utf8(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    try:
        for chunk in chunks:
            text = decoder.decode(chunk)
            line += text.count("\n")
            yield text.encode()
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(encoding, "replace").count("\n")
        raise BadInputError(
            f"Line {line:,} is not valid {encoding.upper()}: the file is damaged, or was saved in "
            "another encoding than its first line declares."
        ) from None


def parse(
    chunks: Iterable[bytes], names: Collection[str], roots: Collection[str]
) -> Iterator[Node]:
    """From UTF-8: each named element once it ends, cut out of its parent, and last the root."""
    parser = expat.ParserCreate("utf-8", " ")
    parser.buffer_text = parser.specified_attributes = True
    top = current = Node(("", ""), {}, None, 0)
    text: list[str] = []
    ready: list[Node] = []
    held_before: list[int] = []
    held = unbroken = 0
    split = cache(lambda name: name.rpartition(" ")[::2])

    def refuse(cause: str) -> NoReturn:
        raise BadInputError(f"Line {parser.CurrentLineNumber:,}: {cause}.") from None

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal current, held
        node = Node(split(name), attributes, current, parser.CurrentByteIndex)
        if node.name in names:
            text.clear()
        else:
            if text:
                current.children.append("".join(text))
                text.clear()
            current.children.append(node)
        current = node
        held_before.append(held)
        held += 1
        if len(held_before) > limits.XML_DEPTH:
            refuse(f"elements may be nested {limits.XML_DEPTH} deep")
        if held > limits.XML_ELEMENTS:
            refuse(f"an XML file may have {limits.XML_ELEMENTS:,} elements")

    def start_root(name: str, attributes: dict[str, str]) -> None:
        start(name, attributes)
        if roots and current.name not in roots:
            refuse(f"the file begins with <{current.name}>, not <{'> or <'.join(roots)}>")
        current.parent = None
        parser.StartElementHandler = start

    def end(_: str) -> None:
        nonlocal current, held
        node = current
        node.content_end = parser.CurrentByteIndex
        if text:
            node.children.append("".join(text))
            text.clear()
        before = held_before.pop()
        if node.name in names or not node.parent:
            ready.append(node)
            held = before
        current = node.parent or top

    def entity(name: str, is_parameter: bool, *_: object) -> None:
        if not is_parameter:
            refuse(f"the entity &{name}; is not expanded. Put its text in its place")

    parser.StartElementHandler, parser.EndElementHandler = start_root, end
    parser.CharacterDataHandler = text.append
    parser.EntityDeclHandler = parser.SkippedEntityHandler = entity
    try:
        for chunk in chunks:
            parser.Parse(chunk)
            unbroken = 0 if b"<" in chunk else unbroken + len(chunk)
            if unbroken > limits.FILE_BYTES:
                refuse(f"a text between two tags may have {limits.FILE_BYTES // 2**20} MB")
            yield from ready
            ready.clear()
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        if cause == expat.errors.XML_ERROR_TAG_MISMATCH:
            cause = f"<{current.name}> is not closed"
        refuse(f"damaged XML at column {error.offset + 1:,} ({_CAUSES.get(cause, cause)})")
    yield from ready
