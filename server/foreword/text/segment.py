"""One stretch of a document's text, with its source if it is a translation."""

import re
from dataclasses import dataclass, field, replace

from msgspec import Struct

from foreword.text.origins import Piece, spans
from foreword_models.tags import TAG, is_paired, tag_kind, tag_number

_FULL_WIDTH = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uff60]")
"""Chinese and Japanese, with their punctuation, which no space follows."""


class TagDescription(Struct):
    character: str
    kind: str
    number: int
    markup: str


@dataclass(slots=True)
class Segment:
    """Its fields are the columns of the table `segments`."""

    id: int
    source: str = ""
    separator: str = ""
    """What lies between it and the next segment: white space, and tags such as a line break."""
    text: str = ""
    origins: str = ""
    confirmed: bool = False
    touched: bool = False
    unit: int | None = None
    """The place in the file that it belongs to, if the document came from a file."""
    tags: dict[str, str] = field(default_factory=dict)
    locked: bool = False
    context: str = ""
    notes: tuple[str, ...] = ()
    file: str = ""
    form: str = ""

    def part(self, start: int, end: int) -> Piece:
        return Piece(self.text, self.origins).part(start, end)

    def replace(self, start: int, end: int, piece: Piece) -> None:
        self.text = "".join((self.text[:start], piece.text, self.text[end:]))
        self.origins = "".join((self.origins[:start], piece.origins, self.origins[end:]))
        self.confirmed, self.touched = False, True

    @property
    def is_translated(self) -> bool:
        return bool(self.text.strip())

    def glue(self, before: str, after: str) -> str:
        """The separator, with a space just where these two texts need one between them."""
        if _visible(self.separator).strip(" "):
            return self.separator
        source, before, after = map(_visible, (self.source, before, after))
        if not (before[-1:].strip() and after[:1].strip()) or _FULL_WIDTH.match(before[-1]):
            return self.separator.replace(" ", "")
        lacks_space = " " not in self.separator and _FULL_WIDTH.match(source[-1:])
        return self.separator + " " * bool(lacks_space)

    def joined(self, following: "Segment", id: int, between: str) -> "Segment":
        glue = Piece.of(between, "imported")
        return replace(
            self,
            id=id,
            source=self.source + self.separator + following.source,
            separator=following.separator,
            text=self.text + glue.text + following.text,
            origins=self.origins + glue.origins + following.origins,
            confirmed=False,
            touched=bool(self.text or following.text),
            tags=self.tags | following.tags,
        )

    def split(self, source_offset: int, offset: int, id: int) -> list["Segment"]:
        """The halves take `id` and the one after it. `offset` is where the target is cut."""
        left, right = self.source[:source_offset].rstrip(), self.source[source_offset:].lstrip()
        between = self.source[len(left) : len(self.source) - len(right)]
        halves = [
            (left, between, *self.part(0, offset)),
            (right, self.separator, *self.part(offset, len(self.text))),
        ]
        return [
            replace(
                self,
                id=id + place,
                source=source,
                separator=separator,
                text=text,
                origins=origins,
                confirmed=False,
                touched=bool(text),
            )
            for place, (source, separator, text, origins) in enumerate(halves)
        ]

    def describe(self) -> dict[str, object]:
        """For the socket and the API. What only a file can give is left out where it is empty."""
        description = {
            "id": self.id,
            "source": self.source,
            "text": self.text,
            "spans": spans(self.origins),
            "separator": self.separator,
            "confirmed": self.confirmed,
            "tags": [
                TagDescription(tag, tag_kind(tag), tag_number(tag), markup)
                for tag, markup in self.tags.items()
            ],
        }
        if self.unit is not None:
            description["unit"] = self.unit
            for name in ("locked", "context", "notes", "file", "form"):
                if value := getattr(self, name):
                    description[name] = value
        return description


def _visible(text: str) -> str:
    return TAG.sub(lambda tag: "" if is_paired(tag[0]) else tag[0], text)


def tags_in(text: str, table: dict[str, str]) -> dict[str, str]:
    return {tag: table[tag] for tag in TAG.findall(text) if tag in table} if table else {}
