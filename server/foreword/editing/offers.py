"""Suggestions that the server has made, and how it knows one again."""

from collections.abc import Callable

import msgspec

from foreword.accounts import matches

Sign = Callable[[str], str]
ANYWHERE = -1
"""The `start` of a term or a word that the person may put where they like."""


class Offer(msgspec.Struct, frozen=True, array_like=True):
    id: str
    segment: int
    start: int
    text: str
    """From `start` on, with any part that has been typed or taken since."""
    alternatives: tuple[str, ...] = ()
    draft: bool = False
    origins: str = ""
    """Those of `text`. Whatever they leave out is the model's."""

    def covers(self, segment: int, text_so_far: str, start: int, taken: str) -> bool:
        """Whether `taken`, put at `start` in this text, goes on with one of the offered texts."""
        if segment != self.segment or start < self.start:
            return False
        if self.start == ANYWHERE:
            return taken.strip() in (self.text, *self.alternatives)
        whole = text_so_far[self.start : start] + taken
        return any(text.startswith(whole) for text in (self.text, *self.alternatives))

    def origins_of(self, start: int, taken: str) -> str:
        """For text that the offer covers."""
        if self.start == ANYWHERE:
            return (self.origins[:1] or "m") * len(taken)
        used = start - self.start
        known = self.origins[used:] if self.text.startswith(taken, used) else ""
        return known[: len(taken)].ljust(len(taken), "m")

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
