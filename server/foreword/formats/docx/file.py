"""Word documents. A unit is a paragraph, in whichever part it stands."""

import posixpath
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.archive import Archive, inside
from foreword.formats.content import Changes, Content, Format, Languages, Unit
from foreword.formats.counting import check_count
from foreword.formats.docx.items import Markup
from foreword.formats.docx.paragraph import Paragraph
from foreword.formats.docx.runs import RunWriter
from foreword.formats.markup import Document, Node, Patch, with_prefixes_bound

_PARTS = {
    "header": "Header",
    "footer": "Footer",
    "footnotes": "Footnote",
    "endnotes": "Endnote",
    "comments": "Comment",
}
_ROOTS = ("document", "hdr", "ftr", "footnotes", "endnotes", "comments")
_PASSED_OVER = {
    "chart": "charts",
    "diagramData": "SmartArt",
    "oleObject": "embedded files",
    "package": "embedded files",
    "aFChunk": "embedded files",
}
_PLACES = {"txbxContent": "Text box", "tc": "Table"}
_ID = re.compile(rb":id=[\"']([0-9]{1,9})[\"']")
_TRACKED_FORMAT = re.compile(r"(<[\w:]*rPrChange\b[^>]*?:id=[\"'])([^\"']*)")


class _Part(NamedTuple):
    name: str
    label: str
    data: bytes


def read(data: bytes, languages: Languages) -> Content:
    archive = Archive(data)
    archive.check()
    parts, remarks = _parts(archive)
    units: list[Unit] = []
    for part in parts:
        with inside(part.name):
            _check_size(part.data)
            for paragraph, *_ in _paragraphs(Document(part.data, _ROOTS), len(units)):
                places = (_PLACES.get(node.name) for node in paragraph.node.ancestors())
                context = part.label or next(filter(None, places), "")
                shown = paragraph.table.shown
                units.append(Unit(paragraph.source, tags=shown, prose=True, context=context))
    return Content(units, remarks=remarks)


def write(data: bytes, changes: Changes, languages: Languages) -> bytes:
    archive = Archive(data)
    parts = _parts(archive)[0]
    new_ids = count(max((int(n) for part in parts for n in _ID.findall(part.data)), default=0) + 1)
    replaced, first = {}, 0
    for part in parts:
        document = Document(part.data, _ROOTS)
        paragraphs = _paragraphs(document, first)
        texts = {
            paragraph: changes[place].text
            for place, copies in enumerate(paragraphs, first)
            if place in changes and changes[place].text
            for paragraph in copies
        }
        first += len(paragraphs)
        if texts:
            replaced[part.name] = document.patched(_patches(document, texts, languages, new_ids))
    return archive.rewritten(replaced)


def _check_size(data: bytes) -> None:
    """By counting bytes, which is far quicker than parsing up to the limit."""
    if data.count(b"<") - data.count(b"</") > limits.XML_ELEMENTS:
        raise BadInputError(f"An XML file may have {limits.XML_ELEMENTS:,} elements.")
    if data.count(b"</w:p>") > limits.SOURCE_SEGMENTS:
        without_copies = b"".join(data.split(b"mc:Fallback>")[::2])
        check_count(sum(b"</w:t>" in each for each in without_copies.split(b"</w:p>")))


def _parts(archive: Archive) -> tuple[list[_Part], list[str]]:
    """Those that hold text, and remarks on the text that is not offered."""
    names = {name.lower(): name for name in archive.names}

    def related(part: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        listing = names.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
        if not listing:
            return {}
        with inside(listing):
            links = Document(archive.read(listing)).root.elements("Relationship")
        kinds = {}
        for link in links:
            if link.get("TargetMode") != "External":
                path = posixpath.normpath(posixpath.join(folder, unquote(link.get("Target") or "")))
                path = path.lstrip("/")
                kinds[names.get(path.lower(), path)] = posixpath.basename(link.get("Type") or "")
        return kinds

    main = next((name for name, kind in related("").items() if kind == "officeDocument"), None)
    if main is None:
        raise BadInputError("The archive is not a Word document: _rels/.rels names no main part.")
    others = sorted(related(main).items())
    labels = {main: ""}
    labels |= {name: _PARTS[wanted] for wanted in _PARTS for name, kind in others if kind == wanted}
    passed = sorted({_PASSED_OVER[kind] for _, kind in others if kind in _PASSED_OVER})
    remarks = [f"Text in {what} is not offered for translation." for what in passed]
    return [_Part(name, label, archive.read(name)) for name, label in labels.items()], remarks


def _paragraphs(document: Document, earlier: int) -> list[list[Paragraph]]:
    """Each that has words, followed by the copies that a text box keeps for older programs."""
    found: list[list[Paragraph]] = []
    uncopied: defaultdict[tuple[Node | None, str], deque[list[Paragraph]]] = defaultdict(deque)
    characters = 0
    for node in document.stream("p"):
        if not node.children:
            continue
        ancestors = list(node.ancestors())
        if not ancestors or node.namespace != ancestors[-1].namespace:
            continue
        try:
            paragraph = Paragraph(document, node)
        except RecursionError:
            raise BadInputError("A paragraph's fields and links are nested too deep.") from None
        except BadInputError as error:
            raise BadInputError(f"At “{node.text.strip()[:40]}”: {error}") from None
        characters += len(paragraph.source)
        if characters > limits.FILE_BYTES:
            raise BadInputError(f"A document may have {limits.FILE_BYTES:,} characters. Split it.")
        is_removed = any(outer.name in ("del", "moveFrom") for outer in ancestors)
        if is_removed or not any(map(str.isalnum, paragraph.source)):
            continue
        fallback = next((outer for outer in ancestors if outer.name == "Fallback"), None)
        if fallback and (originals := uncopied[fallback.parent, paragraph.source]):
            copies = originals.popleft()
        else:
            found.append(copies := [])
            check_count(earlier + len(found))
        copies.append(paragraph)
        for outer in ancestors:
            if outer.name == "Choice":
                uncopied[outer.parent, paragraph.source].append(copies)
    return sorted(found, key=lambda copies: copies[0].node.start)


def _patches(
    document: Document, texts: dict[Paragraph, str], languages: Languages, new_ids: Iterator[int]
) -> list[Patch]:
    by_node = {paragraph.node: paragraph for paragraph in texts}
    # On opening, Word would fill a control that is bound to data with the source text again.
    properties = {control.find("sdtPr") for paragraph in texts for control in paragraph.controls()}
    bindings = [node for each in properties if each for node in each.elements("dataBinding")]
    patches: list[Patch] = []
    for node in sorted([*by_node, *bindings], key=document.end):
        if node not in by_node:
            patches.append(document.replace(node, ""))
            continue
        inner: list[Patch] = []
        while patches and patches[-1].start > node.start:
            inner.append(patches.pop())
        paragraph = by_node[node]
        writer = RunWriter(document, document.prefix(node), languages.target)
        content = paragraph.content(texts[paragraph], writer, partial(_copy, document, inner[::-1]))
        content = writer.paragraph_properties(node, languages.source) + content
        patch = document.set_content(node, _with_own_ids(content, new_ids))
        patches += with_prefixes_bound(document, node, [patch])
    return patches


def _copy(document: Document, patches: list[Patch], markup: Markup) -> str:
    pieces = []
    for piece in markup:
        if isinstance(piece, str):
            pieces.append(piece)
            continue
        done, end = piece
        for patch in patches:
            if done <= patch.start < end:
                pieces += [document.between(done, patch.start), patch.markup]
                done = patch.end
        pieces.append(document.between(done, end))
    return "".join(pieces)


def _with_own_ids(content: str, new_ids: Iterator[int]) -> str:
    """Where a run with a tracked change of format has become several."""
    seen: set[str] = set()

    def numbered(found: re.Match[str]) -> str:
        is_taken = found[2] in seen
        seen.add(found[2])
        return f"{found[1]}{next(new_ids)}" if is_taken else found[0]

    return _TRACKED_FORMAT.sub(numbered, content) if "rPrChange" in content else content


_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
DOCX = Format("Word document", (".docx",), _MEDIA_TYPE, read, write)
