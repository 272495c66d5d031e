"""Characters that XML forbids, but that Trados and other programs write into their memories."""

import re
from collections.abc import Iterable, Iterator

_WORDS_OWN = {0x0B: "&#10;", 0x0C: "&#10;", 0x1E: "\u2011", 0x1F: ""}
"""Word's line break, page break, hyphen that never breaks, and optional hyphen."""
_CONTROLS = [bytes([code]) for code in range(1, 0x20) if chr(code) not in "\t\n\r"]
"""Not NUL, which is a sign of damage."""
_ANY_CONTROL = re.compile(b"[%b]" % b"".join(_CONTROLS))
_REFERENCE = re.compile(
    rb"&#(?:x0{0,4}(?P<hex>[0-8BCEF]|1[0-9A-F]|FFF[EF])"
    rb"|0{0,4}(?P<decimal>[0-8]|1[124-9]|2\d|3[01]));",
    re.I,
)
# Java writes the two halves of an emoji as two references.
_HALVES = re.compile(rb"&#x(D[89AB][0-9A-F]{2});&#x(D[C-F][0-9A-F]{2});", re.I)
_UNFINISHED = re.compile(rb"(?:&#xD[89AB][0-9A-F]{2};)?(?:&#?\w{0,9})?\Z", re.I)
_LONGEST = len("&#xD83D;&#xDE00;")


def without_controls(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """In UTF-8. Word's own become what they stand for, and the others U+FFFD."""
    rest = b""
    for chunk in chunks:
        data = rest + chunk
        unfinished = _UNFINISHED.search(data, max(len(data) - _LONGEST, 0))
        assert unfinished
        rest = unfinished[0]
        yield _replaced(data[: unfinished.start()])
    yield _replaced(rest)


def _replaced(data: bytes) -> bytes:
    if _ANY_CONTROL.search(data):
        for control in _CONTROLS:
            data = data.replace(control, _meaning(ord(control)))
    data = _HALVES.sub(lambda found: _joined(found[1] + found[2]), data)
    return _REFERENCE.sub(
        lambda found: _meaning(int(found["hex"], 16) if found["hex"] else int(found["decimal"])),
        data,
    )


def _joined(digits: bytes) -> bytes:
    return bytes.fromhex(digits.decode()).decode("utf-16-be").encode()


def _meaning(code: int) -> bytes:
    return _WORDS_OWN.get(code, "\ufffd").encode()
