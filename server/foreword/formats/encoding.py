"""A file's bytes as text, and text as bytes of the same kind."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from foreword.errors import BadInputError
from foreword_models.catalog.card import base_language

LINE_END = re.compile(r"\r\n?|\n")
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_UNICODE = ("ascii", "utf-8", "utf-16-le", "utf-16-be")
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
        return BadInputError(f"Line {line:,}: {cause.removesuffix('.')}.")

    @contextmanager
    def at(self, offset: int) -> Iterator[None]:
        """Puts the line before any refusal."""
        try:
            yield
        except BadInputError as error:
            raise self.refusal(offset, str(error)) from None


def decode(data: bytes, *languages: str | None, declared: str | None = None) -> TextFile:
    """`languages` are the text's. Without one, a file in an 8-bit encoding counts as Western.

    `declared` is the legacy encoding that the file names, if it does.
    """
    import chardet

    bases = {base_language(language or "") for language in languages}
    usual = [names for names, users in _LEGACY.items() if bases.intersection(users.split())]
    legacy = " ".join(usual).split() or ["cp1252"]
    found = chardet.detect(
        data,
        include_encodings=[*_UNICODE, *legacy, *_EAST_ASIAN],
        no_match_encoding=legacy[0],
        max_bytes=len(data) + 1,
        compat_names=False,
    )["encoding"]
    mark = next((mark for mark in BYTE_ORDER_MARKS if data.startswith(mark)), b"")
    encoding = BYTE_ORDER_MARKS.get(mark) or (found if found and found != "ascii" else "utf-8")
    if declared and (data.isascii() or not encoding.startswith("utf")):
        encoding = declared
    cause = f"this is not text in {encoding.upper()}. Save the file as UTF-8 text"
    try:
        file = TextFile(data[len(mark) :].decode(encoding), encoding, mark)
    except UnicodeDecodeError as error:
        read = TextFile(error.object[: error.start].decode(encoding, "replace"), encoding)
        raise read.refusal(len(read.text), cause) from None
    if "\0" in file.text:
        raise file.refusal(file.text.index("\0"), cause)
    return file


def with_newlines(text: str, newline: str = "\n") -> str:
    """With one kind of line end, and without NUL, which would make a file binary."""
    return LINE_END.sub(newline, text).replace("\0", "\ufffd")
