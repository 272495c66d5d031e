"""gettext catalogues. A unit is a message, or one of its plural forms."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from foreword.formats.content import (
    Changes,
    Content,
    Format,
    Languages,
    TagTable,
    Translation,
    Unit,
)
from foreword.formats.counting import check_count, within_limit
from foreword.formats.encoding import Edit, TextFile, decode
from foreword.formats.placeholders import find_placeholders, tag_placeholders
from foreword.formats.po.header import Header, declared_encoding
from foreword.formats.po.syntax import Entry, comment_text, parse, quoted, set_fuzzy, without_line
from foreword_models.tags import TAG

_NUMBERS_SHOWN = 5
_DOUBLED_BY_FLAG = {
    **{f"{name}-format": "%" for name in ("c", "objc", "python", "php", "perl", "javascript")},
    **{f"{name}-format": "{}" for name in ("python-brace", "csharp")},
}
"""The characters that such a string has to double in order to print them."""


class _Form(NamedTuple):
    source: str
    target: str
    label: str = ""


class _Catalogue:
    def __init__(self, data: bytes, languages: Languages) -> None:
        self.file = decode(data, declared=declared_encoding(data))
        self.head: Entry | None = None
        self.messages = list(within_limit(self._messages()))
        self.header = Header(self.file, self.head, self.messages, languages)

    def _messages(self) -> Iterator[Entry]:
        for entry in parse(self.file):
            if entry.key("msgid"):
                yield entry
            elif "msgctxt" not in entry.keys:
                self.head = self.head or entry

    def forms(self, entry: Entry) -> list[_Form]:
        """Those that the language has, and any further one that holds a translation."""
        one, targets = entry.key("msgid"), [target.text for target in entry.targets]
        if not entry.is_plural:
            return [_Form(one, targets[0])]
        many, rule, forms = entry.key("msgid_plural"), self.header.forms, []
        count = max([len(rule), *(index + 1 for index, text in enumerate(targets) if text)])
        for index, target in enumerate((targets + [""] * count)[:count]):
            numbers = rule[index] if index < len(rule) else []
            # "One file" is no source for the form that Russian also uses for 21.
            is_singular = 1 in numbers[:2] and count > 1 and (numbers[-1] == 1 or _alike(one, many))
            forms.append(_Form(one if is_singular else many, target, _label(numbers)))
        return forms


def read(data: bytes, languages: Languages) -> Content:
    catalogue = _Catalogue(data, languages)
    units = []
    for entry in catalogue.messages:
        is_fuzzy, notes = "fuzzy" in entry.flags, _notes(entry)
        place = entry.key("msgctxt") or comment_text(entry.marked(":")[:1], 2)
        forms = catalogue.forms(entry)
        for form in forms:
            table = TagTable()
            with catalogue.file.at(entry.start):
                source, target = (tag_placeholders(text, table) for text in form[:2])
            context = " · ".join(filter(None, (place, form.label)))
            confirmed = bool(target) and not is_fuzzy
            unit = Unit(source, target, table.shown, confirmed, context=context, notes=notes)
            unit.form = form.label if sum(other[0] == form[0] for other in forms) > 1 else ""
            units.append(unit)
        check_count(len(units))
    return Content(units, catalogue.header.languages)


def write(data: bytes, changes: Changes, languages: Languages) -> bytes:
    catalogue = _Catalogue(data, languages)
    file, newline = catalogue.file, catalogue.file.newline
    edits: list[Edit] = []
    first, has_plurals = 0, False
    for entry in catalogue.messages:
        forms = catalogue.forms(entry)
        changed = {i: changes[first + i] for i in range(len(forms)) if first + i in changes}
        first += len(forms)
        if changed:
            edits += _edits(file, entry, forms, changed, newline)
            has_plurals |= entry.is_plural
    if not edits:
        return data
    header_edits = list(catalogue.header.edits("".join(edit.text for edit in edits), has_plurals))
    if catalogue.head and catalogue.header.is_template:
        header_edits += set_fuzzy(file, catalogue.head, False, newline)
    return file.encode(file.patched([*header_edits, *edits]))


def _edits(
    file: TextFile,
    entry: Entry,
    forms: list[_Form],
    changed: Mapping[int, Translation],
    newline: str,
) -> Iterator[Edit]:
    was_fuzzy = "fuzzy" in entry.flags
    states = [Translation(form.target, not was_fuzzy) for form in forms]
    for index, change in changed.items():
        states[index] = Translation(_expanded(change.text, forms[index], entry), change.confirmed)
    texts, end = [state.text for state in states], entry.targets[-1].end
    for target, text in zip(entry.targets, texts, strict=False):
        if text != target.text:
            yield Edit(target.strings[0].start, target.end, quoted(text, newline))
    for index in range(len(entry.targets), len(texts)):
        yield Edit(end, end, f"{newline}msgstr[{index}] {quoted(texts[index], newline)}")
    if len(entry.targets) > len(texts):
        yield Edit(entry.targets[len(texts) - 1].end, end, "")
    is_done = all(state.text and state.confirmed for state in states)
    yield from set_fuzzy(file, entry, any(texts) and not is_done, newline)
    if is_done:
        yield from (without_line(file, line) for line in entry.marked("|"))


def _expanded(text: str, form: _Form, entry: Entry) -> str:
    table = TagTable()
    source, target = (tag_placeholders(each, table) for each in form[:2])
    if text == target:
        return form.target
    if not text.strip("\n"):
        return ""
    for flag in entry.flags:
        special = _DOUBLED_BY_FLAG.get(flag, "")
        # One that is left in the source belongs to a directive that is unknown here.
        if special and not any(character in source for character in special):
            text = _doubled(text, special)
    text = table.expand(text)
    # gettext demands a line break at either end just where the source has one.
    if form.source.startswith("\n") != text.startswith("\n"):
        text = text.lstrip("\n") if text.startswith("\n") else f"\n{text}"
    if form.source.endswith("\n") != text.endswith("\n"):
        text = text.rstrip("\n") if text.endswith("\n") else f"{text}\n"
    return text


def _doubled(text: str, special: str) -> str:
    """Except in a directive that was typed out, or where that has been done."""
    directives = (found for found in find_placeholders(text) if text[found.start] in special)
    typed = {at for found in directives for at in range(found.start, found.end)}
    pattern = re.compile(f"([{special}])\\1?")
    return pattern.sub(lambda found: found[0] if found.start() in typed else found[1] * 2, text)


def _alike(one: str, many: str) -> bool:
    table = TagTable()
    tags = [set(TAG.findall(tag_placeholders(text, table))) for text in (one, many)]
    return tags[0] == tags[1]


def _label(numbers: list[int]) -> str:
    shown = ", ".join(f"{number:,}".replace(",", " ") for number in numbers[:_NUMBERS_SHOWN])
    more = "…" if len(numbers) > _NUMBERS_SHOWN else ""
    return f"Form for {shown}{more}" if numbers else "Form for no whole number"


def _notes(entry: Entry) -> tuple[str, ...]:
    if not entry.comments:
        return ()
    own = [line for line in entry.comments if not line[0].startswith(("#.", "#:", "#,", "#|"))]
    earlier = comment_text(entry.marked("|"), 2).replace('"\n"', "")
    notes = [comment_text(entry.marked("."), 2), comment_text(own, 1)]
    return tuple(filter(None, [*notes, earlier and f"Earlier: {earlier}"]))


PO = Format("gettext PO", (".po", ".pot"), "text/x-gettext-translation", read, write, ".po")
