"""The answers to one `propose`: what to send and to log for each thing that a tool finds. Pure."""

import secrets
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from foreword.editing.offers import ANYWHERE, WIZARD, Offer, Sign, Target
from foreword.editing.protocol import Proposal, Propose
from foreword.editing.session import Session
from foreword.text.log import AnswerRow, to_json
from foreword_models.learning.rules import Rules
from foreword_models.matching.differences import differences
from foreword_models.words import Span

CONTEXT_CHARACTERS = 100
Faults = Callable[[str], int]
"""How many things a text has that may not be proposed."""


class Idea(NamedTuple):
    """A later idea with the same number takes its place. One without texts withdraws it."""

    number: int
    texts: tuple[str, ...]
    replaces: Span | None = None
    reason: str = ""


class Proposals:
    def __init__(self, session: Session, request: Propose, sign: Sign) -> None:
        self._session, self._sign = session, sign
        self.request = request
        self.text = session.document.segments[request.segment].text
        self.model: str | None = None
        self._revision = session.document.revision
        session.provenance.trail.keep()
        self._standing: dict[int, Offer] = {}

    @property
    def is_empty(self) -> bool:
        return not self._standing

    def has(self, suggestion: str | None) -> bool:
        return any(offer.id == suggestion for offer in self._standing.values())

    def reply(
        self, idea: Idea, faults: Faults, now: datetime
    ) -> tuple[Proposal | None, AnswerRow | None]:
        start, end = idea.replaces or (self.request.end, self.request.end)
        earlier = self._standing.get(idea.number)
        id = earlier.id if earlier else secrets.token_hex(8)
        old = self.text[start:end]
        texts = [
            text for text in idea.texts if text != old and self._allows(start, end, text, faults)
        ]
        trail = self._session.provenance.trail
        if not texts or (idea.replaces and not trail.carry((start, end), self._revision, id)):
            if self._standing.pop(idea.number, None):
                return Proposal(self.request.seq, id, start, end, "", withdrawn=True), None
            return None, None
        text, *others = texts
        target = Target(old, self._revision) if idea.replaces else None
        place = (self.request.segment, start if target else ANYWHERE)
        self._standing[idea.number] = offer = Offer(id, *place, text, tuple(others), target=target)
        if offer == earlier:
            return None, None
        self._session.provenance.remember(offer)
        message = Proposal(self.request.seq, id, start, end, text, others, reason=idea.reason)
        message.proof = offer.proof(self._sign)
        message.differences = [differences(old, text) for text in texts] if target else []
        row = offer_row(self._session, self.request.seq, offer, self.request.tool, now)
        reasons = to_json([idea.reason] if idea.reason else [])
        return message, row._replace(caret=end, model=self.model, candidates=reasons)

    def ending(self, choice: str, message: str, now: datetime) -> AnswerRow:
        """The row for a request that came to nothing."""
        request, session = self.request, self._session
        asked = (session.document.id, session.client, request.seq, now, request.segment)
        return AnswerRow(
            *asked, request.end, request.start, None, message, choice, model=self.model
        )

    def _allows(self, start: int, end: int, text: str, faults: Faults) -> bool:
        """It may add no fault, by itself or with the words beside it. The person's own may stay."""
        before = self.text[max(0, start - CONTEXT_CHARACTERS) : start]
        after = self.text[end : end + CONTEXT_CHARACTERS]
        old = self.text[start:end]
        added = (part for change, part in differences(old, text) if change == "added")
        is_no_worse = faults(before + text + after) <= faults(before + old + after)
        return is_no_worse and not any(map(faults, added))


def within_rules(text: str, before: str, rules: Rules) -> tuple[str, bool]:
    """New text with each Y for its X, up to the first unwanted word; and whether that cut it."""
    before = before[-rules.reach :]
    text = rules.rewritten(text, before)
    if not (breaches := rules.breaches(before + text, len(before))):
        return text, False
    return text[: max(0, breaches[0].start - len(before))].rstrip(), True


def offer_row(session: Session, seq: int, offer: Offer, choice: str, now: datetime) -> AnswerRow:
    """With all that `recall` needs to know the offer again."""
    target = offer.target
    return AnswerRow(
        *(session.document.id, session.client, seq, now, offer.segment),
        caret=offer.start + len(target.text if target else ""),
        start_offset=offer.start,
        suggestion=offer.id,
        text=offer.text,
        choice=choice,
        alternatives=to_json(offer.alternatives),
        model=WIZARD if offer.is_wizards else None,
        origins=offer.origins or None,
        removed=target.text if target else None,
        revision=target.revision if target else None,
    )
