"""What every format reads a file into, and what it writes back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from foreword.errors import BadInputError
from foreword_models.tags import MAX_TAG_NUMBER, TAG, TagKind, tag_character


class Languages(NamedTuple):
    source: str | None = None
    target: str | None = None


@dataclass(slots=True)
class Unit:
    """The smallest stretch for which a file can hold a translation."""

    source: str
    target: str = ""
    tags: dict[str, str] = field(default_factory=dict)
    """For each tag in the source or the target, a short form of its markup for people to read."""
    confirmed: bool = False
    locked: bool = False
    prose: bool = False
    """A paragraph that its translation replaces. It is cut into sentences."""
    context: str = ""
    """A few words on where it stands: a key, a plural form, a cue's time, "Footnote"."""
    notes: tuple[str, ...] = ()
    file: str = ""
    """Its file's name, in a job that has several."""
    form: str = ""
    """Which plural form it is, where several have one source and need different translations."""
    is_cue: bool = False
    """A subtitle, which its translation replaces too, but which stays in one piece."""

    @property
    def keeps_source(self) -> bool:
        """What is left untranslated must stay in the text, as the file has no other copy."""
        return self.prose or self.is_cue


class Variant(NamedTuple):
    """One language's text in an entry of a memory or a glossary."""

    entry: int
    lang: str
    text: str
    tags: dict[str, str] | None = None
    """As for a unit. A tag has the same character in all of an entry's languages."""
    note: str = ""
    forbidden: bool = False
    """A term that must not be used."""


@dataclass
class Content:
    units: list[Unit]
    languages: Languages = field(default_factory=Languages)
    """As far as the file names them."""
    memories: dict[str, Iterable[Variant]] = field(default_factory=dict)
    """Those that come in a package, by name."""
    remarks: list[str] = field(default_factory=list)
    """What the translator should know, such as that a file in a package was passed over."""


class Translation(NamedTuple):
    text: str
    confirmed: bool


Changes = Mapping[int, Translation]
"""By the unit's place in `Content.units`, for just those units whose target or state changed."""


@dataclass(frozen=True)
class Format:
    """`write` patches the bytes that `read` was given, and gets the job's languages.

    Stored jobs refer to units by place and to tags by character, so for any file that `read` has
    once accepted, both must stay the same in every later release.
    """

    name: str
    extensions: tuple[str, ...]
    media_type: str
    read: Callable[[bytes, Languages], Content]
    write: Callable[[bytes, Changes, Languages], bytes]
    returned_as: str | None = None
    """The export's extension, if it is not the original's."""


class TagTable:
    """Hands out one unit's tags. Markup with the same `key` gets the same number."""

    def __init__(self) -> None:
        self.shown: dict[str, str] = {}
        self.markup: dict[str, str] = {}
        self._numbers: dict[object, int] = {}

    def add(self, kind: TagKind, key: object, markup: str, shown: str | None = None) -> str:
        number = self._numbers.setdefault(key, len(self._numbers) + 1)
        if number > MAX_TAG_NUMBER:
            raise BadInputError(f"A paragraph may have {MAX_TAG_NUMBER:,} different tags.")
        character = tag_character(kind, number)
        self.markup.setdefault(character, markup)
        self.shown.setdefault(character, markup if shown is None else shown)
        return character

    def text(self, text: str, escape: Callable[[str], str] = str) -> str:
        """The file's own private-use characters, such as icons, become tags that stand for them."""
        return TAG.sub(lambda found: self.add("lone", found[0], escape(found[0])), text)

    def expand(self, text: str) -> str:
        """With each tag's markup put back."""
        return TAG.sub(lambda found: self.markup.get(found[0], found[0]), text)
