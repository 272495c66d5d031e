"""The pieces by which a term is compared with a text."""

import re
import unicodedata
from typing import NamedTuple

from foreword_models.tags import TAG, is_paired
from foreword_models.words import LETTER

# Korean joins particles to its words, so each syllable is a piece, as in the unspaced scripts.
_HANGUL = re.compile("[\uac00-\ud7a3]")
_SPACED_LETTER = rf"(?:(?!{_HANGUL.pattern}){LETTER})"
# A hyphen between letters counts as a space. Other marks are pieces, so no term spans a comma.
_TOKEN = re.compile(rf"{_SPACED_LETTER}+|(?!(?<=\w)[-\u2010\u2011]\w)\S")
_UNSEEN = re.compile(f"{TAG.pattern}|\u00ad")


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokens(text: str) -> list[Token]:
    """With offsets into the text as given. Tags and soft hyphens are passed over."""
    if not _UNSEEN.search(text):
        return [Token(_normal(found[0]), *found.span()) for found in _TOKEN.finditer(text)]
    places = [place for place, character in enumerate(text) if not _may_be_in_word(character)]
    seen = TAG.sub(" ", "".join(text[place] for place in places))
    return [
        Token(_normal(found[0]), places[found.start()], places[found.end() - 1] + 1)
        for found in _TOKEN.finditer(seen)
    ]


def is_inside_korean_word(words: list[Token], place: int) -> bool:
    if place == 0 or words[place - 1].end != words[place].start:
        return False
    return all(_HANGUL.match(word.text) for word in words[place - 1 : place + 1])


def _may_be_in_word(character: str) -> bool:
    if TAG.match(character):
        return is_paired(character)
    return character == "\u00ad"


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\u2019", "'")
