"""One source with its target: read into a unit, and an edited target spelled as markup."""

from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate

from foreword.formats.content import Unit
from foreword.formats.inline import Code, Tagger, placeholders_in
from foreword.formats.markup import Node, escape
from foreword.formats.nesting import well_nested
from foreword.formats.xliff.marks import marked
from foreword.formats.xliff.passage import Mark, Passage, Reading
from foreword_models.tags import TAG, partner, tag_kind


class Segment:
    def __init__(self, source: Node, target: Node | None, reading: Reading) -> None:
        self.source_node, self.target_node = source, target
        self.source, self.target = Passage(source, reading), Passage(target, reading)
        self._document = reading.document
        tagger = Tagger()
        self._table = tagger.table
        self.unit = Unit(
            tagger.tagged(self.source.text, self.source.codes),
            tagger.tagged(self.target.text, self.target.codes),
            tagger.table.shown,
        )

    @property
    def is_empty(self) -> bool:
        return not (self.unit.source.strip() or self.unit.target.strip())

    def markup(self, text: str, prefer_source: bool = False) -> str:
        """A code keeps the form that it has in the old target, where its address may differ."""
        passages = (self.target, self.source) if prefer_source else (self.source, self.target)
        codes = {code.tag: code for passage in passages for code in passage.codes}
        enclosing = {tag for tag, code in codes.items() if code.encloses}
        text = well_nested(_in_order(text, codes), enclosing)
        spelled = self._table.markup | {tag: code.markup for tag, code in codes.items()}
        if not self.target.marks:
            return TAG.sub(lambda found: spelled.get(found[0], found[0]), escape(text))
        markup = [spelled.get(character) or escape(character) for character in text]
        return marked(self._document, self._marks(), self.unit.target, text, markup, enclosing)

    def _marks(self) -> list[Mark]:
        """With offsets into the unit's target, where a placeholder is one character."""
        found = placeholders_in(self.target.text)
        starts = [placeholder.start for placeholder in found]
        saved = [0, *accumulate(end - start - 1 for start, end, *_ in found)]

        def offset(at: int) -> int:
            count = bisect_left(starts, at)
            return (max(at, found[count - 1].end) if count else at) - saved[count]

        marks = []
        for mark in self.target.marks:
            start, end = offset(mark.start), offset(mark.end)
            within_a_placeholder = start == end and mark.start < mark.end
            marks.append(replace(mark, start=start - within_a_placeholder, end=end))
        return marks


def _in_order(text: str, codes: dict[str, Code]) -> str:
    """Pairs of separate elements may overlap, but each needs both its halves, once and in order."""
    for tag, code in codes.items():
        if tag_kind(tag) == "open" and not code.encloses:
            end = partner(tag)
            if text.count(tag) != 1 or text.count(end) != 1 or text.find(end) < text.find(tag):
                text = well_nested(text, (tag, end))
    return text
