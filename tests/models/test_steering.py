"""How memory, glossary and address steer the grey text."""

import asyncio

import pytest

from foreword_models.prediction.request import Match, Request
from foreword_models.prediction.suggester import Suggester


@pytest.mark.parametrize(
    ("text", "scope", "expected"),
    [
        ("|", "phrase", "Réglez sous 30 jours."),
        ("Rég|", "adaptive", "lez sous 30 jours."),
        ("Réglez|", "word", " sous"),
        ("Réglez | jours.", "sentence", "sous 30"),
        ("Réglez sous 30 jours.|", "phrase", ""),
    ],
)
def test_an_exact_match_needs_no_model(text, scope, expected):
    match = Match("Pay within 30 days.", "Réglez sous 30 jours.", 100)
    request = Request(match.source, *text.split("|"), scope, matches=(match,))

    async def run():
        return [answer async for answer in Suggester(None).suggest(request)]

    [answer] = asyncio.run(run())
    assert (answer.decision.text, answer.decision.origins) == (expected, "t" * len(expected))
