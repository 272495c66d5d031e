"""A model's forecasts at every place in a text, to try policies on without running it again."""

import asyncio
import hashlib
import pickle
from dataclasses import dataclass, replace
from pathlib import Path

import click

from foreword_models.policy.calibration import Calibration
from foreword_models.policy.scoping import Decision, Forecast, decide
from foreword_models.prediction.errands import run_errand
from foreword_models.prediction.request import Request
from foreword_models.prediction.suggester import Suggester
from foreword_models.words import inside_word
from foreword_studies.simulation.direct import decision
from foreword_studies.simulation.typist import Typist
from tests.benchmarks.texts import Task
from tests.support.models import SMOLLM, T5, installed_models
from tests.support.translating import loaded

KEEP = click.option(
    "--keep", type=Path, help="A folder in which recordings are kept, and used again."
)


@dataclass
class Recording:
    task: Task
    places: dict
    """For each place: the candidates' evidence, and whether they end the sentence."""
    calibration: Calibration

    def judged_by(self, calibration):
        return replace(self, calibration=calibration)

    def forecast(self, position):
        evidence, ends_sentence = self.places[position]
        forecast = Forecast(ends_sentence=ends_sentence)
        for word in evidence:
            add = forecast.add_rival if word.place == "rival" else forecast.add
            add(word, self.calibration(word))
        return forecast

    def decision(self, position, scope, manner, showing=""):
        """For any scope but `sentence`. `showing` is the grey text that is being typed through."""
        fresh = decide(self.forecast(position), scope, manner, showing=showing)
        extends = fresh.text.startswith(showing) and not inside_word(fresh.text, len(showing))
        return fresh if extends else Decision("kept", showing)

    def replay(self, tally, scope, manner):
        """Yields each place at which the typist is answered afresh, with no grey text left."""
        typist, showing = Typist(self.task.text, tally, self.task.start), ""
        while not typist.finished:
            said = self.decision(typist.position, scope, manner, showing)
            if not showing:
                yield typist.position
            key = typist.press(said.text)
            showing = "" if key.leaves_grey_text else said.text[len(key.text) :]


def recorded(tasks, keep=None, name=None):
    """By default, tasks with a source are translated by T5, and others written with SmolLM2."""
    default = T5 if tasks[0].source else SMOLLM
    name = name or default
    keep = keep and (keep if name == default else keep / name)

    async def record_all():
        with loaded(installed_models(name).folder(name)) as model:
            return [
                Recording(task, await _kept_or_recorded(model, task, keep), model.calibration)
                for task in tasks
            ]

    return asyncio.run(record_all())


async def _kept_or_recorded(model, task, keep):
    name = hashlib.sha256(f"{task.source}|{task.start}|{task.text}".encode()).hexdigest()[:16]
    if keep and (keep / name).exists():
        return pickle.loads((keep / name).read_bytes())
    languages = ("en", task.language) if task.source else (None, None)
    suggester, places = Suggester(model, model.engine.card.prompt_for(*languages)), {}
    for position in range(task.start, len(task.text)):
        before, typing_on = task.text[:position], position > task.start
        request = Request(task.source, before, "", "adaptive", typing_on=typing_on)
        said = await decision(suggester, request)
        places[position] = (said.evidence, said.ends_sentence)
        await run_errand(model, lambda: None, live=False)  # Prefetch ends between two keys.
    suggester.close()
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
        (keep / name).write_bytes(pickle.dumps(places))
    return places
