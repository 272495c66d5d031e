"""TBX glossaries. Versions 2 and 3 are read. Version 2 is written, since more tools read it."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO

from foreword.errors import BadInputError
from foreword.formats.content import Languages, Variant
from foreword.formats.markup import XML, Node, escape, quote, stream
from foreword.formats.terms.entries import FORBIDDING, by_entry, collected, joined, shared_note
from foreword.formats.terms.language_names import tidy_code

_ENTRIES = ("termEntry", "conceptEntry")
_LANGUAGES = ("langSet", "langSec")
_TERMS = ("tig", "ntig", "termSec")
_NOTES = {"note", "definition", "explanation", "usagenote", "comment"}
_STATUSES = {
    "administrativestatus",
    "normativeauthorization",
    "termstatus",
    "usagestatus",
    "status",
}
_WRAPPED = re.compile(r"\n[ \t]+")
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en">
  <martifHeader>
    <fileDesc><sourceDesc><p>Foreword</p></sourceDesc></fileDesc>
  </martifHeader>
  <text>
    <body>"""
_FOOT = """    </body>
  </text>
</martif>
"""
_DEPRECATED = '<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>'


def read_tbx(data: bytes, languages: Languages) -> list[Variant]:
    """The file names its own languages. Each term gets its entry's and its language's notes."""
    return collected(_variants(stream(BytesIO(data), *_ENTRIES, roots=("martif", "tbx", "TBX"))))


def write_tbx(variants: Iterable[Variant]) -> bytes:
    lines = [_HEAD]
    for number, entry in enumerate(by_entry(variants), 1):
        shared = shared_note(entry)
        lines.append(f'      <termEntry id="c{number}">{_note(shared)}')
        terms: dict[str, list[str]] = {}
        for variant in entry:
            details = _DEPRECATED * variant.forbidden + _note("" if shared else variant.note)
            term = f"          <tig><term>{escape(variant.text)}</term>{details}</tig>"
            terms.setdefault(variant.lang, []).append(term)
        for lang, group in terms.items():
            lines += [f"        <langSet xml:lang={quote(lang)}>", *group, "        </langSet>"]
        lines.append("      </termEntry>")
    return "\n".join([*lines, _FOOT]).encode()


def _note(text: str) -> str:
    return text and f"<note>{escape(text)}</note>"


def _variants(entries: Iterable[Node]) -> Iterator[Variant]:
    for number, entry in enumerate(entries):
        entry_notes = _notes(entry)
        for language in entry.elements(*_LANGUAGES):
            if not (lang := (language.get("lang", XML) or language.get("lang") or "").strip()):
                raise BadInputError(f"Entry {number + 1:,}: <{language.name}> has no xml:lang.")
            inherited = [entry_notes, _notes(language)]
            terms = [(term, _status(term)) for term in language.elements(*_TERMS)]
            for term, status in sorted(terms, key=lambda pair: not pair[1].startswith("preferred")):
                if text := next((_text(node) for node in term.descendants("term")), ""):
                    note = joined([*inherited, _notes(term)])
                    forbidden = bool(FORBIDDING.search(status))
                    yield Variant(number, tidy_code(lang), text, None, note, forbidden)


def _details(node: Node) -> Iterator[tuple[str, str]]:
    """The categories and values at one level. A category is a `type` (DCA) or a name (DCT)."""
    for child in node.elements():
        if child.name.endswith("Grp"):
            yield from _details(child)
        elif child.name not in (*_LANGUAGES, *_TERMS):
            category = child.name if child.name == "note" else child.get("type") or child.name
            yield category.lower(), _text(child)


def _notes(node: Node) -> str:
    return joined(value for category, value in _details(node) if category in _NOTES)


def _status(term: Node) -> str:
    for category, value in _details(term):
        if category in _STATUSES:
            return value.lower()
        if category in ("forbidden", "preferred") and value.lower() in ("true", "yes"):
            return category
    return ""


def _text(node: Node) -> str:
    """An indented line goes on from the one before: the break is only the file's layout."""
    return " ".join(part.strip() for part in _WRAPPED.split(node.text)).strip()
