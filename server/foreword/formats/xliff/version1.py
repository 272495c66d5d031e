"""XLIFF 1.0 to 1.2."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest

from foreword.formats.content import Translation
from foreword.formats.markup import Document, Node, Patch
from foreword.formats.xliff.dialect import Dialect, Edits
from foreword.formats.xliff.segment import Segment

_CONFIRMED = ("translated", "signed-off", "final")


class Version1(Dialect):
    language_attributes = ("source-language", "target-language")

    def __init__(self, document: Document, file: Node) -> None:
        super().__init__(document, file)
        self.language_holder = file

    def segments(self, unit: Node) -> list[Segment]:
        scope, target = self.scope(unit), unit.find("target")
        if not scope.name:
            contexts = [
                c.text for group in unit.elements("context-group") for c in group.elements()
            ]
            scope = scope._replace(name=" ".join(" ".join(contexts).split()))
        proposals: defaultdict[str | None, list[str]] = defaultdict(list)
        for node in unit.elements("alt-trans"):
            if note := self.proposal(node, node.get("match-quality")):
                proposals[node.get("mid")].append(note)
        done = unit.get("approved") == "yes" or bool(target and target.get("state") in _CONFIRMED)
        segments = [Segment(*pair, self) for pair in _pairs(unit, target)]
        for segment in segments:
            mid = segment.source_node.get("mid")
            self.describe(segment, scope, proposals[mid] or proposals[None])
            segment.unit.confirmed = done
        return [segment for segment in segments if not segment.is_empty]

    def notes(self, node: Node) -> list[str]:
        width = node.get("maxwidth") if node.get("size-unit") == "char" else None
        return super().notes(node) + ([f"At most {width} characters."] if width else [])

    def markup(self, segment: Segment, text: str) -> str:
        return segment.markup(text)

    def in_target(self, markup: str) -> str:
        """For markup that is taken over from around the source's segments."""
        return markup

    def patches(self, unit: Node, segments: list[Segment], edits: Edits) -> Iterator[Patch]:
        document, target = self.document, unit.find("target")
        state = self.state(unit, segments, edits)
        written = {
            segment: self.markup(segment, edit.text)
            for segment, edit in edits.items()
            if edit.text != segment.unit.target
        }
        missing = {s.source_node: markup for s, markup in written.items() if not s.target_node}
        for segment, markup in written.items():
            if segment.target_node:
                yield document.set_content(segment.target_node, markup)
        source = segments[0].source_node
        if source.name == "mrk":
            source = unit.find("seg-source") or source
        if not target:
            whole = source.name == "source"
            content = missing.get(source, "") if whole else self._skeleton(source, missing)
            after = unit.find("seg-source") or source
            yield self.new_target(after, content, f' state="{state}"' if state else "")
        elif missing and _segment_marks(target):
            yield from self._missing_marks(source, target, missing)
        elif missing:
            yield document.set_content(target, self._skeleton(source, missing))
        if state:
            yield from self._state_patches(unit, target, state, bool(written))

    def state(self, unit: Node, segments: list[Segment], edits: Edits) -> str | None:
        """A target has one state for all its segments. None leaves it alone."""
        now = [edits.get(s) or Translation(s.unit.target, s.unit.confirmed) for s in segments]
        if all(translation.confirmed for translation in now):
            return "translated"
        whole = all(translation.text for translation in now)
        return "needs-review-translation" if whole else "needs-translation"

    def _state_patches(
        self, unit: Node, target: Node | None, state: str, edited: bool
    ) -> Iterator[Patch]:
        if unit.get("approved"):
            # Files without states, such as Qt's, say "approved" for what is merely finished.
            finished = state == "translated" and not (target and target.get("state"))
            yield self.document.set_attribute(unit, "approved", "yes" if finished else "no")
        if target:
            yield self.document.set_attribute(target, "state", state)
            if edited:
                yield self.document.set_attribute(target, "state-qualifier", None)

    def _skeleton(self, source: Node, contents: dict[Node, str]) -> str:
        """A whole target: the source's segments, emptied or translated, and all between them."""
        document, pieces = self.document, []
        done = document.content_start(source)
        for mark in _segment_marks(source).values():
            pieces.append(self.in_target(document.between(done, mark.start)))
            spacing = "" if mark.elements() or mark.text.strip() else document.inner(mark)
            pieces.append(self._wrapped(mark, contents.get(mark, spacing)))
            done = document.end(mark)
        return "".join(pieces) + self.in_target(document.between(done, source.content_end))

    def _missing_marks(
        self, source: Node, target: Node, contents: dict[Node, str]
    ) -> Iterator[Patch]:
        document, present, marks = self.document, _segment_marks(target), _segment_marks(source)
        first, previous = next(iter(present.values())), None
        for (key, mark), following in zip_longest(marks.items(), [*marks.values()][1:]):
            previous = present.get(key, previous)
            if mark not in contents:
                continue
            markup = self._wrapped(mark, contents[mark])
            if previous:
                yield document.insert_after(previous, self._gap(mark) + markup)
            else:
                yield Patch(first.start, first.start, markup + self._gap(following))

    def _gap(self, mark: Node | None) -> str:
        """The white space before a segment, which may lie before the pairs that enclose it."""
        while mark and mark.parent and mark.parent.name == "g" and mark.parent.children[0] is mark:
            mark = mark.parent
        return self.document.indent(mark) if mark else ""

    def _wrapped(self, mark: Node, markup: str) -> str:
        return self.document.start_tag(mark) + markup + self.document.end_tag(mark)


def _pairs(unit: Node, target: Node | None) -> list[tuple[Node, Node | None]]:
    """The elements that hold each segment's source and target."""
    sources, targets = _segment_marks(unit.find("seg-source")), _segment_marks(target)
    if sources and (targets.keys() & sources.keys() or not (target and target.text.strip())):
        return [(mark, targets.get(key)) for key, mark in sources.items()]
    if target and len(targets) == 1 and target.children == list(targets.values()):
        target = target.find("mrk")
    return [(source, target) for source in unit.elements("source")[:1]]


def _segment_marks(holder: Node | None) -> dict[tuple[str | None, int], Node]:
    marks: dict[tuple[str | None, int], Node] = {}
    seen: dict[str | None, int] = {}
    waiting = holder.elements()[::-1] if holder else []
    while waiting:
        node = waiting.pop()
        if node.name == "mrk" and node.get("mtype") == "seg":
            mid = node.get("mid")
            seen[mid] = seen.get(mid, 0) + 1
            marks[mid, seen[mid]] = node
        else:
            waiting += node.elements()[::-1]
    return marks
