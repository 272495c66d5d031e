"""A gettext catalogue's entries, with the place of every piece, and its strings' escapes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from foreword.formats.encoding import Edit, TextFile, with_newlines

_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\\r\n]++|\\[^\r\n])*+") | (?P<comment>\#[^\r\n]*+)
      | (?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*(?P<form>[0-9]{1,3})\s*\])?|domain)
      | (?P<other>[^\s\x1a])""",
    re.X,
)
_ESCAPE = re.compile(r'(?:\\[0-3]?[0-7]{1,2}|\\x[\dA-Fa-f]{1,2})+|\\([abfnrtv"\\])')
_BYTE = re.compile(r"\\(x?)(\w+)")
_ESCAPED = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_ESCAPES = {code: f"\\{code:03o}" for code in range(32)}
_ESCAPES |= {ord(character): f"\\{letter}" for letter, character in _ESCAPED.items()}
_ESCAPES |= {0: "\ufffd", 4: "\ufffd"}  # A compiled catalogue parts its strings with these.
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_FOLLOWS = {
    "": ("msgctxt", "msgid"),
    "msgctxt": ("msgid",),
    "msgid": ("msgid_plural", "msgstr"),
    "msgid_plural": ("msgstr[0]",),
}


@dataclass(slots=True)
class Field:
    """A keyword and its strings."""

    keyword: str
    start: int
    strings: list[Edit] = field(default_factory=list)
    """Where each stands, and what it says."""

    @property
    def end(self) -> int:
        return self.strings[-1].end

    @property
    def text(self) -> str:
        return "".join([string.text for string in self.strings])


@dataclass(slots=True)
class Entry:
    comments: list[re.Match[str]] = field(default_factory=list)
    keys: dict[str, Field] = field(default_factory=dict)
    targets: list[Field] = field(default_factory=list)

    def key(self, keyword: str) -> str:
        return self.keys[keyword].text if keyword in self.keys else ""

    def marked(self, marks: str) -> list[re.Match[str]]:
        """The comments whose `#` is followed by one of these."""
        return [line for line in self.comments if line[0][1:2] and line[0][1] in marks]

    @property
    def start(self) -> int:
        return next(iter(self.keys.values())).start

    @property
    def flags(self) -> list[str]:
        return [flag for line in self.marked(",") for flag in re.split(r"[\s,]+", line[0][2:])]

    @property
    def is_plural(self) -> bool:
        return "msgid_plural" in self.keys

    @property
    def is_translated(self) -> bool:
        return any(target.text for target in self.targets)


def parse(file: TextFile) -> Iterator[Entry]:
    """Obsolete entries are passed over."""
    entry, last = Entry(), Field("", 0)
    for token in _TOKEN.finditer(file.text):
        kind, start = token.lastgroup, token.start()
        if kind == "string" and last.keyword:
            last.strings.append(Edit(start, token.end(), _unescape(token[0][1:-1], file.encoding)))
            continue
        if kind in ("string", "other"):
            raise file.refusal(start, _stray(token[0]))
        _require_string(file, last)
        keyword = token[0] if token["form"] is None else f"msgstr[{int(token['form'])}]"
        if entry.targets and not keyword.startswith("msgstr"):
            yield entry
            entry, last = Entry(), Field("", 0)
        if kind == "comment":
            if not entry.keys:
                entry.comments.append(token)
                if keyword.startswith("#~"):
                    entry.comments.clear()
        elif keyword == "domain" and not entry.keys:
            last = Field(keyword, start)
        else:
            if keyword not in (expected := _expected(entry)):
                raise file.refusal(start, f"{keyword} stands where {expected[0]} was expected")
            last = Field(keyword, start)
            if keyword.startswith("msgstr"):
                entry.targets.append(last)
            else:
                entry.keys[keyword] = last
    _require_string(file, last)
    if entry.targets:
        yield entry
    elif entry.keys:
        raise file.refusal(last.start, "the file ends before this entry's msgstr")


def quoted(text: str, newline: str) -> str:
    """As gettext writes it without wrapping: one string for each line of the text."""
    lines = _LINE.findall(text)
    return strings(lines if len(lines) == 1 else ["", *lines], newline)


def strings(lines: list[str], newline: str) -> str:
    return newline.join(f'"{line.translate(_ESCAPES)}"' for line in lines)


def set_fuzzy(file: TextFile, entry: Entry, is_fuzzy: bool, newline: str) -> Iterator[Edit]:
    lines = entry.marked(",")
    if is_fuzzy == ("fuzzy" in entry.flags):
        return
    if is_fuzzy and lines:
        at = lines[0].start() + len("#,")
        yield Edit(at, at, " fuzzy,")
    elif is_fuzzy:
        at = min([entry.start, *(line.start() for line in entry.marked("|"))])
        yield Edit(at, at, f"#, fuzzy{newline}")
    else:
        for line in lines:
            rest = re.sub(r",\s*fuzzy\b|\bfuzzy\b", "", line[0])
            yield Edit(*line.span(), rest) if rest.strip("#, \t") else without_line(file, line)


def without_line(file: TextFile, comment: re.Match[str]) -> Edit:
    end = comment.end()
    return Edit(comment.start(), end + (2 if file.text.startswith("\r\n", end) else 1), "")


def comment_text(comments: list[re.Match[str]], skipped: int) -> str:
    return with_newlines("\n".join(line[0][skipped:].strip() for line in comments)).strip()


def _expected(entry: Entry) -> tuple[str, ...]:
    if entry.targets:
        return (f"msgstr[{len(entry.targets)}]",) if entry.is_plural else ("msgid",)
    return _FOLLOWS[next(reversed(entry.keys), "")][::-1]


def _require_string(file: TextFile, last: Field) -> None:
    if last.keyword and not last.strings:
        raise file.refusal(last.start, f"{last.keyword} is not followed by a string")


def _stray(token: str) -> str:
    if len(token) > 1:
        return "this string has no msgid or msgstr before it"
    if token == '"':
        return "a string's closing quotation mark is missing"
    return "this is neither a comment, a keyword nor a string in quotation marks"


def _unescape(text: str, encoding: str) -> str:
    def meaning(found: re.Match[str]) -> str:
        if found[1]:
            return _ESCAPED[found[1]]
        data = bytes(int(digits, 16 if x else 8) for x, digits in _BYTE.findall(found[0]))
        return data.decode("utf_8" if encoding.startswith("utf") else encoding, "replace")

    return _ESCAPE.sub(meaning, text) if "\\" in text else text
