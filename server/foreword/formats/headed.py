"""A table with named columns, in CSV, TSV or Excel, as people save it."""

from collections.abc import Collection, Iterable
from itertools import chain, islice

from foreword.errors import BadInputError
from foreword.formats.delimited import SEPARATORS, records_of
from foreword.formats.encoding import decode

ABOVE_HEADER = 50
Record = tuple[int, list[str]]


def find_table(data: bytes, names: Collection[str]) -> tuple[str, list[str], Iterable[Record]]:
    """The separator, the row with most of these names, and the filled rows below, trimmed."""
    separator, records = _records(data, names)
    return separator, *_headed(records, names)


def _records(data: bytes, names: Collection[str]) -> tuple[str, Iterable[Record]]:
    if data.startswith(b"PK\3\4"):
        from foreword.formats.terms.workbook import read_sheets

        def likeness(rows: list[list[str]]) -> int:
            return max((_matches(row, names) for row in rows[:ABOVE_HEADER]), default=0)

        return "", enumerate(max(read_sheets(data).values(), key=likeness, default=[]), 1)
    text = decode(data).text
    top = [line for line in text[: 2**20].splitlines() if line.strip()][:ABOVE_HEADER]

    def fitness(separator: str) -> tuple[int, bool, int]:
        """The header gives it away, whatever title stands above and however numbers are spelled."""
        rows = [line.replace('"', "").split(separator) for line in top]
        found = ((_matches(row, names), separator != " ", len(row)) for row in rows)
        return max(found, default=(0, False, 0))

    separator = max([*SEPARATORS, " "], key=fitness)
    return separator, records_of(text, separator)


def _matches(row: list[str], names: Collection[str]) -> int:
    return len({cell.strip().casefold() for cell in row} & {name.casefold() for name in names})


def _headed(
    records: Iterable[Record], names: Collection[str]
) -> tuple[list[str], Iterable[Record]]:
    stripped = ((line, list(map(str.strip, row))) for line, row in records)
    filled = (record for record in stripped if any(record[1]))
    top = list(islice(filled, ABOVE_HEADER))
    if not top:
        raise BadInputError("The file is empty. It needs a row of column names, and then the data.")
    place = max(range(len(top)), key=lambda n: _matches(top[n][1], names))
    header, first = top[place][1], [row for _, row in top[place + 1 :]]
    is_wider = all(len(row) == len(header) + 1 for row in first) and any(row[-1] for row in first)
    if is_wider and len({row[0] for row in first}) == len(first):
        header = ["", *header]  # R's write.table gives its row names no heading.
    body = chain(top[place + 1 :], filled)
    return header, (record for record in body if record[1] != header)
