"""What a supervised person's browser is told: only what it needs in order to draw. Pure."""

from dataclasses import replace

from msgspec import structs

from foreword.editing.assisting.explaining import Circumstances, Grounds, explain
from foreword.editing.offers import Offer, Sign
from foreword.editing.protocol import (
    Alternative,
    Explain,
    Explanation,
    Imposed,
    Outgoing,
    Progress,
    State,
    Suggestion,
)
from foreword_models.assist import Assist
from foreword_models.policy.evidence import LENDERS, Evidence
from foreword_models.policy.scoping import Decision

EVIDENT_KEYS = (
    *("mode", "grey_text", "show_confidence", "explain", "feedback"),
    *("name", "description", "first_language"),
)


def evident(assist: Assist) -> dict[str, object]:
    """The page would ask for a missing first language, which it cannot set."""
    tools = [tool for tool in assist.tools if tool != "translate" or assist.first_language]
    return {key: getattr(assist, key) for key in EVIDENT_KEYS} | {"tools": tools}


def discreet(message: Outgoing, assist: Assist, sign: Sign) -> Outgoing:
    match message:
        case Suggestion():
            return _suggestion(message, assist.show_confidence, sign)
        case State():
            return structs.replace(message, assist=evident(assist))
        case Imposed():
            return Imposed(evident(assist))
        case Progress(stage="downloading" | "loading"):
            return Progress(message.seq, "working", subject=message.subject)
        case Progress(stage="failed"):  # A model's failure names the model.
            return Progress(message.seq, "failed", "That did not work. Try again.")
    return message


def discreet_explanation(event: Explain, grounds: Grounds, now: Circumstances) -> Explanation:
    """It speaks of what is on the screen alone. Why it stopped there would tell the condition."""
    decision = grounds.decision if grounds.decision.text else Decision()
    evidence = [
        word if word.source in LENDERS else word._replace(source="model")
        for word in decision.evidence
    ]
    decision = replace(
        decision,
        alternatives=decision.alternatives if decision.choice == "list" else (),
        evidence=tuple(evidence if "t" in decision.origins else [Evidence("", 0)]),
    )
    hush = None if grounds.hush in ("tables", "busy") else grounds.hush
    plain = Circumstances(now.assist, now.assist.name, 0, False, None)
    told = explain(event, replace(grounds, decision=decision, hush=hush), plain)
    return structs.replace(told, length="", words=_rounded(told.words[: told.shown], True))


def _suggestion(message: Suggestion, shows_confidence: bool, sign: Sign) -> Suggestion:
    rows = message.alternatives if message.as_list else []
    proof = message.proof
    if proof and not rows and (offer := Offer.from_proof(proof, sign)) and offer.alternatives:
        proof = structs.replace(offer, alternatives=()).proof(sign)
    return structs.replace(
        message,
        confidence=_as_shown(message.confidence, shows_confidence),
        alternatives=_rounded(rows, shows_confidence),
        proof=proof,
        busy=False,  # It would tell that a model is at work, and not a person or nobody.
        origins=message.origins.replace("w", "m") if "t" in message.origins else "",
    )


def _rounded(rows: list[Alternative], is_shown: bool) -> list[Alternative]:
    return [Alternative(row.text, _as_shown(row.confidence, is_shown)) for row in rows]


def _as_shown(confidence: float | None, is_shown: bool) -> float | None:
    """In whole percent, since further digits would tell a model's from a person's."""
    return round(confidence, 2) if is_shown and confidence is not None else None
