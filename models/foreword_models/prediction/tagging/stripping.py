"""Text with tags as the model reads it, and the way back for the tags that stand for words."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from foreword_models.prediction.request import Request
from foreword_models.tags import TAG, is_paired, tag_kind

STAND_IN_LETTERS = "PXQZYKJW"
"""A letter and a digit are copied more surely than a name or a number, and bias the text less."""

_ROOM_BEFORE = re.compile(r"(?:\A|[^.!?\s]\s+|(?:\A|\s)[(\[\"'\u201c\u2018\u00ab])\Z")
_STARTS_ANEW = re.compile(r"[^\s.,;:!?)\]\"'\u201d\u2019\u00bb]")
_CONTEXT = 40


class Stripper:
    """Knows one source's tags. A text's plain form begins with that of any prefix of it."""

    def __init__(self, source: str) -> None:
        words: dict[str, None] = {}
        self._tight: set[str] = set()
        for found in TAG.finditer(source):
            tag, start = found[0], found.start()
            before = TAG.sub("", source[max(0, start - _CONTEXT) : start])
            after = TAG.sub("", source[start : start + _CONTEXT])
            if tag_kind(tag) == "placeholder" or _stands_as_a_word(tag, before, after):
                words[tag] = None
            elif not (before[-1:].strip() and _STARTS_ANEW.match(after)):
                self._tight.add(tag)
        letters = [each for each in STAND_IN_LETTERS if not re.search(rf"(?i){each}\d", source)]
        names = (f"{letter}{digit}" for letter in letters for digit in range(1, 10))
        self.stand_ins = dict(zip(words, names, strict=False))
        """For each tag that takes a word's place, what the model reads instead."""
        self._tags = {name: tag for tag, name in self.stand_ins.items()}
        self._counts = Counter(TAG.findall(source))
        in_use = "".join({name[0] for name in self._tags})
        self._name = re.compile(rf"(?i)[{in_use}]\d" if in_use else "(?!)")

    def plain(self, text: str) -> str:
        return "".join(self._pieces(text))

    def offsets(self, text: str) -> list[int]:
        """Where each offset in the text, its end included, lies in the plain text."""
        return [0, *accumulate(map(len, self._pieces(text)))]

    def plain_request(self, request: Request) -> Request:
        before, offsets = self.plain(request.before), self.offsets(request.source)
        return replace(
            request,
            source=self.plain(request.source).rstrip(),
            before=before,
            after=self.plain(f".{request.after}")[1:].rstrip(" "),
            showing=self.plain(request.before + request.showing)[len(before) :].rstrip(" "),
            matches=tuple(
                match._replace(source=self.plain(match.source), target=self.plain(match.target))
                for match in request.matches
            ),
            terms=tuple(
                term._replace(start=offsets[term.start], end=offsets[term.end])
                for term in request.terms
            ),
        )

    def parts_words(self, tag: str) -> bool:
        """Whether the model reads it as a space, as it does a line break between two words."""
        is_pair = is_paired(tag)
        return not (is_pair or tag in self._tight or tag in self.stand_ins)

    def with_tags(self, text: str) -> str:
        """Turn stand-ins back into their tags."""
        return self._name.sub(lambda found: self._tags.get(found[0].upper(), ""), text)

    def without_strays(self, before: str, text: str, target: str, cut: bool) -> str:
        """Drop the stand-ins in `text` that have no tag left, and if `cut`, all that follows one.

        `before` is the plain text that it continues, and `target` holds the tags that are used.
        """
        if before and self._name.match(before[-1] + text):
            return ""  # The model has taken the person's own letter for the start of a stand-in.
        left, kept, done = self._counts - Counter(TAG.findall(target)), "", 0
        for found in self._name.finditer(text):
            tag = self._tags.get(found[0].upper(), "")
            left[tag] -= 1
            if left[tag] < 0:
                kept, done = kept + text[done : found.start()].rstrip(), found.end()
                if cut:
                    return kept
        return kept + text[done:]

    def _pieces(self, text: str) -> Iterator[str]:
        tags = set(TAG.findall(text))
        spaced, follows_tag = True, False
        for character in text:
            if character in tags:
                gap = " " if self.parts_words(character) and not spaced else ""
                piece, follows_tag = self.stand_ins.get(character, gap), True
            elif follows_tag and spaced and character.isspace():
                piece = ""
            else:
                piece, follows_tag = character, False
            spaced = piece.isspace() if piece else spaced
            yield piece


def _stands_as_a_word(tag: str, before: str, after: str) -> bool:
    """Files do not say what a lone tag is. One with a word's room in a sentence is a word."""
    if tag_kind(tag) != "lone" or not _ROOM_BEFORE.search(before) or _STARTS_ANEW.match(after):
        return False
    following = after.lstrip()[:1]
    return not following.isupper() if before else following.islower()
