"""The inline codes of XLIFF and of memories, and the placeholders between them, as tags."""

from collections import defaultdict
from dataclasses import dataclass

from foreword.formats.content import TagTable
from foreword.formats.markup import escape
from foreword.formats.placeholders import Placeholder, find_placeholders
from foreword_models.tags import TAG, TagKind

CODE = "\0"
"""Holds a code's place in a text. No XML can contain it."""
_SHOWN_CHARACTERS = 200
_LAYOUT_TYPES = {"lb", "pb", "cb", "image", "fmt", "fnote", "enote", "index", "tab", "xlf:lb"}


@dataclass(slots=True)
class Code:
    kind: TagKind | None
    """None if the file does not tell whether it stands for words."""
    key: object
    """The same in another language."""
    shown: str
    markup: str = ""
    link: object = None
    """The same in both halves of a pair."""
    encloses: bool = False
    """It is an element's start or end tag, so it has to nest."""
    tag: str = ""


def single_kind(native: str, stated_type: str | None) -> TagKind | None:
    """For a code that is no half of a pair, by what it stands for in the original document."""
    if stated_type in _LAYOUT_TYPES or native.isspace() or native in ("\\n", "\\t"):
        return "lone"
    if found := find_placeholders(native):
        is_words = any(placeholder.kind == "placeholder" for placeholder in found)
        return "placeholder" if is_words else "lone"
    return "lone" if native.startswith("<") else None


def placeholders_in(text: str) -> list[Placeholder]:
    """Not those with a code inside, such as a link whose address is one."""
    if not (found := find_placeholders(text)):
        return found
    broken = {key for start, end, _, key in found if CODE in text[start:end]}
    return [placeholder for placeholder in found if placeholder.key not in broken]


def is_plain(text: str) -> bool:
    return not (TAG.search(text) or find_placeholders(text))


class Tagger:
    """Gives a code the same tag in all the texts of one unit or entry."""

    def __init__(self) -> None:
        self.table = TagTable()
        self._kinds: dict[object, TagKind] = {}

    def tagged(self, text: str, codes: list[Code]) -> str:
        """`text` has a `CODE` for each code, whose `tag` this sets."""
        if not codes and is_plain(text):
            return text
        _identify(codes)
        waiting = codes[::-1]
        pieces: list[str] = []
        done = 0
        for start, end, kind, key in [*placeholders_in(text), (len(text), 0, None, None)]:
            for place, words in enumerate(text[done:start].split(CODE)):
                if place:
                    pieces.append(self._tag(waiting.pop(), text[max(done - 2, 0) : done + 1]))
                pieces.append(self.table.text(words, escape))
                done += len(words) + 1
            if kind:
                pieces.append(self.table.add(kind, key, escape(text[start:end]), text[start:end]))
            done = end
        return "".join(pieces)

    def _tag(self, code: Code, around: str) -> str:
        kind = code.kind
        if kind not in ("open", "close"):
            stands_apart = not any(character.isalnum() for character in around)
            guess: TagKind = "placeholder" if stands_apart else "lone"
            kind = self._kinds.setdefault(code.key, kind or guess)
        code.tag = self.table.add(kind, code.key, code.markup, code.shown[:_SHOWN_CHARACTERS])
        return code.tag


def _identify(codes: list[Code]) -> None:
    """Gives a pair one key, and other codes their own. A half without its partner stands alone."""
    waiting: defaultdict[object, list[Code]] = defaultdict(list)
    seen: defaultdict[object, dict[object, int]] = defaultdict(dict)
    for code in codes:
        if code.kind == "close" and waiting[code.link]:
            code.key = waiting[code.link].pop().key
            continue
        group = (code.kind if code.kind in ("open", "close") else "single", code.key)
        earlier = seen[group]
        identity = code.markup if code.markup and code.kind != "open" else len(earlier)
        code.key = (group, earlier.setdefault(identity, len(earlier)))
        if code.kind == "open":
            waiting[code.link].append(code)
        elif code.kind == "close":
            code.kind = "lone"
    for unclosed in waiting.values():
        for code in unclosed:
            code.kind, code.key = "lone", ("unclosed", code.key)
