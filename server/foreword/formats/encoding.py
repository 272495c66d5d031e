"""A file's bytes as text, and text as bytes of the same kind."""

import codecs
import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from charset_normalizer import CharsetMatch, from_bytes
from charset_normalizer.utils import iana_name

from foreword.errors import BadInputError
from foreword_models.catalog.card import base_language

LINE_END = re.compile(r"\r\n?|\n")
_MARKS = {
    codecs.BOM_UTF8: "utf_8",
    codecs.BOM_UTF32_LE: "utf_32_le",
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
}
_CLEAN, _GARBLED = 0.1, 0.2
_WIDE = ("utf_16", "utf_32", "utf_16_le", "utf_16_be")
_EAST_ASIAN = ("cp932", "euc_jp", "gb18030", "cp950", "cp949")
# Almost any bytes are valid in an 8-bit encoding, so only the language can tell "è" from "č".
_LEGACY = {
    "cp1250 iso8859_2": "bs cs hr hu pl ro sk sl",
    "cp1250 cp1251": "sr",
    "cp1251 koi8_r": "be bg kk mk ru uk",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he yi",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp874": "th",
    "cp932 euc_jp": "ja",
    "cp949": "ko",
    "gb18030 cp950": "yue zh",
}


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class TextFile(NamedTuple):
    text: str
    """Without its byte order mark, and with its own line ends."""
    encoding: str
    mark: bytes = b""

    @property
    def newline(self) -> str:
        crlf = self.text.count("\r\n")
        counts = {"\n": self.text.count("\n") - crlf, "\r": self.text.count("\r") - crlf}
        counts["\r\n"] = crlf
        return max(counts, key=lambda end: counts[end])

    def holds(self, text: str) -> bool:
        return text.encode(self.encoding, "replace").decode(self.encoding, "replace") == text

    def encode(self, text: str) -> bytes:
        """In UTF-8 if this file's encoding lacks one of the characters."""
        return self.mark + text.encode(self.encoding) if self.holds(text) else text.encode()

    def patched(self, edits: Iterable[Edit]) -> str:
        pieces, done = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.text[done:start], text]
            done = end
        return "".join([*pieces, self.text[done:]])

    def refusal(self, offset: int, cause: str) -> BadInputError:
        line = len(LINE_END.findall(self.text, 0, offset)) + 1
        return BadInputError(f"Line {line:,}: {cause}.")


def decode(data: bytes, language: str | None = None, declared: str | None = None) -> TextFile:
    """`language` is the text's. Without one, a file in an 8-bit encoding counts as Western.

    `declared` is the legacy encoding that the file names, if it does.
    """
    base = base_language(language or "")
    legacy = next((names for names, users in _LEGACY.items() if base in users.split()), "cp1252")
    expected = ["utf_8", *([iana_name(declared, strict=False)] if declared else legacy.split())]
    readings = from_bytes(
        data,
        threshold=math.inf,
        cp_isolation=[*expected, *_WIDE, *([] if declared else _EAST_ASIAN)],
        preemptive_behaviour=False,
    )

    def doubt(reading: CharsetMatch) -> int:
        """The library ranks by looks alone, which misleads it on short texts."""
        if reading.bom or reading.encoding == "utf_8":
            return 0
        if reading.encoding in expected and (declared or reading.chaos < _CLEAN):
            return 1
        return 2 if reading.chaos < _GARBLED else 3

    found = min((each for each in readings if "\0" not in str(each)), key=doubt, default=None)
    if found is None or doubt(found) == 3:
        raise BadInputError(
            f"The file is not text in UTF-8, UTF-16 or {expected[1].upper()}, or it holds NUL "
            "characters. Save it as UTF-8 text."
        )
    mark = next((mark for mark in _MARKS if found.bom and data.startswith(mark)), b"")
    encoding = declared if declared and str(found).encode() == data and data.isascii() else None
    text = str(found).removeprefix("\ufeff")
    return TextFile(text, encoding or _MARKS.get(mark, found.encoding), mark)


def with_newlines(text: str, newline: str = "\n") -> str:
    """With one kind of line end, and without NUL, which would make a file binary."""
    return LINE_END.sub(newline, text).replace("\0", "\ufffd")
