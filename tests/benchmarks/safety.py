"""What the guard of `assist.safe` costs a writer, in keys and in time."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import click
import numpy as np

from foreword_models.prediction.errands import run_errand
from foreword_models.prediction.request import Request
from foreword_models.prediction.safety.guard import writing_guards
from foreword_models.prediction.safety.verdict import judge
from foreword_models.prediction.safety.writing import Writing
from foreword_models.prediction.suggester import Suggester
from foreword_models.words import WORD
from foreword_studies.simulation.direct import decision
from foreword_studies.simulation.typist import Tally, Typist
from tests.benchmarks import texts
from tests.benchmarks.peers import TUNING
from tests.support.models import SMOLLM, installed_models
from tests.support.translating import loaded, spied


@dataclass
class Cost:
    tally: Tally = field(default_factory=Tally)
    calls: int = 0
    microseconds: list = field(default_factory=list)
    """The guard's CPU time, for each key."""


class Timed:
    def __init__(self, before, cost):
        started = time.thread_time()
        [self._guard], self._cost = writing_guards(before, "", "", asked=False), cost
        cost.microseconds.append((time.thread_time() - started) * 1e6)

    def revise(self, spot, findings):
        started = time.thread_time()
        findings = self._guard.revise(spot, findings)
        self._cost.microseconds[-1] += (time.thread_time() - started) * 1e6
        return findings


@click.command()
@click.argument("files", nargs=-1, type=Path)
@click.option("--passages", default=12)
@TUNING
def safety(files, passages, tuning):
    """The share of real words that the guard would hold back, and the keys and time it costs."""
    _count_held(texts.writing_tasks(90, files, tuning))
    if passages:
        asyncio.run(_type(texts.writing_tasks(passages, files, tuning)))


def _count_held(tasks):
    faults = Counter(
        judge(Writing(task.text[: word.start()]), "", word[0]).fault
        for task in tasks
        for word in WORD.finditer(task.text, task.start)
    )
    total, _ = faults.total(), faults.pop(None)
    kinds = ", ".join(f"{kind} {count / total:.2%}" for kind, count in faults.most_common())
    print(f"Of {total:,} words, {faults.total() / total:.1%} would be held back: {kinds}")


async def _type(tasks):
    plain, guarded = Cost(), Cost()
    with loaded(installed_models(SMOLLM).folder(SMOLLM)) as model:
        for task in tasks:
            for cost in (plain, guarded):
                with spied(model.engine, "decode") as calls:
                    await _type_passage(model, task, cost, cost is guarded)
                cost.calls += len(calls)
    for name, cost in (("Unguarded", plain), ("Guarded", guarded)):
        tally = cost.tally
        print(
            f"{name}: {tally.typed + tally.accepts:,} keys for {tally.characters:,} characters, "
            f"{tally.keys_saved:.1%} saved, {cost.calls:,} model calls"
        )
    median, high = np.percentile(guarded.microseconds, [50, 95])
    mean = np.mean(guarded.microseconds)
    print(f"CPU µs a key: median {median:.0f}, mean {mean:.0f}, 95th percentile {high:.0f}")


async def _type_passage(model, task, cost, safe):
    suggester, typist, showing = Suggester(model), Typist(task.text, cost.tally, task.start), ""
    while not typist.finished:
        before, typing_on = task.text[: typist.position], typist.position > task.start
        guards = (Timed(before, cost),) if safe else ()
        request = Request(
            "", before, "", "phrase", showing=showing, typing_on=typing_on, guards=guards
        )
        grey = (await decision(suggester, request)).text
        await run_errand(model, lambda: None, live=False)  # Prefetch ends between two keys.
        key = typist.press(grey)
        showing = "" if key.leaves_grey_text else grey[len(key.text) :]
    suggester.close()
