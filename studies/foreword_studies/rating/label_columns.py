"""The columns of a file of ratings, found by any of their usual names."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from foreword.errors import BadInputError
from foreword.formats.headed import Record, find_table
from foreword_models.aggregation.votes import VOTES
from foreword_studies.statistics.numerals import marks_in, numbers_of

FILE_BYTES = 200 * 2**20
OTHER_NAMES = {
    "task": ("task_id", "item", "item_id"),
    "worker": ("worker_id", "rater", "rater_id", "annotator", "coder"),
    "label": ("rating", "answer"),
    "truth": ("true_label", "gold"),
    "segment": ("seg_id", "segment_id", "global_seg_id"),
    "doc": ("document",),
    "tie": ("tied",),
}


@dataclass(frozen=True)
class Columns:
    lines: Sequence[int]
    cells: Mapping[str, Sequence[str]]

    def filled(self, role: str) -> Sequence[str]:
        cells = self.cells[role]
        if "" in cells:
            raise self.refusal(cells.index(""), f"the {role} is empty. Fill it in")
        return cells

    def where(self, kept: Iterable[object]) -> "Columns":
        rows = [row for row, keep in enumerate(kept) if keep]
        cells = {role: [column[row] for row in rows] for role, column in self.cells.items()}
        return Columns([self.lines[row] for row in rows], cells)

    def one_for_each(self, key: str, role: str) -> dict[str, str]:
        """From a column that repeats itself, or is filled in only once for each key."""
        found: dict[str, str] = {}
        for row, (name, cell) in enumerate(zip(self.cells[key], self.cells[role], strict=True)):
            if cell and found.setdefault(name, cell) != cell:
                cause = f"the {role} of {key} “{name}” is “{cell}” here, and “{found[name]}” above"
                raise self.refusal(row, cause)
        return found

    def refusal(self, row: int, cause: str) -> BadInputError:
        return BadInputError(f"Line {self.lines[row]:,}: {cause}.")


def read_columns(
    data: bytes, roles: Collection[str], named: Mapping[str, str] | None = None
) -> tuple[Columns, list[str]]:
    """Those of the roles that the file has, and its header. `named` gives a role's column."""
    named = named or {}
    names = {role: (named[role],) if role in named else names_of(role) for role in roles}
    header, body = read_rows(data, [name for each in names.values() for name in each])
    folded, places = [cell.casefold() for cell in header], {}
    for role, each in names.items():
        if name := next((name for name in map(str.casefold, each) if name in folded), None):
            if folded.count(name) > 1:
                raise BadInputError(f"Two columns are called {name}. Rename one.")
            places[role] = folded.index(name)
        elif role in named:
            raise BadInputError(f"There is no column called {named[role]}. {_listed(header)}")
    lines: list[int] = []
    cells: dict[str, list[str]] = {role: [] for role in places}
    takers = [(cells[role].append, place) for role, place in places.items()]
    for line, row in body:
        lines.append(line)
        for take, place in takers:
            take(row[place])
    return Columns(lines, cells), header


def read_rows(data: bytes, names: Collection[str]) -> tuple[list[str], Iterable[Record]]:
    """Each row has a cell for each name in the header."""
    if len(data) > FILE_BYTES:
        raise BadInputError(f"A file may have {FILE_BYTES >> 20} MB. Leave out some columns.")
    _, header, body = find_table(data, names)
    width = max(place for place, name in enumerate(header, 1) if name)

    def evened() -> Iterable[Record]:
        for count, (line, row) in enumerate(body):
            if count == VOTES:
                raise BadInputError(f"A file may have {VOTES:,} rows.")
            if len(row) > len(header) and any(row[len(header) :]):
                raise BadInputError(
                    f"Line {line:,} has {len(row)} cells, and the header has {len(header)}. "
                    "A cell that holds the separator needs quotation marks."
                )
            yield line, row if len(row) >= width else row + [""] * (width - len(row))

    return header[:width], evened()


def require(columns: Columns, header: list[str], *roles: str) -> None:
    if missing := [role for role in roles if role not in columns.cells]:
        raise BadInputError(
            f"There is no column called {' or '.join(missing)}. The file needs a header with "
            f"{', '.join(roles)}. {_listed(header)}"
        )


def names_of(role: str) -> tuple[str, ...]:
    others = OTHER_NAMES.get(role, ())
    return role, *(name.replace("_", gap) for name in others for gap in ("_", " ", "-", ""))


def lookalikes(kind: str, names: Iterable[str]) -> Iterator[str]:
    """A note on the first two names that may be one, typed in two ways."""
    seen: dict[str, str] = {}
    for name in names:
        plain = unicodedata.normalize("NFKC", name).casefold().removesuffix(".0").rstrip(".")
        if (twin := seen.setdefault(plain.lstrip("0"), name)) != name:
            yield f"“{twin[:40]}” and “{name[:40]}” count as different {kind}."
            return


def numbers_in(texts: Iterable[str]) -> dict[str, float]:
    """With a decimal point or comma. Words are left out, and so is a number that is in doubt."""
    distinct, found = set(texts), {}
    marks = marks_in(distinct) or ({".", ","} if any("," in each for each in distinct) else {"."})
    for text in distinct:
        try:
            found.update(numbers_of("", {text: 0}, marks))
        except BadInputError:
            continue
    return found


def _listed(header: list[str]) -> str:
    names = [name[:40] for name in header if name]
    return f"Its columns are {', '.join(names[:30])}{' and more' * (len(names) > 30)}."
