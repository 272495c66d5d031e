"""What all versions and dialects have in common. One `Dialect` serves one `<file>`."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from foreword.formats.content import Translation
from foreword.formats.inline import CODE
from foreword.formats.markup import Document, Node, Patch
from foreword.formats.xliff.passage import Change, Passage
from foreword.formats.xliff.segment import Segment

MAX_NOTES = 50
Edits = dict[Segment, Translation]
_INHERITED = re.compile(r"""\s(?:xml:space|xmlns(?::[\w.-]+)?)\s*=\s*(?:"[^"]*"|'[^']*')""")


class Scope(NamedTuple):
    """What an element hands down to all that it contains."""

    locked: bool = False
    name: str = ""
    notes: tuple[str, ...] = ()


class Dialect(ABC):
    language_attributes: tuple[str, str]
    language_holder: Node

    def __init__(self, document: Document, file: Node) -> None:
        self.document, self.file = document, file
        self._scopes: WeakKeyDictionary[Node, Scope] = WeakKeyDictionary()

    @abstractmethod
    def segments(self, unit: Node) -> list[Segment]:
        """Those to show, each with its `unit` filled in."""

    @abstractmethod
    def patches(self, unit: Node, segments: list[Segment], edits: Edits) -> Iterator[Patch]: ...

    def last_patches(self) -> Iterator[Patch]:
        """Those that can be made only once the whole file has been seen."""
        yield from ()

    def native(self, code: Node, side: str) -> str:
        """What a code stands for in the original. `side` is "Start" or "End" for a pair."""
        return "" if side else code.text

    def key(self, code: Node, shown: str) -> object:
        return shown if code.name == "mrk" else code.get("id") or code.get("startRef") or shown

    def change(self, mark: Node) -> Change | None:
        return None

    def notes(self, node: Node) -> list[str]:
        """A file's, a group's or a unit's own."""
        notes = []
        for child in node.elements("note", "notes", "header"):
            notes += [child] if child.name == "note" else child.elements("note")
        return [text for note in notes if (text := note.text.strip())]

    def mark_notes(self, mark: Node) -> list[str]:
        return list(filter(None, [mark.get("comment") or mark.get("value")]))

    def scope(self, node: Node) -> Scope:
        outer = Scope()
        if node is not self.file and (parent := node.parent):
            if parent not in self._scopes:
                self._scopes[parent] = self.scope(parent)
            outer = self._scopes[parent]
        translate = node.get("translate")
        notes = [] if node is self.file else self.notes(node)
        return Scope(
            translate == "no" if translate else outer.locked,
            node.get("resname") or node.get("name") or outer.name,
            (*notes, *outer.notes)[:MAX_NOTES],
        )

    def describe(self, segment: Segment, scope: Scope, proposals: list[str]) -> None:
        unit, marks = segment.unit, segment.source.marks + segment.target.marks
        unit.locked, unit.context = scope.locked, scope.name
        notes = [note for mark in marks for note in self.mark_notes(mark.node)]
        notes += [*scope.notes, *proposals[:MAX_NOTES]]
        unit.notes = tuple(dict.fromkeys(notes))[:MAX_NOTES]

    def proposal(self, node: Node, quality: str | None) -> str:
        """A note for a translation that another tool suggests."""
        source, target = (
            " ".join(Passage(node.find(side), self).text.replace(CODE, "").split())
            for side in ("source", "target")
        )
        label = f"Proposal ({quality.rstrip('%')}%)" if quality else "Proposal"
        return target and f"{label}: {source + ' → ' if source else ''}{target}"

    def new_target(self, source: Node, markup: str, attributes: str = "") -> Patch:
        """Right after `source`, as the schemas want, and laid out like it."""
        document = self.document
        name = document.prefix(source) + "target"
        attributes = "".join(_INHERITED.findall(document.start_tag(source))) + attributes
        element = f"<{name}{attributes}>{markup}</{name}>"
        return document.insert_after(source, document.indent(source) + element)
