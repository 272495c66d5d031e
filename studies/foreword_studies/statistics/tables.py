"""The columns that a formula names, from a file as people save it."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from foreword.errors import BadInputError
from foreword.formats.headed import Record, find_table
from foreword_studies.statistics.formula import Formula
from foreword_studies.statistics.numerals import ABSENT, Cells, is_numeric, marks_in, numbers_of
from foreword_studies.statistics.syntax import Node
from foreword_studies.statistics.variables import LABELLING, column_called

FILE_BYTES = 200 * 2**20
ROWS = 1_000_000
_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.I)
_LABEL_NUMBER = re.compile(r"0|-?[1-9]\d{0,11}|-?(0|[1-9]\d{0,8})\.\d{0,4}[1-9]")
Table = dict[str, list[str | None] | list[float | None]]


def read_for(formula: Formula, path: Path, decimal: str | None = None) -> Table:
    names = dict.fromkeys(name for node in formula.variables for name in node.columns())
    measured = {name for node in formula.measured for name in _measured(node)}
    return read_table(path, names, measured, decimal=decimal)


def read_table(
    path: Path,
    names: Collection[str],
    measured: Collection[str],
    optional: Collection[str] = (),
    decimal: str | None = None,
) -> Table:
    """Only those in `measured` need to be understood as numbers. The rest are labels."""
    with path.open("rb") as file:
        data = file.read(FILE_BYTES + 1)
    if len(data) > FILE_BYTES:
        raise BadInputError(f"A table may have {FILE_BYTES >> 20} MB. Leave out some columns.")
    separator, header, body = find_table(data, names)
    folded = {cell.casefold() for cell in header}
    wanted = [*names, *(name for name in optional if name in folded)]
    lines, cells = _cells(header, body, wanted)
    distinct = {n: dict(zip(column[::-1], lines[::-1], strict=True)) for n, column in cells.items()}
    distinct = {n: dict(sorted(d.items(), key=lambda each: each[1])) for n, d in distinct.items()}
    marks = {n: marks_in(d) for n, d in distinct.items() if n in measured and is_numeric(d)}
    table: Table = {}
    for name, column in cells.items():
        if name in marks:
            shown = marks[name] or set().union(*marks.values()) or _usual(distinct[name], separator)
            values = numbers_of(name, distinct[name], {decimal} if decimal else shown)
            table[name] = [values.get(cell) for cell in column]
        elif all(cell in ABSENT or _LABEL_NUMBER.fullmatch(cell) for cell in distinct[name]):
            table[name] = [None if cell in ABSENT else float(cell) for cell in column]
        else:
            table[name] = [None if cell in ABSENT else cell for cell in column]
    return table


def near_twins(table: Table) -> Iterator[str]:
    """A warning for each column with labels that may be one, typed in two ways."""
    for name, column in table.items():
        seen: dict[str, str] = {}
        for label in dict.fromkeys(cell for cell in column if isinstance(cell, str)):
            if (twin := seen.setdefault(label.casefold(), label)) != label:
                yield f"{name} has both “{twin}” and “{label}”, which count as different."
                break


def _usual(cells: Cells, separator: str) -> set[str]:
    """Those who write 1.234 for a thousand and more have semicolons between their cells."""
    return {".", ","} if separator == ";" or any("," in cell for cell in cells) else {"."}


def _measured(node: Node) -> Iterator[str]:
    if node.kind == "name":
        yield node.column
    elif node.text not in LABELLING:
        for part in node.parts:
            yield from _measured(part)


def _cells(
    header: list[str], body: Iterable[Record], names: list[str]
) -> tuple[list[int], dict[str, list[str]]]:
    places = {}
    for name in names:
        if header.count(found := column_called(name, dict.fromkeys(filter(None, header)))) > 1:
            raise BadInputError(f"Two columns are called {found}. Rename one.")
        places[name] = header.index(found)
    lines: list[int] = []
    cells: dict[str, list[str]] = {name: [] for name in places}
    totals: list[tuple[int, str]] = []
    for line, row in body:
        if any(row[len(header) :]):
            raise BadInputError(
                f"Line {line:,} has {len(row)} cells, and the header has {len(header)}. "
                "A cell that holds the separator needs quotation marks."
            )
        if len(lines) == ROWS:
            raise BadInputError(f"A table may have {ROWS:,} rows.")
        if len(totals) < 2 and _TOTAL.fullmatch(label := next(filter(None, row))):
            totals.append((line, label))
        lines.append(line)
        for name, place in places.items():
            cells[name].append(row[place] if place < len(row) else "")
    if len(totals) == 1 and totals[0][0] in lines[-3:]:
        line, label = totals[0]
        raise BadInputError(f"Line {line:,} (“{label}”) seems to sum up the others. Remove it.")
    return lines, cells
