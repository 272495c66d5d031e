"""Inference on workers, against the server's own. See docs/workers.md."""

import asyncio
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import click
import numpy as np
from websockets.asyncio.client import connect

from foreword_studies.simulation.typist import Typist
from tests.benchmarks.runs import Line, Run, type_on
from tests.benchmarks.texts import translation_tasks, writing_tasks
from tests.support.models import SMOLLM, T5, installed_models
from tests.support.server import TOKEN, Server, eventually
from tests.support.workers import NATS_SERVER, NO_BROKER, Broker, Worker

MODELS = {"translation": T5, "writing": SMOLLM}
ALONE_CHARACTERS = 150
kinds = click.option(
    "--kind", "kinds", type=click.Choice(MODELS), multiple=True, default=list(MODELS)
)


@dataclass
class Site:
    server: Server
    broker: Broker | None
    workers: list

    def spent(self):
        """CPU seconds of the server, the workers and the broker, and the bytes passed on."""
        brokers = [self.broker] if self.broker else []
        parties = ([self.server], self.workers, brokers)
        cpu = [sum(sum(each.process.cpu_times()[:2]) for each in party) for party in parties]
        return np.array([*cpu, sum(each.process.io_counters().write_chars for each in brokers)])

    async def type(self, kind, tasks, run):
        for task in tasks:
            source, start = [task.source] if task.source else None, task.text[: task.start]
            assist = {"model": MODELS[kind], "scope": "phrase", "learn": False}
            document = await asyncio.to_thread(self.server.create, source, text=start, **assist)
            async with connect(
                f"ws://127.0.0.1:{self.server.port}/ws/documents/{document}",
                additional_headers={"Authorization": f"Bearer {TOKEN}"},
                proxy=None,
            ) as socket:
                await (line := Line(socket)).greet()
                typist = Typist(task.text, run.tally, task.start)
                try:
                    await type_on(line, typist, run)
                finally:
                    run.tally.characters -= len(task.text) - typist.position


@contextmanager
def site(kinds, workers, own_threads):
    if not NATS_SERVER:
        raise SystemExit(f"Skipped: {NO_BROKER}.")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        models = installed_models().root
        broker = stack.enter_context(Broker(folder)) if workers else None
        settings = {
            "FOREWORD_NATS": broker.url if broker else "",
            "FOREWORD_SHED_LOAD": "false",  # So that every key asks the same work of the models.
            "FOREWORD_WORKERS": str(own_threads or 1),
            "FOREWORD_OWN_INFERENCE": str(bool(own_threads)).lower(),
        }
        hands = [Worker(folder / f"worker{n}", broker.url, models) for n in range(workers)]
        for worker in hands:
            stack.enter_context(worker)
        server = stack.enter_context(Server(folder / "data", models, **settings))
        here = Site(server, broker, hands)
        for kind in kinds:
            asyncio.run(here.type(kind, [cut(tasks_of(kind, 3)[-1], 8)], Run()))
            for worker in hands:
                worker.says(f"Serving {MODELS[kind]}")
        yield here


def tasks_of(kind, count):
    return translation_tasks(count) if kind == "translation" else writing_tasks(count)


def cut(task, characters):
    return replace(task, text=task.text[: task.start + characters])


async def alone(here, kind):
    tasks = [cut(task, ALONE_CHARACTERS) for task in tasks_of(kind, 16)]
    await here.type(kind, tasks[: 2 if kind == "translation" else 1], run := Run())
    return run


async def crowd(here, kind, typists, seconds):
    tasks, run = tasks_of(kind, 3 * typists), Run()
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as group:
            for number in range(typists):
                group.create_task(here.type(kind, tasks[number::typists], run))
    return run


def report(label, here, typing):
    began, before = time.perf_counter(), here.spent()
    run = asyncio.run(typing)
    keys, seconds = len(run.first), time.perf_counter() - began
    server, worker, broker, sent = (here.spent() - before) / keys * [1000, 1000, 1000, 0.001]
    median, p95 = np.percentile(run.first, [50, 95])
    click.echo(
        f"{label:44} {keys / seconds:5.1f} keys/s, "
        f"median {median:.1f} ms, p95 {p95:.0f} ms, {run.silent / keys:.0%} silent, "
        f"{run.tally.keys_saved:.1%} saved. A key: server {server:.1f} ms, "
        f"workers {worker:.1f} ms, broker {broker:.2f} ms, {sent:.0f} kB"
    )


@click.command()
@kinds
@click.option("--typists", default=8, help="In the crowd, which should be too many for one core.")
@click.option("--seconds", default=9.0, help="For each crowd.")
def workers(kinds, typists, seconds):
    """Two workers against one, and against the server's own threads."""
    for count, own in ((0, 1), (1, 0), (0, 2), (2, 0)):
        with site(kinds, count, own) as here:
            for kind in kinds:
                label = f"{kind}, {f'workers: {count}' if count else f'own threads: {own}'}"
                if count + own == 1:
                    report(f"{label}, alone", here, alone(here, kind))
                report(f"{label}, {typists} typists", here, crowd(here, kind, typists, seconds))


@dataclass
class Watched(Run):
    helped_at: list = field(default_factory=list)

    def note(self, key, grey, first, done):
        if grey:
            self.helped_at.append(time.perf_counter() - done + first)

    async def gap(self, fault):
        """The longest time between two answers with grey text, in the seconds after the fault."""
        start = len(self.helped_at) - 1
        await asyncio.to_thread(fault)
        await asyncio.sleep(2)
        times = [*self.helped_at[start:], time.perf_counter()]
        return max(later - earlier for earlier, later in pairwise(times))


async def _gaps(here, kind, repeats):
    """A second worker is to take over from the first, and the server from the broker."""
    run, broker, model = Watched(), here.broker, MODELS[kind]

    def served():
        return here.server.terminal().count(f"serves {model}")

    def restart(party, joining=1):
        earlier = served()
        party.kill()
        party.start()
        eventually(lambda: served() >= earlier + joining)
        time.sleep(0.5)

    async def busiest():
        before = {each: each.process.io_counters().write_chars for each in here.workers}
        await asyncio.sleep(0.7)
        return max(before, key=lambda each: each.process.io_counters().write_chars - before[each])

    if len(here.workers) == 1:
        faults = {"broker, SIGKILL": (broker, "kill"), "broker, SIGSTOP": (broker, "hang")}
    else:
        signals = {"SIGKILL": "kill", "SIGSTOP": "hang", "SIGTERM": "stop"}
        faults = {f"worker, {name}": (None, action) for name, action in signals.items()}
    typing = asyncio.create_task(here.type(kind, tasks_of(kind, 30), run))
    await asyncio.to_thread(eventually, lambda: run.helped_at)
    click.echo(f"{kind}, no fault: {await run.gap(lambda: None):.2f} s")
    if len(here.workers) == 2:
        gap = await run.gap(lambda: restart(broker, 2))
        click.echo(f"{kind}, broker restarted at once, no own inference: {gap:.2f} s")
    for name, (party, action) in faults.items():
        gaps = []
        for _ in range(repeats):
            victim = party or await busiest()
            gaps.append(await run.gap(getattr(victim, action)))
            await asyncio.to_thread(restart, victim)
        click.echo(f"{kind}, {name}: {', '.join(f'{gap:.2f}' for gap in gaps)} s")
    assert not typing.done(), typing.result()
    typing.cancel()


@click.command()
@kinds
@click.option("--repeats", default=3)
def worker_gaps(kinds, repeats):
    """How long a typist goes without grey text when a worker or the broker is killed."""
    for kind in kinds:
        for count, own in ((2, 0), (1, 1)):
            with site([kind], count, own) as here:
                asyncio.run(_gaps(here, kind, repeats))
