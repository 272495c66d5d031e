"""A Word run's formatting: which differences matter, and what another language changes in it."""

import re
from dataclasses import dataclass
from functools import cache

from foreword.formats.markup import Document, Node, escape, quote
from foreword.languages import direction
from foreword_models.catalog.card import base_language

Look = frozenset[tuple[str, object]]
"""Formatting as a reader sees it."""

_COMPLEX_TWINS = {"b": "bCs", "i": "iCs", "sz": "szCs"}
"""Word formats Arabic, Hebrew, Thai and the Indian scripts by properties of their own."""
_OF_THE_LANGUAGE = {"lang", "noProof", "rtl", "cs"}
_NOISE = {*_OF_THE_LANGUAGE, "kern", "webHidden", "snapToGrid"}
_NOISY_ATTRIBUTES = {"hint", "cs", "cstheme", "eastAsia", "eastAsiaTheme", "id", "date"}
_SEEN_ON_A_SPACE = {"u", "strike", "dstrike", "highlight", "shd", "bdr", "vanish"}
_OFF = ("0", "false", "off")
_NAMES = {
    "b": "bold",
    "i": "italic",
    "u": "underline",
    "sz": "size",
    "rFonts": "font",
    "rStyle": "style",
    "color": "colour",
    "vanish": "hidden",
    "vertAlign": "sub/superscript",
    "rPrChange": "tracked format",
}
_AFTER_LANGUAGE = {"eastAsianLayout", "specVanish", "oMath", "rPrChange"}
_AFTER_BIDI = re.compile(
    "adjustRightInd|snapToGrid|spacing|ind|contextualSpacing|mirrorIndents|suppressOverlap|jc"
    "|textDirection|textAlignment|textboxTightWrap|outlineLvl|divId|cnfStyle|rPr|sectPr|pPrChange"
)
_EAST_ASIAN = ("ja", "ko", "yue", "zh")
_COMPLEX = ("bn", "gu", "hi", "km", "kn", "lo", "ml", "mr", "my", "ne", "pa", "ta", "te", "th")
_LATIN = "A-Za-zÀ-ÖØ-öø-ɏͰ-ԯḀ-ỿ"
_LATIN_STRETCH = re.compile(f"([{_LATIN}](?:[^\u0590-\u1cff\ufb1d-\ufefc]*[{_LATIN}])?[0-9]*)")
_ELEMENTS = {"\n": "br", "\t": "tab", "\u2011": "noBreakHyphen"}
_AS_ELEMENT = re.compile(f"([{''.join(_ELEMENTS)}])")


def look_of(run: Node) -> Look:
    properties = _properties(run)
    if not properties:
        return frozenset()
    in_force = _in_force(properties)
    described = ((name, _described(node)) for name, node in in_force.items() if name not in _NOISE)
    return frozenset((name, value) for name, value in described if value or name != "rFonts")


def shows_on_a_space(look: Look) -> bool:
    return any(name in _SEEN_ON_A_SPACE for name, _ in look)


def label(look: Look, usual: Look) -> str:
    added = {name for name, _ in look - usual}
    names = [_NAMES.get(name, name) for name in sorted(added)]
    lacking = sorted({name for name, _ in usual - look} - added)
    return ", ".join([*names, *(f"no {_NAMES.get(name, name)}" for name in lacking)])


@dataclass(frozen=True)
class RunWriter:
    document: Document
    prefix: str
    language: str | None

    def runs(self, text: str, model: Node) -> str:
        """Formatted like `model`, in this writer's language."""
        language = self.language or ""
        if direction(language) != "rtl" and base_language(language) not in _COMPLEX:
            return self._run(text, model, is_complex=False)
        # In a run that is marked right-to-left, Word sets Latin words in reverse order.
        stretches = enumerate(_LATIN_STRETCH.split(text))
        return "".join(self._run(part, model, index % 2 == 0) for index, part in stretches if part)

    def paragraph_properties(self, paragraph: Node, source_language: str | None) -> str:
        document, old = self.document, paragraph.find("pPr")
        bidi = old.find("bidi") if old else None
        is_rtl = direction(self.language) == "rtl"
        is_settled = _is_on(bidi) == is_rtl and (bidi or direction(source_language) != "rtl")
        if is_settled or not self.language:
            return document.outer(old) if old else ""
        new = self._element("bidi", {} if is_rtl else {"val": "0"}, paragraph)
        kept = [child for child in old.elements() if child is not bidi] if old else []
        at = next((i for i, c in enumerate(kept) if _AFTER_BIDI.fullmatch(c.name)), len(kept))
        children = [document.outer(child) for child in kept]
        return self._parent(old, "pPr", [*children[:at], new, *children[at:]])

    def _run(self, text: str, model: Node, is_complex: bool) -> str:
        w = self.prefix
        content = [
            f"<{w}{_ELEMENTS[part]}/>"
            if part in _ELEMENTS
            else f'<{w}t xml:space="preserve">{escape(part)}</{w}t>'
            for part in _AS_ELEMENT.split(text)
            if part
        ]
        properties = self._parent(model.find("rPr"), "rPr", self._children(model, is_complex))
        return self._parent(model, "r", [properties, *content])

    def _children(self, model: Node, is_complex: bool) -> list[str]:
        properties = _properties(model)
        if not self.language:
            return [self.document.outer(node) for node in properties.values()]
        children: list[str] = []
        last: list[str] = []
        in_force, is_mirrored = _in_force(properties), is_complex or _is_complex(properties)
        for name, node in properties.items():
            plain = name.removesuffix("Cs")
            if name in _AFTER_LANGUAGE or node.namespace != model.namespace:
                last.append(self.document.outer(node))
            elif is_mirrored and plain in _COMPLEX_TWINS:
                if setting := in_force.pop(plain, None):
                    value = setting.get("val", setting.namespace)
                    for twin in (plain, _COMPLEX_TWINS[plain]):
                        children.append(self._element(twin, {"val": value} if value else {}, node))
            elif name not in _OF_THE_LANGUAGE:
                children.append(self.document.outer(node))
        is_rtl, base = direction(self.language) == "rtl", base_language(self.language)
        if is_complex:
            at = len(children) - ("em" in properties)
            children.insert(at, self._element("rtl" if is_rtl else "cs", {}, model))
        script = "eastAsia" if base in _EAST_ASIAN else "val"
        script = "bidi" if is_rtl or base in _COMPLEX else script
        language = self._element("lang", {script: word_language(self.language)}, model)
        return [*children, language, *last]

    def _element(self, name: str, attributes: dict[str, str], beside: Node) -> str:
        w = self.prefix or "w:"  # An attribute cannot use the default namespace.
        declared = "" if self.prefix else f" xmlns:w={quote(beside.namespace)}"
        written = "".join(f" {w}{key}={quote(value)}" for key, value in attributes.items())
        return f"<{w}{name}{declared}{written}/>"

    def _parent(self, old: Node | None, name: str, children: list[str]) -> str:
        if old:
            return self.document.start_tag(old) + "".join(children) + self.document.end_tag(old)
        return f"<{self.prefix}{name}>{''.join(children)}</{self.prefix}{name}>" if children else ""


@cache
def word_language(tag: str) -> str:
    """Word chooses a dictionary by language and region, so `de` becomes `de-DE`."""
    from babel.core import get_global

    base, *rest = tag.replace("_", "-").split("-")
    base = {"no": "nb"}.get(base.lower(), base.lower())
    scripts = [part.title() for part in rest if len(part) == 4 and part.isalpha()]
    regions = [part.upper() for part in rest if len(part) == 2 or part.isdigit()]
    likely = get_global("likely_subtags")
    full = likely.get("_".join([base, *scripts])) or likely.get(base, "")
    regions = regions or full.split("_")[2:]
    return "-".join([base, *([] if base == "zh" else scripts), *regions[:1]])


def _properties(run: Node) -> dict[str, Node]:
    found = run.find("rPr")
    own = run.namespace
    children = found.elements() if found else []
    return {c.name if c.namespace == own else f"{c.name} effect": c for c in children}


def _is_complex(properties: dict[str, Node]) -> bool:
    return _is_on(properties.get("rtl")) or _is_on(properties.get("cs"))


def _in_force(properties: dict[str, Node]) -> dict[str, Node]:
    """With one of each pair of twins, under the plain one's name."""
    found, is_complex = dict(properties), _is_complex(properties)
    for plain, twin in _COMPLEX_TWINS.items():
        if (node := found.pop(twin, None)) and is_complex:
            found[plain] = node
    return found


def _is_on(switch: Node | None) -> bool:
    return switch is not None and switch.get("val", switch.namespace) not in _OFF


def _described(node: Node) -> tuple[object, ...]:
    pairs = ((key.rpartition(" ")[2], value) for key, value in node.attributes.items())
    settings = [
        (key, "0" if value in _OFF else value)
        for key, value in pairs
        if key not in _NOISY_ATTRIBUTES and (key != "val" or value not in ("1", "true", "on"))
    ]
    inner = [(c.name, _described(c)) for c in node.elements() if c.name not in _NOISE]
    return (*sorted(settings), *inner)
