"""Texts to rate, from a table as a spreadsheet saves it."""

import re
from typing import Any

from foreword.errors import BadInputError
from foreword.formats.headed import find_table
from foreword_studies.rating.rounds import limits
from foreword_studies.rating.rounds.drafts import Traced
from foreword_studies.store.rating_tables import Role

COLUMNS = {
    "text": ("text", "translation", "target", "output", "hypothesis", "rewrite", "idea"),
    "id": ("id", "item"),
    "source": ("source", "prompt", "original"),
    "system": ("system", "condition", "model"),
    "family": ("family", "group"),
    "author": ("author", "writer", "translator"),
    "facts": ("facts",),
    "focus": ("focus", "focus word", "focus_word"),
    "answer": ("answer", "known answer", "known_answer", "gold"),
    "role": ("role",),
}
"""Each goes by the first of its names that the file has."""
ROLES: dict[str, Role | None] = {"": None, "rating": "rating", "known": "known", "gold": "known"}
ROLES |= {"qualification": "qualification", "test": "qualification"}


def read_drafts(data: bytes) -> list[Traced]:
    _, header, body = find_table(data, [name for names in COLUMNS.values() for name in names])
    places = _places([cell.casefold() for cell in header])
    if "text" not in places:
        found = ", ".join(filter(None, header))[:200]
        raise BadInputError(f"The file needs a column called text. Its columns are: {found}.")
    drafts: list[Traced] = []
    for line, row in body:
        if any(row[len(header) :]):
            raise BadInputError(
                f"Line {line:,} has more cells than the header. A text that holds the separator "
                "needs quotation marks."
            )
        if len(drafts) == limits.ITEMS:
            raise BadInputError(f"A round may have {limits.ITEMS:,} items. Split the file.")
        cells: dict[str, Any] = {
            name: row[place].replace("\r\n", "\n") if place < len(row) else ""
            for name, place in places.items()
        }
        if (role := cells.get("role", "").casefold()) not in ROLES:
            raise BadInputError(f"Line {line:,}: a role is rating, known or qualification.")
        cells |= {"role": ROLES[role], "facts": facts_in(cells.get("facts", ""))}
        drafts.append(Traced(**cells, place=f"Line {line:,}"))
    return drafts


def facts_in(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(r"[\n|]", cell))))


def _places(header: list[str]) -> dict[str, int]:
    places = {}
    for column, names in COLUMNS.items():
        if name := next((name for name in names if name in header), None):
            if header.count(name) > 1:
                raise BadInputError(f"Two columns are called {name}. Rename one.")
            places[column] = header.index(name)
    return places
