"""Excel workbooks as rows of text."""

import re
from collections.abc import Iterable
from datetime import datetime
from io import BytesIO

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.archive import Archive
from foreword.formats.markup import FORBIDDEN

MAX_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767
# Excel writes a character that XML cannot hold as `_x000B_`, and guards text that looks like that.
_ESCAPED = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF])_")
_TO_ESCAPE = re.compile(f"{FORBIDDEN.pattern}|\r|_(?=x[0-9A-Fa-f]{{4}})")


def read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """A formula gives its saved result, or its own text where the file holds none."""
    Archive(data).check()  # openpyxl would unpack all of a member that understates its size.
    sheets, formulas = _load(data, results=False)
    if formulas:
        results, _ = _load(data, results=True)
        for name, row, place in formulas:
            sheets[name][row][place] = results[name][row][place] or sheets[name][row][place]
    return sheets


def write_sheet(name: str, rows: Iterable[list[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    table = [
        [_TO_ESCAPE.sub(lambda c: f"_x{ord(c[0]):04X}_", text) for text in row] for row in rows
    ]
    if len(table) > MAX_ROWS or any(len(text) > MAX_CELL_CHARACTERS for r in table for text in r):
        raise BadInputError(
            f"Excel holds {MAX_ROWS:,} rows, and {MAX_CELL_CHARACTERS:,} characters in a cell. "
            "Export to another format."
        )
    book = Workbook(write_only=True)
    sheet = book.create_sheet(name)
    sheet.freeze_panes = "A2"
    for row in table:
        cells = [WriteOnlyCell(sheet, text) if text else None for text in row]
        for cell in filter(None, cells):
            cell.data_type = "s"  # Or `=1+1` would be a formula.
        sheet.append(cells)
    output = BytesIO()
    book.save(output)
    return output.getvalue()


def _load(
    data: bytes, results: bool
) -> tuple[dict[str, list[list[str]]], list[tuple[str, int, int]]]:
    from openpyxl import load_workbook

    sheets: dict[str, list[list[str]]] = {}
    formulas, cells, place = [], 0, "The file"
    try:
        book = load_workbook(BytesIO(data), read_only=True, data_only=results, keep_links=False)
        for sheet in book.worksheets:
            place = f"Sheet {sheet.title}"
            sheet.reset_dimensions()  # Some programs state them wrongly.
            rows = sheets[sheet.title] = []
            for row in sheet.iter_rows():
                cells += len(row) + 1
                if cells > limits.WORKBOOK_CELLS or len(rows) >= MAX_ROWS:
                    raise BadInputError(
                        f"{place}: a workbook may have {limits.WORKBOOK_CELLS:,} cells, and a "
                        f"sheet {MAX_ROWS:,} rows."
                    )
                formulas += [
                    (sheet.title, len(rows), n) for n, c in enumerate(row) if c.data_type == "f"
                ]
                rows.append([_text(cell.value) for cell in row])
    except BadInputError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged part.
        raise BadInputError(f"{place} is damaged, or is not from Excel. Save it again.") from None
    return sheets, formulas


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime():
            return str(value).removesuffix(" 00:00:00")
    return str(value)
