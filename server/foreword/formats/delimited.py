"""Tables in text, with commas or another separator between the cells."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from foreword.errors import BadInputError

SEPARATORS = ["\t", ";", ",", "|"]
SAMPLE_CHARACTERS = 16 * 1024
SAMPLE_ROWS = 100
# A spreadsheet would run such a cell. An apostrophe before it makes it text.
FORMULA_START = r"[=+\-@\t\r]"
FORMULA = re.compile(f"'*{FORMULA_START}")


def records_of(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of its first line."""
    # In a file of tabs a quotation mark is plain text, unless a spreadsheet put it round a cell.
    literal = separator == "\t" and not re.search(r'(?:^|\t)"(?:[^"]|"")*+"(?:\t|\r?$)', text, re.M)
    records = csv.reader(
        StringIO(text, newline=""),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    line, has_guards = 1, re.search(f"'{FORMULA_START}", text)
    try:
        for record in records:
            yield line, list(map(_unguarded, record)) if has_guards else record
            line = records.line_num + 1
    except csv.Error as error:
        raise BadInputError(
            f"Line {line:,}: a quotation mark is out of place, or a cell is too long ({error})."
        ) from None


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def separator_of(text: str) -> str:
    from clevercsv import Detector

    top = "\n".join(islice(filter(None, text[:SAMPLE_CHARACTERS].splitlines()), SAMPLE_ROWS))
    dialect = Detector().detect(top, delimiters=SEPARATORS)
    return (dialect and dialect.delimiter) or ","
