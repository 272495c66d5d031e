"""A file's bytes as text, and text as bytes of the same kind."""

import codecs
import math
from typing import NamedTuple

import charset_normalizer

from foreword.errors import BadInputError
from foreword_models.catalog.card import base_language

_MARKS = {
    codecs.BOM_UTF8: "utf_8",
    codecs.BOM_UTF32_LE: "utf_32_le",
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
}
_GARBLED = 0.2
_MULTI_BYTE = "utf_8 utf_16 utf_32 utf_16_le utf_16_be cp932 euc_jp gb18030 cp950 cp949"
# Any bytes are valid in any of these, so only the language can tell "très" from "trčs".
_CODE_PAGES = {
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
}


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
        return text.encode(self.encoding, "replace").decode(self.encoding) == text

    def encode(self, text: str) -> bytes:
        """In UTF-8 if this file's encoding lacks one of the characters."""
        return self.mark + text.encode(self.encoding) if self.holds(text) else text.encode()


def decode(data: bytes, language: str | None = None) -> TextFile:
    """`language` is the text's. Without one, a file in an 8-bit encoding counts as Western."""
    base = base_language(language or "")
    pages = next((pages for pages, users in _CODE_PAGES.items() if base in users.split()), "cp1252")
    readings = charset_normalizer.from_bytes(
        data,
        threshold=math.inf,
        cp_isolation=f"{_MULTI_BYTE} {pages}".split(),
        preemptive_behaviour=False,
    )
    # The library ranks by looks, which goes against short UTF-8 that is rich in symbols.
    texts = (reading for reading in readings if "\0" not in str(reading))
    found = min(texts, key=lambda reading: reading.encoding != "utf_8", default=None)
    if found is None or not (found.bom or found.encoding == "utf_8" or found.chaos < _GARBLED):
        raise BadInputError(
            "The file is not text, or its encoding is not one for its language. Save it as UTF-8."
        )
    mark = next((mark for mark in _MARKS if found.bom and data.startswith(mark)), b"")
    return TextFile(str(found).removeprefix("\ufeff"), _MARKS.get(mark, found.encoding), mark)
