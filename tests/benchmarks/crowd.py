"""How many people one machine holds, against a plain server. docs/capacity.md has the method."""

import asyncio
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path

import click
import numpy as np
import psutil
from websockets.asyncio.client import connect

from foreword_studies.simulation.typist import Tally, Typist
from tests.benchmarks import texts
from tests.benchmarks.peers import FILES, TUNING
from tests.benchmarks.runs import Line, Run, scratch_server, type_on
from tests.support.accounts import member
from tests.support.models import SMOLLM, T5, checkpoint, installed_models, stock_conversion

LIMIT_MS = 300
WARMING_SECONDS = 2
SENTENCES_A_PERSON = 8
MOST_TRIALS = 5
CORES = min(os.cpu_count(), 4)


@dataclass
class Trial:
    people: int
    seconds: float
    first: list = field(default_factory=list)
    done: list = field(default_factory=list)
    characters: int = 0
    shed: int = 0
    cpu: float = 0
    opens_at: float = 0

    @property
    def p95(self):
        return np.percentile(self.first, 95) if self.first else np.inf

    def __str__(self):
        if not (keys := len(self.first)):
            return f"{self.people} | no key was answered"
        return (
            f"{self.people} | {np.median(self.first):.0f} | {self.p95:.0f} | "
            f"{np.percentile(self.done, 95):.0f} | {keys_saved([self]):.1%} | "
            f"{self.shed / keys:.1%} | {keys / self.seconds:.0f} | {1000 * self.cpu / keys:.1f}"
        )


def keys_saved(trials):
    return 1 - sum(len(each.first) for each in trials) / (sum(t.characters for t in trials) or 1)


class _Share(Run):
    """One person's keys. Those count that are pressed while the trial is open."""

    def __init__(self, trial, line):
        super().__init__()
        self.trial, self.line = trial, line

    def note(self, key, grey, first, done):
        if time.perf_counter() - done >= (trial := self.trial).opens_at:
            trial.first.append(first * 1000)
            trial.done.append(done * 1000)
            trial.characters += len(key.text)
            trial.shed += self.line.last.get("busy", False)


class _TimedTypist(Typist):
    def __init__(self, task, stops_at):
        super().__init__(task.text, Tally(), task.start)
        self.stops_at = stops_at

    @property
    def finished(self):
        return super().finished or time.perf_counter() > self.stops_at


def jobs(tasks):
    """Work for one person after another. A translator begins somewhere inside a sentence."""
    chance = random.Random(1)
    tasks = cycle(chance.sample(tasks, len(tasks)))
    for first in tasks:
        if first.source:
            start = first.text.rfind(" ", 0, chance.randrange(len(first.text))) + 1
            yield [replace(first, start=start), *islice(tasks, SENTENCES_A_PERSON - 1)]
        else:
            yield [first]


async def run_trial(seat, process, work, seconds):
    trial, lines = Trial(len(work), seconds), []
    for number, tasks in enumerate(work):
        lines.append(line := await seat(number, tasks))
        await line.send(
            "request", segment=0, start=tasks[0].start, end=tasks[0].start, cause="pause"
        )
    await asyncio.gather(*(line.answer() for line in lines))
    trial.opens_at = time.perf_counter() + WARMING_SECONDS

    async def type_all(number, line, tasks):
        await asyncio.sleep(number / len(work))
        for segment, task in enumerate(tasks):
            if not (typist := _TimedTypist(task, trial.opens_at + seconds)).finished:
                await type_on(line, typist, _Share(trial, line), segment=segment)
        await line.socket.close()

    async def count_cpu():
        await asyncio.sleep(WARMING_SECONDS)
        before = sum(process.cpu_times()[:2])
        await asyncio.sleep(seconds)
        trial.cpu = sum(process.cpu_times()[:2]) - before

    await asyncio.gather(count_cpu(), *map(type_all, range(len(work)), lines, work))
    return trial


@contextmanager
def foreword(model):
    """Each typist has an account, and so a share, of their own."""
    people = []

    async def seat(number, tasks):
        if number == len(people):
            people.append(member(server))
        first, person = tasks[0], people[number]
        body = {"kind": "writing", "text": first.text[: first.start]}
        if first.source:
            sources = [task.source for task in tasks]
            body = {
                "kind": "translation",
                "source": sources,
                "source_lang": "en",
                "target_lang": "fr",
            }
        assist = {"model": model, "scope": "phrase", "learn": False}
        document = person.ask("POST", "/api/documents", **body, assist=assist)["id"]
        cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in person.cookies.jar)
        socket = await connect(
            f"ws://127.0.0.1:{server.port}/ws/documents/{document}",
            additional_headers={"Cookie": cookies},
            origin=server.url,
            proxy=None,
        )
        await (line := Line(socket)).greet()
        if first.source and (begun := first.text[: first.start]):
            await line.send("edit", segment=0, start=0, end=0, text=begun, cause="paste")
        return line

    with scratch_server(model, FOREWORD_SHED_LOAD="true") as server:
        yield seat, server.process


@contextmanager
def plain_server(kind, path, threads):
    arguments = map(str, (kind, path, threads, CORES // threads))
    command = [sys.executable, "-m", "tests.benchmarks.plain_server", *arguments]
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    with psutil.Popen(command, stdout=subprocess.PIPE, env=environment) as process:

        async def seat(_, tasks):
            line = Line(await connect(f"ws://127.0.0.1:{port}", proxy=None))
            await line.greet(
                segments=[{"source": t.source, "text": t.text[: t.start]} for t in tasks]
            )
            return line

        try:
            port = int(process.stdout.readline())
            yield seat, process
        finally:
            process.kill()


def most_held(holds, start, known=0):
    """Doubles and then halves the step. `known` people are held elsewhere already."""
    low, high, people = known, None, start
    for _ in range(MOST_TRIALS):
        low, high = (people, high) if holds(people) else (low, people)
        if high and high - low <= max(1, low // 10):
            break
        people = (low + high) // 2 if high else low + 1 if known else 2 * low
    return low


def holding(name, served, work, seconds, trials, least_saved=-np.inf):
    def holds(people):
        trial = asyncio.run(run_trial(*served, list(islice(work, people)), seconds))
        trials.append(trial)
        is_held = trial.p95 < LIMIT_MS and keys_saved([trial]) >= least_saved
        print(f"| {name} | {trial} | {'yes' if is_held else 'no'} |", flush=True)
        return is_held

    return holds


def compare(model, tasks, peers, seconds, sizes):
    """`peers` has each one's name, kind, weights and a first size to try."""
    print("\n| Server | People | Median ms | 95th | To done, 95th | Keys saved | Shed "
          "| Keys a second | CPU ms a key | Held |")  # fmt: skip
    held, saved = {}, {}
    for name, kind, path, start in [] if sizes else peers:
        work, trials, most = jobs(tasks), [], 0
        for threads in sorted({1, CORES}):
            with plain_server(kind, path, threads) as served:
                holds = holding(f"{name}, {threads} thread(s)", served, work, seconds / 2, trials)
                most = most_held(holds, most + 1 if most else start, most)
        held[name], saved[name] = most, keys_saved(trials)
    least_saved = max(
        (saved[name] for name in held if held[name]), default=max(saved.values(), default=0)
    )
    with foreword(model) as served:
        holds = holding("Foreword", served, jobs(tasks), seconds, [], least_saved)
        if sizes:
            return list(map(holds, sizes))
        ours = most_held(holds, 16)
    print(f"\nForeword holds {ours}, and saves them at least {least_saved:.1%} of their keys.")
    for name, most in held.items():
        ratio = f": {ours / most:.1f} times as many" if most else ""
        print(f"{name} holds {most or 'nobody'}, and saves {saved[name]:.1%}{ratio}", flush=True)
    return ours


@click.command()
@FILES
@click.option("--work", type=click.Choice(["translation", "writing"]), help="Only this.")
@click.option("--seconds", default=10.0, help="For each of Foreword's trials; a peer gets half.")
@click.option("--people", "sizes", type=int, multiple=True, help="Try just these, with no peer.")
@TUNING
def crowd(files, work, seconds, sizes, tuning):
    """FILES, with --work: English and French, a sentence on each line, or English prose."""
    run = partial(compare, seconds=seconds, sizes=sizes)
    if work != "writing":
        folder = None if sizes else stock_conversion(T5)
        peers = [("Stock", "stock", folder, 1), ("Stock, 8 tokens", "capped", folder, 2)]
        run(T5, texts.translation_tasks(10**6, files, tuning), peers)
    if work != "translation":
        folder = installed_models(SMOLLM).folder(SMOLLM)
        peers = [("Stock", "writer", folder, 1), ("Stock, reading 32 tokens", "short", folder, 2)]
        with tempfile.TemporaryDirectory() as scratch:
            if find_spec("llama_cpp") and not sizes:
                from tests.benchmarks.llama_peer import write_gguf

                write_gguf(checkpoint(SMOLLM), weights := Path(scratch) / "model.gguf")
                peers.append(("llama.cpp", "llama", weights, 6))
            run(SMOLLM, texts.writing_tasks(10**6, files, tuning), peers)
