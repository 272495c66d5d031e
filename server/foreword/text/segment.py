"""One stretch of a document's text, with its source if it is a translation."""

from dataclasses import dataclass

from foreword.text.origins import Piece


@dataclass(slots=True)
class Segment:
    id: int
    source: str = ""
    separator: str = ""
    """The white space that follows it in an export."""
    text: str = ""
    origins: str = ""
    confirmed: bool = False
    touched: bool = False

    def part(self, start: int, end: int) -> Piece:
        return Piece(self.text, self.origins).part(start, end)

    def replace(self, start: int, end: int, piece: Piece) -> None:
        self.text = "".join((self.text[:start], piece.text, self.text[end:]))
        self.origins = "".join((self.origins[:start], piece.origins, self.origins[end:]))
        self.confirmed, self.touched = False, True
