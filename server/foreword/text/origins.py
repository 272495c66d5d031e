"""Where each character came from. Origins are held as one letter for each character."""

import re
from typing import NamedTuple

from msgspec import Struct

NAMES = {
    "h": "human",
    "m": "model",
    "t": "memory",
    "w": "wizard",
    "p": "pasted",
    "i": "imported",
    "u": "unverified",
}
LETTERS = {name: letter for letter, name in NAMES.items()}
_RUN = re.compile("|".join(f"{letter}+" for letter in NAMES))


class Piece(NamedTuple):
    """Text with its origins."""

    text: str
    origins: str

    @classmethod
    def of(cls, text: str, origin: str) -> "Piece":
        return cls(text, LETTERS[origin] * len(text))

    def part(self, start: int, end: int) -> "Piece":
        return Piece(self.text[start:end], self.origins[start:end])


class Span(Struct):
    start: int
    end: int
    origin: str


def spans(origins: str) -> list[Span]:
    return [Span(run.start(), run.end(), NAMES[run[0][0]]) for run in _RUN.finditer(origins)]
