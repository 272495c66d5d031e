"""What a source or a target holds: text, inline codes, and marks on stretches of the text."""

from dataclasses import dataclass
from typing import Literal, Protocol

from foreword.formats.inline import CODE, Code, single_kind
from foreword.formats.markup import Document, Node
from foreword_models.tags import TagKind

Change = Literal["inserted", "deleted"]
_HALVES: dict[str, TagKind] = {
    **dict.fromkeys(("bpt", "bx", "sc"), "open"),
    **dict.fromkeys(("ept", "ex", "ec"), "close"),
}
_PAIRED_BY = ("rid", "startRef", "id")
_DESCRIPTIONS = ("disp", "equiv-text", "equiv")


class Reading(Protocol):
    """What depends on the version and the dialect."""

    document: Document

    def native(self, code: Node, side: str) -> str: ...
    def key(self, code: Node, shown: str) -> object: ...
    def change(self, mark: Node) -> Change | None: ...


@dataclass(slots=True, eq=False)
class Mark:
    """A comment, a term or a tracked change. The translator sees no tag for it."""

    node: Node
    start: int
    end: int
    change: Change | None = None


class Passage:
    def __init__(self, holder: Node | None, reading: Reading) -> None:
        self.codes: list[Code] = []
        self.marks: list[Mark] = []
        """Outer ones first."""
        self.has_subflows = False
        self._reading = reading
        self._pieces: list[str] = []
        self._length = 0
        if holder:
            self._read(holder)
        self.text = "".join(self._pieces)
        """With a `CODE` for each code. Deleted text is left out."""

    def _read(self, holder: Node) -> None:
        for child in holder.children:
            if isinstance(child, str):
                self._pieces.append(child)
                self._length += len(child)
            elif child.name in ("mrk", "sm", "em") and not _is_protected(child):
                self._read_mark(child)
            elif child.name in ("g", "pc") or _is_foreign_pair(child):
                self._read_pair(child)
            else:
                self._read_single(child)

    def _read_mark(self, node: Node) -> None:
        mark = Mark(node, self._length, self._length, self._reading.change(node))
        self.marks.append(mark)
        if mark.change != "deleted":
            self._read(node)
            mark.end = self._length

    def _read_pair(self, node: Node) -> None:
        document = self._reading.document
        start_tag, end_tag = document.start_tag(node), document.end_tag(node)
        shown = self._described(node, "Start") or start_tag
        key = self._reading.key(node, shown)
        self._add(Code("open", key, shown, start_tag, node, encloses=True))
        self._read(node)
        shown = self._described(node, "End") or end_tag
        self._add(Code("close", key, shown, end_tag, node, encloses=True))

    def _read_single(self, node: Node) -> None:
        markup = self._reading.document.outer(node)
        native = self._described(node, "")
        kind = _HALVES.get(node.name)
        if node.name in ("it", "cp"):
            kind = "lone"
        elif node.name == "mrk":
            kind = "placeholder"
        elif not kind:
            kind = single_kind(native, node.get("ctype") or node.get("type"))
        link = next(filter(None, map(node.get, _PAIRED_BY)), None)
        shown = native or markup
        self.has_subflows |= any(sub.text.strip() for sub in node.elements("sub"))
        self._add(Code(kind, self._reading.key(node, shown), shown, markup, link))

    def _described(self, node: Node, side: str) -> str:
        stated = (node.get(name + side) for name in _DESCRIPTIONS)
        return self._reading.native(node, side) or next(filter(None, stated), "")

    def _add(self, code: Code) -> None:
        self.codes.append(code)
        self._pieces.append(CODE)
        self._length += 1


def _is_protected(mark: Node) -> bool:
    protected = mark.get("mtype") == "protected" or mark.get("translate") == "no"
    return protected and bool(mark.children)


def _is_foreign_pair(node: Node) -> bool:
    """Some programs leave a document's own elements, such as `<b>`, in the text."""
    return bool(node.children) and node.name not in ("bpt", "ept", "ph", "it", "mrk")
