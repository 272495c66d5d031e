"""Suggestions that the server has made, and how it knows one again."""

from collections.abc import Callable

import msgspec

from foreword.accounts import matches

Sign = Callable[[str], str]


class Offer(msgspec.Struct, frozen=True, array_like=True):
    id: str
    segment: int
    start: int
    text: str
    """From `start` on, with any part that has been typed or taken since."""
    alternatives: tuple[str, ...] = ()
    draft: bool = False

    def covers(self, segment: int, text_so_far: str, start: int, taken: str) -> bool:
        """Whether `taken`, put at `start` in this text, goes on with one of the offered texts."""
        if segment != self.segment or start < self.start:
            return False
        whole = text_so_far[self.start : start] + taken
        return any(text.startswith(whole) for text in (self.text, *self.alternatives))

    def remainder(self, segment: int, text_so_far: str, caret: int) -> str:
        """What is still grey with the caret there; empty if the person has left it."""
        used = caret - self.start
        if segment != self.segment or not 0 <= used < len(self.text):
            return ""
        return self.text[used:] if text_so_far.startswith(self.text[:used], self.start) else ""

    def proof(self, sign: Sign) -> str:
        """A signed copy, which outlives a crash of the server in the browser that echoes it."""
        body = msgspec.json.encode(self).decode()
        return f"{sign(body)}.{body}"

    @classmethod
    def from_proof(cls, proof: str, sign: Sign) -> "Offer | None":
        signature, _, body = proof.partition(".")
        return msgspec.json.decode(body, type=cls) if matches(signature, sign(body)) else None
