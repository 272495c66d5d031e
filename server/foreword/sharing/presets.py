"""The part of an `assist` that may go from one person to another. Pure."""

from typing import Any

import msgspec

from foreword_models.assist import Assist

KEYS = {
    "mode": "When to suggest",
    "scope": "How much to suggest",
    "address": "Address the reader",
    "safe": "Keep invented details and genders out",
    "glance_ms": "Starting cost of a glance, in ms",
    "boldness": "Boldness",
    "adapt": "Adapt to my pace and my choices",
    "policy": "Policy",
    "wait_ms": "Wait in each segment, in ms",
    "pause_ms": "Wait for a pause, in ms",
    "display": "Open a list",
    "alternatives": "Alternatives in a list",
    "show_confidence": "Show how sure each suggestion is",
    "explain": "Answer “Why this?”",
    "feedback": "Let me mark a suggestion as bad",
    "learn": "Learn from the project’s other work",
    "learn_document": "Learn from the document",
    "rules": "Apply my rules",
    "tools": "Writing tools",
    "temperature": "Variety of next sentences",
    "grey_text": "Grey text",
    "continuations": "Next sentences on offer",
}
"""With their labels. None holds free text or names a model. Any other key stays private."""


def settings_of(assist: Assist) -> dict[str, Any]:
    return {key: getattr(assist, key) for key in KEYS}


def applied(settings: dict[str, Any], own: Assist) -> Assist:
    return msgspec.convert(msgspec.to_builtins(own) | settings, Assist)


def described(settings: dict[str, Any]) -> list[tuple[str, str]]:
    """Those that differ from the defaults, in words."""
    chosen, usual = settings_of(applied(settings, Assist())), settings_of(Assist())
    return [(KEYS[key], _in_words(value)) for key, value in chosen.items() if value != usual[key]]


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ", ".join(value) or "none"
    return f"{value:g}" if isinstance(value, float) else str(value)
