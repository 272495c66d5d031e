"""Finding which rows and columns of a table hold terms."""

from collections.abc import Sequence
from typing import NamedTuple

from foreword.formats.content import Languages
from foreword.formats.terms.columns import Column, column
from foreword.formats.terms.language_names import language_code
from foreword_models.catalog.card import base_language

Row = tuple[int, list[str]]
"""Its number, and its cells up to the last that is filled. Empty rows are left out."""
SIDES = ("source", "target")
YES = {"yes", "y", "x", "true", "1", "ja", "oui", "wahr", "vrai"}
_FLAGS = {*YES, "no", "n", "false", "0", "nein", "non", "falsch", "faux"}
_HEADER_WITHIN = 20
_SAMPLE = 50
_MOST_COLUMNS = 500
_DEEPL = [*(Column("term", side) for side in SIDES), *(Column("language", side) for side in SIDES)]


class Layout(NamedTuple):
    columns: list[Column]
    first: int
    """The place, among the rows, of the first with terms."""


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def headed_layout(rows: Sequence[Row], languages: Languages) -> Layout | None:
    for place, (_, cells) in enumerate(rows[:_HEADER_WITHIN]):
        if _filled(cells) < 2 or len(cells) > _MOST_COLUMNS:
            continue
        if _languages_follow_terms(rows[place : place + 2]):
            return Layout(_DEEPL, place)
        body = [cells for _, cells in rows[place + 1 :]]
        columns = _settled([column(cell) for cell in cells], body)
        terms = [found for found in columns if found.role == "term"]
        roles = {found.role for found in columns}
        by_row = "concept" in roles and roles & {"term", "forbidden"}
        if (by_row or len({term.lang for term in terms}) > 1) and (
            _stands_apart(rows, place) or by_row or _is_unmistakable(terms, languages)
        ):
            return Layout(columns, place + 1)
    return None


def plain_layout(rows: Sequence[Row]) -> Layout | None:
    """With no header: a source, a target, and notes, after any title and any row numbers."""
    first = next((place for place, (_, cells) in enumerate(rows) if _filled(cells) > 1), None)
    if first is None:
        return None
    body = [cells for _, cells in rows[first:]]
    used = sorted({place for cells in body for place, cell in enumerate(cells) if cell})
    columns = [Column("other")] * (used[-1] + 1)
    if len(used) > 2 and all(cell.isdigit() for cell in _values(body, used[0])):
        columns[used.pop(0)] = Column("number")
    for place, side in zip(used, SIDES, strict=False):
        columns[place] = Column("term", side)
    return Layout(columns, first)


def _languages_follow_terms(rows: Sequence[Row]) -> bool:
    """As in DeepL's `cart,Warenkorb,EN,DE`, which has no header, but whose rows look like one."""
    return all(len(cells) == 4 and all(map(language_code, cells[2:])) for _, cells in rows)


def _stands_apart(rows: Sequence[Row], place: int) -> bool:
    """From what is above, which is then a title, and not the first terms of a table."""
    return all(
        _filled(cells) < _filled(rows[place][1]) or any(cell.endswith(":") for cell in cells)
        for _, cells in rows[:place]
    ) or (rows[place][0] > rows[place - 1][0] + 1 and place <= 3)


def _is_unmistakable(terms: list[Column], languages: Languages) -> bool:
    given = {base_language(lang) for lang in languages if lang}
    return not any(term.is_bare_code and term.lang not in given for term in terms)


def _settled(columns: list[Column], body: list[list[str]]) -> list[Column]:
    """Headings whose meaning depends on their neighbours, or on what is under them."""
    has_concepts = any(found.role == "concept" for found in columns)
    for place, found in enumerate(columns):
        values = _values(body[:_SAMPLE], place)
        numbered = sum(any(map(str.isdigit, value)) for value in values) > len(values) / 2
        if found.role == "term" and found.lang in ("id", "no") and numbered and not has_concepts:
            columns[place] = Column("number")
        elif found.role == "forbidden" and not (found.lang and has_concepts):
            under = _values(body, place)
            if under and all(value.lower() in _FLAGS for value in under):
                columns[place] = found._replace(role="status")
    named = {c.lang for c in columns if c.role == "term" and c.lang not in ("", *SIDES)}
    sides = {c.lang for c in columns if c.role == "term"}
    # A column such as `Forbidden` goes with the language before it, or else with the last.
    before = next((c.lang for c in reversed(columns) if c.role == "term" and c.lang), "target")
    for place, found in enumerate(columns):
        if (
            found.role == "term"
            and found.heading.lower() in ("source", "quelle")
            and len(named) > 1
        ):
            found = found._replace(role="other", lang="")  # Where the term was found.
        elif found.role == "language" and found.lang not in sides and len(named) < 2:
            found = found._replace(role="term")  # `Source language`, right above the terms.
        elif found.role in ("term", "forbidden", "status") and not found.lang:
            found = found._replace(lang=before)
        if found.role == "term":
            before = found.lang
        columns[place] = found
    return columns


def _values(body: list[list[str]], place: int) -> list[str]:
    return [cells[place] for cells in body if place < len(cells) and cells[place]]
