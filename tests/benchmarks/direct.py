"""Letting the typist type with a Suggester itself, with no server and no pauses."""

import asyncio
import time
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from foreword_models.prediction.suggester import Suggester
from foreword_studies.simulation.typist import Tally, Typist
from tests.support.models import T5, installed_models
from tests.support.translating import loaded


@dataclass
class Typing:
    tally: Tally = field(default_factory=Tally)
    cpu: float = 0

    @property
    def keys(self):
        return self.tally.typed + self.tally.accepts

    def __str__(self):
        return (
            f"{self.keys} keys, {self.tally.keys_saved:.1%} saved, "
            f"{1000 * self.cpu / self.tally.characters:.1f} CPU ms a character"
        )


@contextmanager
def suggester_for(model, language):
    suggester = Suggester(model, model.engine.card.prompt_for("en", language) if model else "")
    try:
        yield suggester
    finally:
        suggester.close()


async def decision(suggester, request):
    return [answer async for answer in suggester.suggest(request)][-1].decision


async def type_out(suggester, request, text, typing):
    """Asks as the server does. Returns each key's place, with the grey text that was there."""
    typist, showing, seen, cpu = Typist(text, typing.tally), "", [], time.process_time()
    while not typist.finished:
        before = text[: typist.position]
        asking = replace(request, before=before, showing=showing, typing_on=bool(before))
        grey = (await decision(suggester, asking)).text
        seen.append((typist.position, grey))
        key = typist.press(grey)
        showing = "" if key.leaves_grey_text else grey[len(key.text) :]
    typing.cpu += time.process_time() - cpu
    return seen


def run(work):
    """Runs a coroutine that takes the model, which is closed while its event loop still runs."""

    async def main():
        with loaded(installed_models(T5).folder(T5)) as model:
            await work(model)

    asyncio.run(main())
