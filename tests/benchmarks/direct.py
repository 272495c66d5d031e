"""The direct typist, with the processor time that it takes."""

import asyncio
import time
from dataclasses import dataclass, field

from foreword_studies.simulation import direct
from foreword_studies.simulation.typist import Tally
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


async def type_out(suggester, request, text, typing):
    cpu = time.process_time()
    seen = await direct.type_out(suggester, request, text, typing.tally)
    typing.cpu += time.process_time() - cpu
    return seen


def run(work):
    """Runs a coroutine that takes the model, which is closed while its event loop still runs."""

    async def main():
        with loaded(installed_models(T5).folder(T5)) as model:
            await work(model)

    asyncio.run(main())
