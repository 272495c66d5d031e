"""A Word paragraph as text with tags, and a translation as that paragraph's new content."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from foreword.formats.content import TagTable
from foreword.formats.docx.items import Group, Item, ItemReader, Markup, Object, Text
from foreword.formats.docx.runs import Look, RunWriter, label, shows_on_a_space
from foreword.formats.encoding import with_newlines
from foreword.formats.markup import Document, Node
from foreword.formats.nesting import well_nested
from foreword_models.tags import TAG, partner, tag_kind


class _Pair(NamedTuple):
    model: Node
    """A run that is formatted as the text inside is."""
    group: Group | None
    """None for formatting alone."""


class Paragraph:
    def __init__(self, document: Document, node: Node) -> None:
        self.node, self.table = node, TagTable()
        self._objects: dict[str, Object] = {}
        self._pairs: dict[str, _Pair] = {}
        self._around: dict[str, tuple[str, ...]] = {}
        """The groups that each group or object lay in."""
        reader = ItemReader(document)
        items = reader.items(node)
        self._hidden = reader.hidden
        usual = _commonest(items)
        self._model = usual.run if usual else node
        self.source = self._tagged(items, usual.look, ()) if usual else ""

    def controls(self) -> Iterator[Node]:
        """The content controls that its text lies in."""
        groups = (pair.group.node for pair in self._pairs.values() if pair.group)
        return (node for node in (*groups, *self.node.ancestors()) if node.name == "sdt")

    def content(self, text: str, writer: RunWriter, copy: Callable[[Markup], str]) -> str:
        """Runs for a translation, whatever has become of the tags in it."""
        text = well_nested(self._completed(with_newlines(text)), self.table.shown)
        pieces: list[str] = []
        opened: list[str] = []

        def close_from(depth: int) -> None:
            while len(opened) > depth:
                if group := self._pairs[opened.pop()].group:
                    pieces.append(copy(group.closing))

        for words, tag in self._stretches(text):
            if words:
                model = self._pairs[opened[-1]].model if opened else self._model
                pieces.append(writer.runs(self.table.expand(words), model))
            if tag in self._around:  # Word refuses, for one, a link inside a tracked insertion.
                groups = (i for i, outer in enumerate(opened) if self._pairs[outer].group)
                misfits = (i for i in groups if opened[i] not in self._around[tag])
                close_from(next(misfits, len(opened)))
            if tag in self._objects:
                pieces.append(copy(self._objects[tag].markup))
            elif tag in self._pairs:
                opened.append(tag)
                group = self._pairs[tag].group
                pieces.append(copy(group.opening) if group else "")
            elif tag and partner(tag) in opened:
                close_from(opened.index(partner(tag)))
        return "".join(pieces) + copy(self._hidden)

    def _tagged(self, items: list[Item], usual: Look, around: tuple[str, ...]) -> str:
        pieces: list[str] = []
        waiting: list[str] = []  # Objects, which are inside a pair only if its look goes on.
        look, closing = usual, ""
        for item in items:
            if isinstance(item, Object):
                waiting.append(self._add_object(item, around))
                continue
            wanted = item.look if isinstance(item, Text) else usual
            is_space = isinstance(item, Text) and item.text.isspace()
            if is_space and not shows_on_a_space(wanted ^ look):
                waiting.append(item.text if isinstance(item, Text) else "")
                continue
            if wanted != look:
                pieces.append(closing)
                closing = ""
            pieces += waiting
            waiting = []
            if isinstance(item, Group):
                inner = _commonest(item.items)
                assert inner
                opening, end = self._add_pair(item.label, _Pair(inner.run, item))
                self._around[opening] = around
                pieces += [opening, self._tagged(item.items, inner.look, (*around, opening)), end]
            else:
                if wanted not in (look, usual):
                    opening, closing = self._add_pair(label(wanted, usual), _Pair(item.run, None))
                    pieces.append(opening)
                pieces.append(self.table.text(item.text))
            look = wanted
        return "".join([*pieces, closing, *waiting])

    def _add_pair(self, name: str, pair: _Pair) -> tuple[str, str]:
        key = ("pair", len(self._pairs))
        opening = self.table.add("open", key, "", f"<{name}>")
        self._pairs[opening] = pair
        return opening, self.table.add("close", key, "", f"</{name}>")

    def _add_object(self, item: Object, around: tuple[str, ...]) -> str:
        tag = self.table.add(item.kind, item.node.start, "", f"<{item.label}/>")
        self._objects[tag] = item
        if item.node.name in ("fldSimple", "hyperlink"):
            self._around[tag] = around
        return tag

    def _stretches(self, text: str) -> Iterator[tuple[str, str]]:
        """Each tag with the words before it. The file's own private-use characters are words."""
        done = 0
        for found in TAG.finditer(text):
            if self.table.markup.get(found[0]) == "":
                yield text[done : found.start()], found[0]
                done = found.end()
        yield text[done:], ""

    def _completed(self, text: str) -> str:
        """With each object once. One that was left out goes before the next that is there."""
        needed = [tag for tag in TAG.findall(self.source) if self._is_needed(tag)]
        given = set(text)
        before: dict[str, str] = {}
        missing = lead = ""
        for index, tag in enumerate(needed):
            if tag in self._objects and tag in given:
                before[tag], missing = missing, ""
            elif tag in self._objects and self.source[index] == tag and not missing:
                lead += tag
            elif tag not in given and (tag in self._objects or partner(tag) not in given):
                missing += tag if tag in self._objects else tag + partner(tag)
        pieces = [lead]
        for words, tag in self._stretches(text):
            is_repeat = tag in self._objects and self._is_needed(tag) and tag not in before
            pieces += [words, "" if is_repeat else before.pop(tag, "") + tag]
        return self._in_order("".join(pieces) + missing)

    def _is_needed(self, tag: str) -> bool:
        if tag in self._objects:
            return not self._objects[tag].is_spacing
        return tag_kind(tag) == "open" and self._pairs[tag].group is not None

    def _in_order(self, text: str) -> str:
        series: defaultdict[object, list[str]] = defaultdict(list)
        for tag, item in reversed(self._objects.items()):
            series[item.series or tag].append(tag)

        def due(tag: str) -> str:
            item = self._objects.get(tag)
            return series[item.series].pop() if item and item.series else tag

        return TAG.sub(lambda found: due(found[0]), text)


def _commonest(items: list[Item]) -> Text | None:
    """Text with the look that most of the words have. Groups count only if there is no other."""
    texts = [item for item in items if isinstance(item, Text)]
    if len(texts) > 1:
        sizes: Counter[Look] = Counter()
        for text in texts:
            sizes[text.look] += len(text.text.strip())
        return max(texts, key=lambda text: sizes[text.look])
    groups = (_commonest(item.items) for item in items if isinstance(item, Group))
    return texts[0] if texts else next(groups, None)
