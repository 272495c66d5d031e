"""Showing the model earlier translations as if it had just made them, so that it takes up their
words and their manner where the source has changed."""

from collections.abc import Sequence

from foreword_models.engines.framing import with_opening
from foreword_models.prediction.request import Match

LONGEST = 200
"""Characters of all the sources together. In more, a small model loses its place."""
LONGEST_SECOND = 60


def primed(source: str, matches: Sequence[Match]) -> str:
    """The best match stands last, next to the source."""
    shown: list[Match] = []
    room = LONGEST - len(source)
    for match in matches[:2]:
        if len(match.source) > (min(room, LONGEST_SECOND) if shown else room):
            break
        shown.insert(0, match)
        room -= len(match.source)
    if not (shown and any(map(str.isalpha, source))):
        return source
    sources = " ".join(_closed(match.source) for match in shown)
    return with_opening(f"{sources} {source}", " ".join(_closed(match.target) for match in shown))


def _closed(text: str) -> str:
    """After a full stop, the model would end a label with one too."""
    return text if text.endswith((".", "!", "?", ":")) else f"{text};"
