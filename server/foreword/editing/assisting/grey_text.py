"""What the grey text is, as the server sees it: when to ask the model, and what to send. Pure."""

import secrets
from dataclasses import dataclass, replace
from datetime import datetime

from rapidfuzz.distance import Prefix

from foreword.editing import protocol
from foreword.editing.assisting.dismissals import Dismissals
from foreword.editing.assisting.tact import Hush, Waits, hush
from foreword.editing.offers import Offer, Sign
from foreword.editing.protocol import Alternative, Suggestion
from foreword.editing.session import Session
from foreword.text.log import AnswerRow, Event, to_json
from foreword.text.segment import Segment
from foreword_models.policy.scoping import Decision, words_within
from foreword_models.prediction.request import Answer, Request
from foreword_models.prediction.safety.guard import writing_guards

BEFORE_CHARACTERS = 4000
AFTER_CHARACTERS = 200
TYPING_ON_CHARACTERS = 200


@dataclass(frozen=True)
class Question:
    event: protocol.Ranged
    segment: int
    caret: int
    asked_at: datetime
    request: Request | None
    """None where the answer is silence, whatever the model thinks."""
    hush: Hush | None = None
    wait_ms: int = 0

    @property
    def draft(self) -> bool:
        return self.request is not None and self.request.draft


class GreyText:
    def __init__(self, session: Session, sign: Sign) -> None:
        self._session, self._sign = session, sign
        self.dismissals, self.waits = Dismissals(), Waits()
        self._offer: Offer | None = None
        self._dismissed = self._listed = False
        self._last_place = (-1, 0)

    def question(self, event: protocol.ClientEvent, row: Event) -> Question | None:
        """Follow an event that has been applied. None means that it needs no answer."""
        if isinstance(event, protocol.Dismiss | protocol.Flag):
            self._turn_down(event.suggestion)
        elif isinstance(event, protocol.AssistChange | protocol.Join | protocol.Split):
            self.withdraw()
        if not isinstance(event, protocol.Ranged) or isinstance(event, protocol.Copy):
            return None
        document, now = self._session.document, row.received_at
        segment, assist = document.segments[event.segment], document.assist
        changes_text = isinstance(event, protocol.Edit | protocol.Accept)
        caret = event.start + len(getattr(event, "text", "")) if changes_text else event.end
        asked = isinstance(event, protocol.Request) and event.cause == "asked"
        removes = event.end > event.start
        draft = assist.mode == "post-edit" and bool(segment.source) and not segment.touched
        draft &= not segment.locked
        showing = ""
        if self._offer and not (asked or removes or draft):
            showing = self._offer.remainder(segment.id, segment.text, caret)
        if not showing:
            self._offer, self._dismissed = None, False
        typing_on = changes_text and not removes and self._last_place == (segment.id, event.start)
        typing_on &= caret - event.start < TYPING_ON_CHARACTERS
        self._last_place = (segment.id, caret)
        self._note_deletion(row, segment)
        self.waits.follow(segment.id, changes_text, now)

        place = (event, segment.id, caret, now)
        reason = "dismissed" if self._dismissed else hush(event, segment, caret, assist, showing)
        if reason and not draft:
            return Question(*place, None, reason)
        pause = 0 if asked or draft else self.waits.for_pause(assist, now)
        if wait := max(self.waits.for_help(assist, now), 0 if showing else pause):
            return Question(*place, None, "waiting", wait)
        writes = not segment.source
        request = Request(
            source=segment.source,
            before=segment.text[max(0, caret - BEFORE_CHARACTERS) : caret],
            after=segment.text[caret : caret + AFTER_CHARACTERS],
            scope="sentence" if draft else assist.scope,
            showing=showing,
            typing_on=typing_on,
            asked=asked and not draft,
            draft=draft,
            may_extend=(assist.mode == "suggest" and not pause) or asked or draft,
            may_shed=not (draft or isinstance(event, protocol.Request)),
            address=assist.address,
            source_lang=document.source_lang or "",
            target_lang=document.target_lang or "",
            brief=assist.brief if writes else "",
            guards=writing_guards(segment.text[:caret], segment.text[caret:], assist.brief, asked)
            if writes and assist.safe
            else (),
        )
        return Question(*place, request)

    def withdraw(self) -> None:
        self._offer = None

    def tactful(self, question: Question, answer: Answer) -> tuple[Question, Answer]:
        """Silence in place of what the person has turned down, unless they ask."""
        request, text = question.request, answer.decision.text
        if not (request and text) or request.asked or request.draft or request.showing:
            return question, answer
        if not self.dismissals.include(question.segment, request.before, text):
            return question, answer
        silence = replace(answer.decision, choice="silence", text="", alternatives=(), origins="")
        return replace(question, hush="dismissed"), replace(answer, decision=silence)

    def _turn_down(self, suggestion: str) -> None:
        if (offer := self._offer) is None or offer.id != suggestion or self._dismissed:
            return
        self._dismissed = True
        text = self._session.document.segments[offer.segment].text
        for row in (offer.text, *(offer.alternatives if self._listed else ())):
            self.dismissals.note(offer.segment, text, offer.start, row)

    def _note_deletion(self, row: Event, segment: Segment) -> None:
        """Deleting what one has just taken turns it down, too."""
        was_suggested = row.removed_origins and not row.removed_origins.strip("mtw")
        is_deleted = row.cause in ("delete", "undo") and not row.text
        if was_suggested and is_deleted and self._session.document.assist.scope == "adaptive":
            self.dismissals.note(segment.id, segment.text, row.start_offset or 0, row.removed or "")

    def reply(
        self, question: Question, answer: Answer, model: str | None, now: datetime
    ) -> tuple[Suggestion, AnswerRow]:
        """The message for an answer to the latest question, and its row for the log."""
        self._listed = answer.decision.choice == "list" and answer.done
        decision = _without_unshown_loans(answer.decision, self._listed)
        alternatives = [Alternative(*rival) for rival in decision.alternatives]
        offer = self._make_offer(question, decision) if decision.text else None
        is_new = not question.request or decision.text != question.request.showing
        message = Suggestion(
            question.event.seq,
            offer.id if offer else None,
            question.segment,
            question.caret,
            decision.text,
            answer.done,
            confidence=decision.probability if offer and is_new else None,
            alternatives=alternatives,
            as_list=self._listed,
            hurried=answer.hurried or question.hush == "deleting",
            wait_ms=question.wait_ms,
            busy=answer.shortfall in ("shortened", "withheld"),
            draft=question.draft,
            proof=offer.proof(self._sign) if offer else None,
            origins=offer.origins[question.caret - offer.start :] if offer else "",
        )
        row = AnswerRow(
            self._session.document.id,
            self._session.client,
            question.event.seq,
            now,
            question.segment,
            question.caret,
            offer.start if offer else question.caret,
            message.id,
            offer.text if offer else "",
            "draft" if offer and offer.draft else decision.choice,
            answer.done,
            decision.probability,
            to_json(offer.alternatives if offer else ()),
            to_json(decision.candidates),
            to_json(decision.utilities),
            model,
            (now - question.asked_at).total_seconds() * 1000,
            offer.origins or None if offer else None,
            to_json([word.source for word in decision.evidence if word.place != "rival"]),
            to_json(question.request.manner.costs) if question.request else None,
            shortfall=answer.shortfall,
        )
        return message, row

    def _make_offer(self, question: Question, decision: Decision) -> Offer:
        earlier = self._offer
        used = earlier.text[: question.caret - earlier.start] if earlier else ""
        text = used + decision.text
        origins = decision.origins and "m" * len(used) + decision.origins
        if earlier and (origins or earlier.origins):  # What has been shown keeps its origins.
            shown = earlier.origins_of(earlier.start, text[: Prefix.similarity(earlier.text, text)])
            origins = (shown + origins[len(shown) :]).ljust(len(text), "m")
        self._offer = Offer(
            earlier.id if earlier else secrets.token_hex(8),
            question.segment,
            question.caret - len(used),
            text,
            tuple(used + rival for rival, _ in decision.alternatives),
            question.draft,
            origins,
        )
        self._session.provenance.remember(self._offer)
        return self._offer


def _without_unshown_loans(decision: Decision, is_listed: bool) -> Decision:
    """Words from another document must go when that is deleted, so only those shown are logged."""
    loans = {word.text for word in decision.evidence if word.source == "project"}
    if not loans:
        return decision
    shown = words_within(decision.candidates, decision.text)
    candidates = tuple(
        ("" if word in loans and place >= shown else word, chance)
        for place, (word, chance) in enumerate(decision.candidates)
    )
    rivals = tuple(each for each in decision.alternatives if is_listed or each[0] not in loans)
    return replace(decision, candidates=candidates, alternatives=rivals)
