"""SDLXLIFF, which keeps statuses, comments and the meaning of codes outside the segments."""

import re
import uuid
from collections.abc import Iterator

from foreword.formats.markup import Document, Node, Patch
from foreword.formats.xliff.dialect import Edits
from foreword.formats.xliff.passage import Change
from foreword.formats.xliff.segment import Segment
from foreword.formats.xliff.version1 import Version1

SDL = "http://sdl.com/FileTypes/SdlXliff/1.0"
_CONFIRMED = ("Translated", "ApprovedTranslation", "ApprovedSignOff")
_CHANGES: dict[str | None, Change] = {
    "x-sdl-added": "inserted",
    "x-sdl-feedback-added": "inserted",
    "x-sdl-deleted": "deleted",
    "x-sdl-feedback-deleted": "deleted",
}
_LOCK = "lockTU_"
_LOCK_REFERENCE = re.compile(rf"""(?<=\sxid=["']){_LOCK}[^"'<>]*(?=["'][^<>]*>)""")


def comments_in(root: Node) -> dict[str | None, list[str]]:
    info = root.find("doc-info")
    return {
        definition.get("id"): [
            ": ".join(filter(None, [comment.get("user"), comment.text.strip()]))
            for comment in definition.descendants("Comment")
        ]
        for definition in (info.descendants("cmt-def") if info else ())
    }


class Trados(Version1):
    def __init__(self, document: Document, file: Node, comments: dict[str | None, list[str]]):
        super().__init__(document, file)
        header = file.find("header")
        self._tags = {tag.get("id"): tag for tag in (header.descendants("tag") if header else ())}
        self._comments = comments
        self._locked_content: dict[str | None, Node] = {}
        self._copies: list[tuple[str, str]] = []

    def segments(self, unit: Node) -> list[Segment]:
        if (unit.get("id") or "").startswith(_LOCK):
            self._locked_content[unit.get("id")] = unit
            return []
        if unit.get("translate") == "no" and not unit.find("seg-source"):
            return []
        segments = super().segments(unit)
        for segment, status in _statuses(unit, segments).items():
            segment.unit.confirmed = status.get("conf") in _CONFIRMED
            segment.unit.locked |= status.get("locked") == "true"
        return segments

    def native(self, code: Node, side: str) -> str:
        if content := self._locked_content.get(code.get("xid")):
            return "".join(source.text for source in content.elements("source"))
        if code.name in ("g", "x") and (tag := self._tags.get(code.get("id"))):
            forms = tag.elements("ept") if side == "End" else tag.elements("bpt", "ph", "st")
            return "".join(form.text for form in forms)
        return super().native(code, side)

    def key(self, code: Node, shown: str) -> object:
        if (reference := code.get("xid") or "").startswith(_LOCK):
            return _LOCK, shown if reference in self._locked_content else None
        return super().key(code, shown)

    def change(self, mark: Node) -> Change | None:
        return _CHANGES.get(mark.get("mtype"))

    def notes(self, node: Node) -> list[str]:
        found = [c for holder in [node, *node.elements("header")] for c in holder.elements("cmt")]
        comments = [text for each in found for text in self._comments.get(each.get("id"), ())]
        return super().notes(node) + comments

    def mark_notes(self, mark: Node) -> list[str]:
        return self._comments.get(mark.get("cid", SDL), [])

    def markup(self, segment: Segment, text: str) -> str:
        old = self.document.inner(segment.target_node) if segment.target_node else ""
        return self._with_own_locks(segment.markup(text), set(_LOCK_REFERENCE.findall(old)))

    def in_target(self, markup: str) -> str:
        return self._with_own_locks(markup, set())

    def state(self, unit: Node, segments: list[Segment], edits: Edits) -> str | None:
        return None if _statuses(unit, segments) else super().state(unit, segments, edits)

    def patches(self, unit: Node, segments: list[Segment], edits: Edits) -> Iterator[Patch]:
        yield from super().patches(unit, segments, edits)
        for segment, status in _statuses(unit, segments).items():
            if edit := edits.get(segment):
                level = "Translated" if edit.confirmed else "Draft" if edit.text else None
                yield self.document.set_attribute(status, "conf", level)
                if edit.text != segment.unit.target:
                    yield self.document.set_attribute(status, "origin", "interactive")

    def last_patches(self) -> Iterator[Patch]:
        for original, copy in self._copies:
            if unit := self._locked_content.get(original):
                markup = self.document.outer(unit).replace(original, copy, 1)
                yield self.document.insert_after(unit, markup)

    def _with_own_locks(self, markup: str, free: set[str]) -> str:
        """Locked text lies in a unit of its own, and Trados wants one for each use of it."""

        def own(found: re.Match[str]) -> str:
            if found[0] in free:
                free.remove(found[0])
                return found[0]
            copy = f"{_LOCK}{uuid.uuid5(uuid.NAMESPACE_OID, f'{found[0]} {len(self._copies)}')}"
            self._copies.append((found[0], copy))
            return copy

        return _LOCK_REFERENCE.sub(own, markup)


def _statuses(unit: Node, segments: list[Segment]) -> dict[Segment, Node]:
    by_id = {seg.get("id"): seg for defs in unit.elements("seg-defs") for seg in defs.elements()}
    statuses = {}
    for segment in segments:
        # The halves of a split segment are "7 a" and "7 b" here, and "7_x0020_a" in a mark.
        mid = segment.source_node.get("mid") or ""
        if status := by_id.pop(mid, None) or by_id.pop(mid.replace("_x0020_", " "), None):
            statuses[segment] = status
    return statuses
