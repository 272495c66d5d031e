"""Letting the typist type with a suggester itself, with no server and no pauses."""

import asyncio
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from foreword_models.policy.scoping import Decision
from foreword_models.prediction.model import Model
from foreword_models.prediction.request import Request
from foreword_models.prediction.suggester import Suggester
from foreword_studies.simulation.typist import Tally, Typist


@contextmanager
def suggester_for(
    model: Model | None, target_lang: str | None, source_lang: str | None = "en"
) -> Iterator[Suggester]:
    prompt = model.engine.card.prompt_for(source_lang, target_lang) if model else ""
    with closing(Suggester(model, prompt)) as suggester:
        yield suggester


async def decision(suggester: Suggester, request: Request) -> Decision:
    return [answer async for answer in suggester.suggest(request)][-1].decision


async def type_out(
    suggester: Suggester, request: Request, text: str, tally: Tally, start: int = 0
) -> list[tuple[int, str]]:
    """Asks as the server does. Returns each key's place, with the grey text that was there."""
    typist, showing, seen = Typist(text, tally, start), "", []
    while not typist.finished:
        before, typing_on = text[: typist.position], typist.position > start
        asking = replace(request, before=before, showing=showing, typing_on=typing_on)
        grey = (await decision(suggester, asking)).text
        seen.append((typist.position, grey))
        key = typist.press(grey)
        showing = "" if key.leaves_grey_text else grey[len(key.text) :]
        await asyncio.sleep(0)  # What the model has found meanwhile arrives.
    return seen
