"""TMX translation memories, read and written as streams."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import groupby
from typing import BinaryIO

from foreword.errors import BadInputError
from foreword.formats.content import Variant
from foreword.formats.inline import CODE, Code, Tagger, is_plain, single_kind
from foreword.formats.markup import XML, Node, escape, quote, stream
from foreword_models.tags import TAG, TagKind, partner, tag_kind, tag_number

_LANG = f"{XML} lang"
_TYPES: dict[TagKind, str] = {"lone": "x-standalone", "placeholder": "x-variable"}
_KINDS: dict[str | None, TagKind] = {name: kind for kind, name in _TYPES.items()}
_ELEMENT_KINDS: dict[str, TagKind] = {"bpt": "open", "ept": "close", "it": "lone"}


def read_tmx(file: BinaryIO) -> Iterator[Variant]:
    """Entries count from 0. A language whose text is empty is left out."""
    for entry, unit in enumerate(stream(file, "tu", roots=["tmx"])):
        try:
            yield from _variants(entry, unit)
        except BadInputError as error:
            raise BadInputError(f"Unit {entry + 1:,}: {error}") from None


def write_tmx(variants: Iterable[Variant], source_lang: str) -> Iterator[bytes]:
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="Foreword" creationtoolversion="{version("foreword")}" '
        f'segtype="sentence" o-tmf="Foreword" adminlang="en" srclang={quote(source_lang)} '
        'datatype="unknown"/>\n<body>\n'
    ).encode()
    for _, entry in groupby(variants, lambda variant: variant.entry):
        yield f"<tu>\n{''.join(map(_written, entry))}</tu>\n".encode()
    yield b"</body>\n</tmx>\n"


def _variants(entry: int, unit: Node) -> list[Variant]:
    variants, tagger, unit_notes = [], None, []
    for node in unit.elements():
        if node.name == "note":
            unit_notes.append(node.text)
        if node.name != "tuv":
            continue
        if not (lang := node.attributes.get(_LANG) or node.get("lang")):
            raise BadInputError("a <tuv> does not name its language with xml:lang.")
        text, tags, notes = "", None, unit_notes
        for child in node.elements():
            if child.name == "note":
                notes = [*notes, child.text]
            elif child.name == "seg":
                codes: list[Code] = []
                text = _text(child, codes)
                if codes or not is_plain(text):
                    tagger = tagger or Tagger()
                    text, tags = tagger.tagged(text, codes), tagger.table.shown
        if text and not text.isspace():
            variants.append(Variant(entry, lang, text, tags, "\n".join(notes)))
    return variants


def _text(holder: Node, codes: list[Code]) -> str:
    pieces = []
    for child in holder.children:
        if isinstance(child, str):
            pieces.append(child)
        elif child.name in ("hi", "g"):
            key = child.get("x") or child.get("id")
            codes.append(Code("open", key, f"<{child.get('type') or child.name}>", link=child))
            pieces += [CODE, _text(child, codes), CODE]
            codes.append(Code("close", key, f"</{child.get('type') or child.name}>", link=child))
        else:
            codes.append(_code(child))
            pieces.append(CODE)
    return "".join(pieces)


def _code(node: Node) -> Code:
    native, stated, match = node.text, node.get("type"), node.get("x")
    kind = _ELEMENT_KINDS.get(node.name) or _KINDS.get(stated) or single_kind(native, stated)
    shown = native or f"<{node.name}/>"
    # Without an x, only its content tells which code of another language is the same.
    return Code(
        kind, match or native or node.get("i"), shown, shown if match else "", node.get("i")
    )


def _written(variant: Variant) -> str:
    note = f"<note>{escape(variant.note)}</note>" if variant.note else ""
    return f"<tuv xml:lang={quote(variant.lang)}>{note}<seg>{_with_codes(variant)}</seg></tuv>\n"


def _with_codes(variant: Variant) -> str:
    text, shown = escape(variant.text), variant.tags or {}
    if not (found := list(TAG.finditer(text))):
        return text
    links: dict[int, int] = {}
    waiting: dict[str, int] = {}
    for place, match in enumerate(found):
        if tag_kind(match[0]) == "open":
            waiting[match[0]] = place
        elif tag_kind(match[0]) == "close" and partner(match[0]) in waiting:
            start = waiting.pop(partner(match[0]))
            links[start] = links[place] = start + 1
    pieces, done = [], 0
    for place, match in enumerate(found):
        kind, x = tag_kind(match[0]), f'x="{tag_number(match[0])}"'
        if kind in _TYPES:
            name, attributes = "ph", f'{x} type="{_TYPES[kind]}"'
        elif place not in links:
            name, attributes = "it", f'pos="{"begin" if kind == "open" else "end"}" {x}'
        elif kind == "open":
            name, attributes = "bpt", f'i="{links[place]}" {x}'
        else:
            name, attributes = "ept", f'i="{links[place]}"'
        native = escape(shown.get(match[0], ""))
        pieces += [text[done : match.start()], f"<{name} {attributes}>{native}</{name}>"]
        done = match.end()
    return "".join(pieces) + text[done:]
