"""XLIFF 2.x."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from foreword.formats.markup import Document, Node, Patch
from foreword.formats.xliff.dialect import Dialect, Edits
from foreword.formats.xliff.segment import Segment

_CONFIRMED = ("translated", "reviewed", "final")
_UP_TO_ID = re.compile(
    r"""<[\w:.-]+(?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'))*?\s+id\s*=\s*.([^"']*)"""
)


class Version2(Dialect):
    language_attributes = ("srcLang", "trgLang")

    def __init__(self, document: Document, file: Node) -> None:
        super().__init__(document, file)
        self.language_holder = file.parent or file
        self._data: dict[str | None, str] = {}

    def segments(self, unit: Node) -> list[Segment]:
        holders = unit.elements("originalData")
        self._data = {data.get("id"): data.text for holder in holders for data in holder.elements()}
        scope, proposals, segments = self.scope(unit), self._proposals(unit), []
        for node in unit.elements("segment"):
            if source := node.find("source"):
                segment = Segment(source, node.find("target"), self)
                inner = [node, *node.descendants()] if proposals else []
                ids = [each.get("id") for each in inner if each.get("id")]
                notes = [note for id_ in [*ids, None] for note in proposals.get(id_, ())]
                self.describe(segment, scope, notes)
                segment.unit.confirmed = node.get("state") in _CONFIRMED
                segments.append(segment)
        return [segment for segment in segments if not segment.is_empty]

    def native(self, code: Node, side: str) -> str:
        if reference := code.get(f"dataRef{side}"):
            return code.get(f"disp{side}") or self._data.get(reference, "")
        return super().native(code, side)

    def patches(self, unit: Node, segments: list[Segment], edits: Edits) -> Iterator[Patch]:
        document = self.document
        for segment, edit in edits.items():
            source, target = segment.source_node, segment.target_node
            assert source.parent
            if not target:
                yield self.new_target(source, _with_unique_ids(segment.markup(edit.text)))
            elif edit.text != segment.unit.target:
                yield document.set_content(target, _with_unique_ids(segment.markup(edit.text)))
            state = "translated" if edit.confirmed else "initial"
            if state != (source.parent.get("state") or "initial"):
                yield document.set_attribute(source.parent, "state", state)
                yield document.set_attribute(source.parent, "subState", None)

    def _proposals(self, unit: Node) -> dict[str | None, list[str]]:
        """Matches and glossary entries, by the id that they point at. None is the whole unit."""
        found: defaultdict[str | None, list[str]] = defaultdict(list)
        for module in unit.elements("matches", "glossary"):
            for node in module.elements("match", "glossEntry"):
                is_match = node.name == "match"
                note = self.proposal(node, node.get("similarity")) if is_match else _term(node)
                id_ = re.split("[#=/]", node.get("ref") or "")[-1]
                if note:
                    found[id_ if id_ and id_ != unit.get("id") else None].append(note)
        return found


def _term(entry: Node) -> str:
    term, translations, definition = (
        ", ".join(node.text.strip() for node in entry.elements(name))
        for name in ("term", "translation", "definition")
    )
    note = "Term: " + " → ".join(filter(None, [term, translations]))
    return f"{note}. {definition}" if definition else note


def _with_unique_ids(markup: str) -> str:
    """A translator may use a placeholder twice, and an edit may part a mark."""
    seen: Counter[str] = Counter()

    def renamed(found: re.Match[str]) -> str:
        seen[found[1]] += 1
        return found[0] if seen[found[1]] == 1 else f"{found[0]}.copy{seen[found[1]]}"

    return _UP_TO_ID.sub(renamed, markup)
