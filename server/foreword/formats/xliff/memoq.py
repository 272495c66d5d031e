"""MQXLIFF, whose units carry memoQ's own status, lock and comments."""

import html
import re
from collections.abc import Iterator

from foreword.formats.markup import Document, Node, Patch
from foreword.formats.xliff.dialect import Edits
from foreword.formats.xliff.passage import Change
from foreword.formats.xliff.segment import Segment
from foreword.formats.xliff.version1 import Version1

MQ = "MQXliff"
_CONFIRMED = ("ManuallyConfirmed", "Reviewer1Confirmed", "Proofread")
_CHANGES: dict[str | None, Change] = {"ins": "inserted", "del": "deleted"}
_DISPLAY_TEXT = re.compile(r'</?mq:rxt(?:-req)? displaytext="([^"]+)"')
"""Of what a project's regular expressions have turned into a tag, such as `%s`."""
_STATUSES = {
    "translated": "ManuallyConfirmed",
    "needs-review-translation": "PartiallyEdited",
    "needs-translation": "NotStarted",
}


class MemoQ(Version1):
    def __init__(self, document: Document, file: Node, prefix: str) -> None:
        super().__init__(document, file)
        self._status = f"{prefix}:status"

    def segments(self, unit: Node) -> list[Segment]:
        segments = super().segments(unit)
        for segment in segments:
            if status := unit.get("status", MQ):
                segment.unit.confirmed = status in _CONFIRMED
            segment.unit.locked |= unit.get("locked", MQ) not in (None, "false")
        return segments

    def native(self, code: Node, side: str) -> str:
        text = super().native(code, side)
        if found := _DISPLAY_TEXT.match(text):
            return html.unescape(found[1])
        if text != "{}":
            return text
        return "</>" if code.name == "ept" else f"<{code.get('ctype') or code.name}>"

    def key(self, code: Node, shown: str) -> object:
        """memoQ numbers a target's codes anew, so only their content tells them apart."""
        if code.name == "ph" and code.children:
            return shown, code.text
        return shown if code.children else super().key(code, shown)

    def change(self, mark: Node) -> Change | None:
        return _CHANGES.get(mark.get("tctype", MQ))

    def notes(self, node: Node) -> list[str]:
        comments = [c for holder in node.elements("comments") for c in holder.elements("comment")]
        notes = super().notes(node)
        for comment in comments:
            if comment.get("deleted") != "true" and (text := comment.text.strip()):
                author = comment.get("creatoruser")
                notes = [note for note in notes if note != text]
                notes.append(f"{author}: {text}" if author else text)
        for match in node.elements("insertedmatch"):
            notes += filter(None, [self.proposal(match, match.get("matchrate"))])
        return notes

    def markup(self, segment: Segment, text: str) -> str:
        # The two sides' numbers would clash in one target.
        added = {c.tag for c in segment.source.codes} - {c.tag for c in segment.target.codes}
        return segment.markup(text, prefer_source=not added.isdisjoint(text))

    def state(self, unit: Node, segments: list[Segment], edits: Edits) -> str | None:
        target = unit.find("target")
        stated = (target and target.get("state")) or unit.get("approved")
        standard = stated or not unit.get("status", MQ)
        return super().state(unit, segments, edits) if standard else None

    def patches(self, unit: Node, segments: list[Segment], edits: Edits) -> Iterator[Patch]:
        yield from super().patches(unit, segments, edits)
        if unit.get("status", MQ) and (state := super().state(unit, segments, edits)):
            yield self.document.set_attribute(unit, self._status, _STATUSES[state])
