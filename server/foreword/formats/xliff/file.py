"""A whole XLIFF file, gone through unit by unit for both reading and writing."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from foreword.errors import BadInputError
from foreword.formats.content import Changes, Content, Format, Languages
from foreword.formats.counting import check_count
from foreword.formats.language_pairs import agreed
from foreword.formats.markup import Document, Node, Patch, with_prefixes_bound
from foreword.formats.xliff.dialect import Dialect
from foreword.formats.xliff.memoq import MQ, MemoQ
from foreword.formats.xliff.segment import Segment
from foreword.formats.xliff.trados import SDL, Trados, comments_in
from foreword.formats.xliff.version1 import Version1
from foreword.formats.xliff.version2 import Version2

_MEMOQ_PREFIX = re.compile(rf"""xmlns:([\w.-]+)\s*=\s*["']{MQ}["']""")
_SUBFLOWS = "Some tags hold text of their own (<sub>). It is kept as it is, and is not translated."


def _read(data: bytes, languages: Languages) -> Content:
    document, content = Document(data, ["xliff"]), Content([])
    current, name, files, has_subflows = None, "", 0, False
    for dialect, _, segments in _units(document):
        if dialect is not current:
            current, name, files = dialect, _file_name(dialect.file), files + 1
            try:
                content.languages = agreed(content.languages, _languages(dialect))
            except BadInputError as error:
                raise BadInputError(f"Line {document.line(dialect.file):,}: {error}") from None
            content.remarks += [f"Note on {name}: {note}" for note in dialect.notes(dialect.file)]
        for segment in segments:
            segment.unit.file = name
            has_subflows |= segment.source.has_subflows
            content.units.append(segment.unit)
    if files == 1:
        for unit in content.units:
            unit.file = ""
    if has_subflows:
        content.remarks.append(_SUBFLOWS)
    return content


def _write(data: bytes, changes: Changes, languages: Languages) -> bytes:
    if not changes:
        return data
    document, place = Document(data), 0
    patches: list[Patch] = []
    edited: dict[Dialect, None] = {}
    for dialect, unit, segments in _units(document):
        edits = {}
        for segment in segments:
            change, old = changes.get(place), segment.unit
            if change and change != (old.target, old.confirmed) and not old.locked:
                edits[segment] = change
            place += 1
        if edits:
            patches += with_prefixes_bound(document, unit, dialect.patches(unit, segments, edits))
            edited[dialect] = None
    unnamed = {}
    for dialect in edited:
        patches += dialect.last_patches()
        if languages.target and not _languages(dialect).target:
            unnamed[dialect.language_holder] = dialect.language_attributes[1]
    patches += [document.set_attribute(*each, languages.target) for each in unnamed.items()]
    return document.patched(patches)


def _units(document: Document) -> Iterator[tuple[Dialect, Node, list[Segment]]]:
    """Those that have something to show."""
    # Only what comes before the first unit is read twice.
    first = next(document.stream("trans-unit", "unit"))
    root = [first, *first.ancestors()][-1]
    name, dialect_for = _recognise(document, root)
    dialect, count = None, 0
    # Trados puts each unit in a group. Named here, those are let go of as they end.
    for unit in document.stream(name, "group"):
        if unit.name != name or unit.namespace not in (root.namespace, ""):
            continue
        ancestors = list(unit.ancestors())
        try:
            if len(ancestors) < 2:
                raise BadInputError(f"<{name}> lies outside any <file>.")
            if not dialect or dialect.file is not ancestors[-2]:
                dialect = dialect_for(ancestors[-2])
            segments = dialect.segments(unit)
            count += len(segments)
            check_count(count)
        except BadInputError as error:
            # Trados writes a whole file on one line.
            place = f"Line {document.line(unit):,}, unit {(unit.get('id') or '?')[:40]}"
            raise BadInputError(f"{place}: {error}") from None
        for segment in segments:
            segment.unit.confirmed &= bool(segment.unit.target)
        if segments:
            yield dialect, unit, segments


def _recognise(document: Document, root: Node) -> tuple[str, Callable[[Node], Dialect]]:
    """The name of the file's units, and the dialect for each of its `<file>`s."""
    start_tag = document.start_tag(root)
    if (root.get("version") or "").startswith("2") or root.get("srcLang"):
        return "unit", partial(Version2, document)
    if SDL in start_tag:
        return "trans-unit", partial(Trados, document, comments=comments_in(root))
    if found := _MEMOQ_PREFIX.search(start_tag):
        return "trans-unit", partial(MemoQ, document, prefix=found[1])
    return "trans-unit", partial(Version1, document)


def _languages(dialect: Dialect) -> Languages:
    stated = (dialect.language_holder.get(name) or "" for name in dialect.language_attributes)
    return Languages(*(code.strip() or None for code in stated))


def _file_name(file: Node) -> str:
    return (file.get("original") or file.get("id") or "the file").rpartition("\\")[2]


XLIFF = Format(
    "XLIFF", (".xlf", ".xliff", ".sdlxliff", ".mqxliff"), "application/xliff+xml", _read, _write
)
