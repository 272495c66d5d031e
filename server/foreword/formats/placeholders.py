"""Finding what a program fills in or interprets in a string: `%s`, `{name}`, `<b>`, `&amp;`."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from html.entities import html5
from typing import NamedTuple

from foreword.formats.content import TagTable
from foreword_models.tags import TagKind

_CONVERSION = r"(?:hh|ll|[hlLzjt])?[sdifuxXoeEgGcpr@]"
_PRECISION = r"\.(?:\d{1,3}|\*)"
_NAME = r"[\w$@][\w.\[\]-]{0,80}"
_VARIABLES = rf"""
    %% | %[-+\#0]?\d{{0,3}}<PRI\w{{2,12}}>
  | (?<!\d)%[+\#']{_CONVERSION}(?!\w)
  | %(?:\([\w.-]{{1,80}}\)|\d{{1,2}}\$|<\w{{1,80}}>)[-+\#0]?\d{{0,3}}(?:{_PRECISION})?{_CONVERSION}
  | %[-+\#']?(?:0\d{{1,2}}|\d{{0,3}}{_PRECISION}|\*){_CONVERSION}
  | (?<!\d)%[-+\#']?\d{{1,3}}{_CONVERSION}(?!\w)  # Not the escape in "my%20file".
  | %(?:{_CONVERSION}|[A-Za-z])(?![^\W\d_])
  | (?<!\d)%(?:[sd]|[a-z][a-z_]{{2,40}}|{_CONVERSION}|[1-9](?![\w']|[.,]\d))  # Not "20%ig".
  | \{{\{{\{{[^{{}}\n]{{1,200}}\}}\}}\}} | \{{\{{[^{{}}\n]{{1,200}}\}}\}} | \{{%[^%\n]{{1,200}}%\}}
  | \$\{{[^{{}}\n]{{1,200}}\}}
  | [%\#]?\{{(?:{_NAME})?(?:![rsa])?(?::[^{{}}\s]{{1,30}})?\}}
  | \{{\s?{_NAME}\s?,\s?(?:number|date|time)\b[^{{}}\n]{{0,80}}\}}
"""
_ATTRIBUTE = r"""\s+[\w:@.-]+(?:\s*=\s*(?:"[^"]{0,2000}"|'[^']{0,2000}'|[^\s"'<>]+?))?"""
_BRANCH = r"\s*=?[\w-]+\s*\{"
_ANYWHERE = rf"""
    (?P<element></?(?P<name>[A-Za-z][\w:.-]*|\d+)(?:{_ATTRIBUTE}){{0,40}}\s*/?>)
  | (?P<entity>&(?:[A-Za-z]\w{{1,31}}|\#\d{{1,7}}|\#[xX][\dA-Fa-f]{{1,6}});)
  | (?P<choice>\{{\s*\w+\s*,\s*(?:plural|selectordinal|select)\s*,(?:\s*offset:\s?\d+\b)?{_BRANCH})
  | (?P<variable>{_VARIABLES})
"""
_IN_A_CHOICE = rf"| (?P<branch>\}}{_BRANCH}) | (?P<end>\}}\s*\}}) | (?P<count>\#)"
_CANDIDATE = re.compile(_ANYWHERE, re.X)
_CANDIDATE_IN_A_CHOICE = re.compile(_ANYWHERE + _IN_A_CHOICE, re.X)
_FIRST_CHARACTER = re.compile("[%{<&]")
_HTML = re.compile(
    "a|abbr|b|big|blockquote|br|button|cite|code|dd|del|div|dl|dt|em|font|h[1-6]|hr|i|img|ins|kbd"
    "|li|mark|ol|p|pre|q|s|small|span|strong|sub|sup|table|td|th|tr|tt|u|ul|wbr"
)


class Placeholder(NamedTuple):
    start: int
    end: int
    kind: TagKind
    key: object
    """The same for both halves of a pair, and for its counterpart in a translation."""


def find_placeholders(text: str) -> list[Placeholder]:
    """In the text's order. What may be plain words, such as `<none>` or `5% off`, is left out."""
    if not _FIRST_CHARACTER.search(text):
        return []
    found: list[Placeholder] = []
    elements: list[re.Match[str]] = []
    for match in _candidates(text):
        group, markup = match.lastgroup, match[0]
        if group == "element":
            elements.append(match)
        elif group != "entity" or markup[1] == "#" or markup[1:] in html5:
            is_words = group in ("variable", "count", "entity") and html.unescape(markup).strip()
            found.append(Placeholder(*match.span(), "placeholder" if is_words else "lone", markup))
    return sorted([*found, *_paired(elements)], key=lambda placeholder: placeholder.start)


def tag_placeholders(text: str, table: TagTable) -> str:
    """Use one table for a unit's source and then its target. `table.expand` undoes this."""
    return tag_stretches(text, find_placeholders(text), table)


def tag_stretches(text: str, found: Iterable[Placeholder], table: TagTable) -> str:
    """For a format that chooses its own. They are in order, and do not overlap."""
    pieces, done = [], 0
    for start, end, kind, key in found:
        pieces.append(table.text(text[done:start]))
        pieces.append(table.add(kind, key, text[start:end]))
        done = end
    return "".join(pieces) + table.text(text[done:])


def find_elements(text: str) -> list[Placeholder]:
    """Only the HTML tags."""
    return [each for each in find_placeholders(text) if text[each.start] == "<"]


def _paired(elements: list[re.Match[str]]) -> Iterator[Placeholder]:
    waiting: defaultdict[str, list[tuple[re.Match[str], object]]] = defaultdict(list)
    seen: Counter[str] = Counter()
    for match in elements:
        markup, above = match[0], waiting[match["name"].lower()]
        if markup.endswith("/>"):
            yield Placeholder(*match.span(), "lone", markup)
        elif not markup.startswith("</"):
            seen[markup] += 1
            above.append((match, (markup, seen[markup])))
        elif above:
            opening, key = above.pop()
            yield Placeholder(*opening.span(), "open", key)
            yield Placeholder(*match.span(), "close", key)
        else:
            yield Placeholder(*match.span(), "lone", markup)
    single = [match for above in waiting.values() for match, _ in above]
    for match in single:
        if "=" in match[0] or _HTML.fullmatch(match[0][1:-1].strip().lower()):
            yield Placeholder(*match.span(), "lone", match[0])


def _candidates(text: str) -> Iterator[re.Match[str]]:
    """In ICU's `{n, plural, one {page} other {# pages}}`, the braces hold words, not a name."""
    depth = position = 0
    while match := (_CANDIDATE_IN_A_CHOICE if depth else _CANDIDATE).search(text, position):
        depth += (match.lastgroup == "choice") - (match.lastgroup == "end")
        position = match.end()
        yield match
