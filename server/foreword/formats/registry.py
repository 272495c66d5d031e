"""Which reader or writer a file gets, by the end of its name."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats import tbx, term_tables
from foreword.formats.archive import extension
from foreword.formats.content import Format, Languages, Variant
from foreword.formats.docx import DOCX
from foreword.formats.markdown import MARKDOWN
from foreword.formats.packages import package_formats
from foreword.formats.plain import PLAIN
from foreword.formats.po import PO
from foreword.formats.srt import SRT
from foreword.formats.xliff import XLIFF

T = TypeVar("T")


def format_for(name: str) -> Format | None:
    return FORMATS.get(extension(name))


FORMATS: dict[str, Format] = {
    ending: format
    for format in (XLIFF, DOCX, PO, SRT, MARKDOWN, PLAIN, *package_formats(format_for))
    for ending in format.extensions
}
GLOSSARY_READERS: dict[str, Callable[[bytes, Languages], list[Variant]]] = {
    ".tbx": tbx.read_tbx,
    ".xlsx": term_tables.read_xlsx,
    **dict.fromkeys((".csv", ".tsv", ".txt"), term_tables.read_csv),
}
GLOSSARY_WRITERS: dict[str, tuple[Callable[[Iterable[Variant]], bytes], str]] = {
    "tbx": (tbx.write_tbx, "application/xml"),
    "csv": (term_tables.write_csv, "text/csv"),
    "xlsx": (
        term_tables.write_xlsx,
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ),
}


def pick(readers: dict[str, T], name: str, purpose: str) -> T:
    if extension(name) not in readers:
        raise BadInputError(f"{name}: {purpose} must end in one of {' '.join(readers)}.")
    return readers[extension(name)]


def check_size(name: str, size: int, limit: int = limits.FILE_BYTES) -> None:
    if size > limit:
        raise BadInputError(f"{name} is larger than {limit // 2**20:,} MB. Split it.")
    if not size:
        raise BadInputError(f"{name} is empty.")
