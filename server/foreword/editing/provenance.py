"""Deriving the origin of inserted text. A client reports what it did, and never an origin."""

from collections import OrderedDict

from msgspec import structs

from foreword.editing.anchors import Trail
from foreword.editing.offers import Offer
from foreword.editing.protocol import Accept, Edit
from foreword.text.origins import Piece
from foreword.text.segment import Segment

MAX_OFFERS = 64
MAX_HELD_PIECES = 64
MAX_HELD_CHARACTERS = 500_000
ORIGIN_BY_CAUSE = {
    "type": "human",
    "compose": "human",
    "paste": "pasted",
    "drop": "pasted",
    "correct": "pasted",
    "external": "pasted",
    "replace": "pasted",
}


class Provenance:
    """Keeps the newest offers and removed text. Older ones are recalled from the log."""

    def __init__(self, revision: int) -> None:
        self.trail = Trail(revision, is_kept=False)
        self.offers: OrderedDict[str, Offer] = OrderedDict()
        self.held: OrderedDict[tuple[str, int], Piece] = OrderedDict()
        self._held_characters = 0

    def remember(self, offer: Offer) -> None:
        """A suggestion's id covers all that was ever offered under it."""
        if known := self.offers.pop(offer.id, None):
            texts = {*known.alternatives, *offer.alternatives}
            if offer.target or not offer.text.startswith(known.text):
                texts.add(known.text)
            offer = structs.replace(offer, alternatives=tuple(texts))
        self.offers[offer.id] = offer
        if len(self.offers) > MAX_OFFERS:
            self.offers.popitem(last=False)

    def hold(self, client: str, seq: int, piece: Piece) -> None:
        self.held[client, seq] = piece
        self._held_characters += len(piece.text)
        while len(self.held) > MAX_HELD_PIECES or (
            self._held_characters > MAX_HELD_CHARACTERS and len(self.held) > 1
        ):
            self._held_characters -= len(self.held.popitem(last=False)[1].text)

    def of_edit(self, edit: Edit, segment: Segment) -> Piece:
        if (place := edit.restores) is not None:
            held = self.held.get((place.client, place.seq), Piece("", ""))
            piece = held.part(place.offset, place.offset + len(edit.text))
            return piece if piece.text == edit.text else Piece.of(edit.text, "unverified")
        if edit.cause == "source" and edit.text in segment.source:
            return Piece.of(edit.text, "imported")
        return Piece.of(edit.text, ORIGIN_BY_CAUSE.get(edit.cause, "unverified"))

    def offer_for(self, accept: Accept, segment: Segment) -> Offer | None:
        offer = self.offers.get(accept.suggestion or "")
        if offer and (target := offer.target):
            span = (offer.start, offer.start + len(target.text))
            fits = (
                accept.text in offer.texts
                and segment.text[accept.start : accept.end] in (target.text, *offer.texts)
                and self.trail.carry(span, target.revision, offer.id) == (accept.start, accept.end)
            )
            return offer if fits else None
        covers = offer and offer.covers(segment.id, segment.text, accept.start, accept.text)
        return offer if covers else None
