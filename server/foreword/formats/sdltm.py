"""Trados's memories: SQLite files that hold each segment as a small XML document."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO

from foreword.errors import BadInputError
from foreword.formats.content import Variant
from foreword.formats.inline import CODE, Code, Tagger, single_kind
from foreword.formats.markup import Node, stream
from foreword_models.tags import TagKind

_SIGNATURE = b"SQLite format 3\0"
_JOURNAL_MODE = slice(18, 20)
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
_UNITS = """
    SELECT unit.id, source_language, source_segment, target_language, target_segment
    FROM translation_units AS unit JOIN translation_memories AS memory
    ON memory.rowid = unit.translation_memory_id ORDER BY unit.rowid
"""
_KINDS: dict[str, TagKind] = {
    "Start": "open",
    "End": "close",
    "UnmatchedStart": "lone",
    "UnmatchedEnd": "lone",
    "TextPlaceholder": "placeholder",
    "LockedContent": "placeholder",
}


def read_sdltm(data: bytes) -> Iterator[Variant]:
    if not data.startswith(_SIGNATURE):
        raise BadInputError("The file is not a Trados memory.")
    image = bytearray(data)
    # A database that keeps a write-ahead log cannot be opened in memory.
    image[_JOURNAL_MODE] = b"\1\1"
    try:
        with closing(sqlite3.connect(":memory:", check_same_thread=False)) as database:
            database.deserialize(image)
            del image
            database.executescript("PRAGMA query_only = ON; PRAGMA trusted_schema = OFF")
            tables = {name for (name,) in database.execute(_TABLES)}
            if not tables >= {"translation_units", "translation_memories"}:
                raise BadInputError("The file is a database, but not a Trados memory.")
            for entry, (id_, *sides) in enumerate(database.execute(_UNITS)):
                try:
                    yield from _variants(entry, [str(value or "") for value in sides])
                except BadInputError as error:
                    raise BadInputError(f"Unit {id_}: {error}") from None
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise BadInputError(f"The Trados memory is damaged ({error}).") from None


def _variants(entry: int, sides: list[str]) -> list[Variant]:
    tagger, variants = Tagger(), []
    for lang, segment in zip(sides[::2], sides[1::2], strict=True):
        if not segment:
            continue
        parts = list(stream(BytesIO(segment.encode()), "Text", "Tag", roots=["Segment"]))
        text = "".join(_field(part, "Value") if part.name == "Text" else CODE for part in parts)
        text = tagger.tagged(text, [_code(part) for part in parts if part.name == "Tag"])
        if text.strip():
            variants.append(Variant(entry, lang, text, tagger.table.shown or None))
    return variants


def _code(tag: Node) -> Code:
    stated, native, anchor = (_field(tag, name) for name in ("Type", "TextEquivalent", "Anchor"))
    kind = _KINDS.get(stated) or single_kind(native, None)
    form = {"open": "<{}>", "close": "</{}>"}.get(kind or "", "<{}/>")
    match = _field(tag, "AlignmentAnchor")
    key = ("unaligned", anchor) if match in ("", "0") else match
    return Code(kind, key, native or form.format(anchor), link=anchor)


def _field(node: Node, name: str) -> str:
    return found.text if (found := node.find(name)) else ""
