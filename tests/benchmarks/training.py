"""Training from end to end: a simulated team's log, a run on a real server, and the typist."""

import asyncio
import multiprocessing
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import click
import msgspec
import numpy as np

from foreword_models.catalog.shelf import Shelf
from foreword_studies.simulation.direct import suggester_for, type_out
from foreword_studies.simulation.typist import Tally
from foreword_studies.training.fitting.original import ORIGINAL
from foreword_studies.training.job import JOB, Job
from foreword_studies.training.keys import fewer_keys, points_gained, typists_model
from tests.benchmarks import learning, medical, texts
from tests.benchmarks.runs import with_foreword
from tests.support.accounts import Browser
from tests.support.contributors import make_folders, people_of
from tests.support.models import T5, checkpoint, installed_models
from tests.support.server import Server

RUNS = "/api/training/runs"
BEGAN = time.monotonic()


@click.command()
@click.option("--segments", default=medical.TRAINING_SEGMENTS, help="To train on.")
@click.option("--count", default=80, help="Test segments to type, of 170. Some trials type fewer.")
@click.option("--folders", type=Path, help="Keep the simulated team's logs here, and reuse them.")
@click.option("--hostile/--no-hostile", default=True, help="Also with one hostile in five.")
@click.option("--unweighted", is_flag=True, help="Also that with all weights at 1. Takes longer.")
@click.option("--tuning", is_flag=True, help="Type the development documents.")
@click.option("--busy", is_flag=True, help="The machine is never idle, so train at low priority.")
def training(segments, count, folders, hostile, unweighted, tuning, busy):
    """Keys that a model trained on medical segments saves, its time, and typists' latency."""
    lines = medical.training()[:segments]
    tests = medical.dev() if tuning else medical.test()
    tests = [tests[place] for place in sorted({n * len(tests) // count for n in range(count)})]
    news, half = texts.translation_tasks(max(2, count // 3), tuning=tuning), tests[::2]
    trials = {"learn off": (tests, ()), "learn on": (half, tuple(lines)), "news": (news, ())}
    variants = {"plain": "honest"} | ({"hostile": "hostile"} if hostile else {})
    variants |= {"unweighted": "hostile"} if unweighted else {}
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        typists = ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))
        stack.enter_context(typists)
        shelf, folders = trainable_shelf(root / "models"), folders or root / "logs"
        before = {name: typists.submit(_keys, shelf.folder(T5), *it) for name, it in trials.items()}
        if due := {each for each in variants.values() if not (folders / each).exists()}:
            make_folders(folders, shelf.root, lines, sorted(due))
        before = {name: typing.result() for name, typing in before.items()}
        _say(f"untrained, {len(tests)} test segments, {_size(tests):,} characters")
        neither = before["learn off"][::2]
        _report("untrained, learn on", neither, before["learn on"], half)

        servers = {}
        for name, variant in variants.items():
            shutil.copytree(folders / variant, root / name)
            server = Server(root / name, shelf.root, FOREWORD_TRAIN_WHEN_IDLE=str(not busy).lower())
            servers[name] = stack.enter_context(server)
            _consent(server, people_of(folders, variant))
        asyncio.run(with_foreword(servers["plain"], news[-1:], gap=0, model=T5))  # To warm it up.
        _latency("idle", servers["plain"], news[:3])
        with ThreadPoolExecutor(2) as waiting:
            runs = {name: waiting.submit(_train, name, servers[name]) for name in servers}
            while not (runs["plain"].done() or _stage(servers["plain"]) == "training"):
                time.sleep(1)
            _latency(f"while {min(2, len(runs))} train", servers["plain"], news[:3])
        models = {name: run.result() for name, run in runs.items() if run.result()}
        plain = models.pop("plain", None)
        after = {name: typists.submit(_keys, plain, *it) for name, it in trials.items() if plain}
        spoiled = {name: typists.submit(_keys, model, half, ()) for name, model in models.items()}
        for name, typing in after.items():
            label = f"trained, {name}, against untrained with the same"
            _report(label, before[name], typing.result(), trials[name][0])
        if plain:
            _report(
                "trained, learn off, that half", neither, after["learn off"].result()[::2], half
            )
            _report("trained, learn on", neither, after["learn on"].result(), half)
        for name, typing in spoiled.items():
            _report(f"{name}, learn off", neither, typing.result(), half)


def trainable_shelf(root):
    """T5 with the checkpoint that it came from, which the test servers' hub does not have."""
    shelf = Shelf(root)
    shutil.copytree(
        installed_models(T5).root, root, ignore=shutil.ignore_patterns("Hugg*", "orig*")
    )
    (shelf.folder(T5) / ORIGINAL).symlink_to(checkpoint(T5))
    return shelf


def _consent(server, people):
    for id in people:
        link = server.http.post(f"/api/people/{id}/link").raise_for_status().json()["link"]
        with closing(Browser(server, link)) as person:
            [[project]] = person.sql("SELECT DISTINCT project_id FROM documents")
            person.ask("PUT", f"/api/training-consents/{project}")


def _train(name, server):
    """The trained model's folder, or None if the gate refuses it."""
    began, stage = time.monotonic(), None
    run = server.http.post(RUNS, json={"team": True}).raise_for_status().json()
    path, folder = f"{RUNS}/{run['id']}", server.data / "trained" / run["id"]
    if name == "unweighted":
        server.http.post(f"{path}/stop").raise_for_status()
        _level_weights(folder / "work" / JOB)
        server.http.post(f"{path}/resume").raise_for_status()
    while run["state"] == "running":
        if stage != (stage := run["progress"]["stage"]):
            _say(f"{name}: {run['news']}")
        time.sleep(1)
        run = server.http.get(path).json()
    _say(f"{name}: {run['state']} after {time.monotonic() - began:.0f} s. {run['news']}")
    for finding in run["findings"]:
        _say(f"{name}: {finding}")
    return folder / "model" if run["state"] == "offered" else None


def _level_weights(path):
    job, replace = msgspec.json.decode(path.read_bytes(), type=Job), msgspec.structs.replace
    examples = [replace(each, weight=1.0) for each in job.examples]
    path.write_bytes(msgspec.json.encode(replace(job, examples=examples)))


def _stage(server):
    runs = server.http.get(RUNS, params={"team": True}).json()
    return runs and runs[0]["progress"]["stage"]


def _latency(label, server, tasks):
    first = asyncio.run(with_foreword(server, tasks, model=T5, scope="phrase")).first
    median, high = np.percentile(first, [50, 95])
    _say(f"latency, {label}: median {median:.1f} ms, p95 {high:.1f} ms, {len(first)} keys")


def _keys(folder, tasks, earlier):
    """For each task. With `earlier` segments, `learn` is on and draws on them."""
    background = learning.Background(earlier, **(learning.ON["learn on"] if earlier else {}))

    async def count(model):
        keys = []
        for task, request in zip(tasks, background.requests(tasks, "phrase"), strict=True):
            with suggester_for(model, task.language) as suggester:
                await type_out(suggester, request, task.text, tally := Tally())
            keys.append(tally.typed + tally.accepts)
        return keys

    with typists_model(folder) as model:
        return asyncio.run(count(model))


def _report(label, before, after, tasks):
    gain, points = fewer_keys(before, after), points_gained(before, after, tasks)
    saved = (f"{1 - sum(keys) / _size(tasks):.1%}" for keys in (before, after))
    _say(
        f"{label} ({len(tasks)} segments): {gain.value:.1%} fewer keys "
        f"({gain.low:.1%} to {gain.high:.1%}); keys saved "
        f"{' to '.join(saved)}, {100 * points.value:+.1f} points "
        f"({100 * points.low:+.1f} to {100 * points.high:+.1f})"
    )


def _size(tasks):
    return sum(len(task.text) for task in tasks)


def _say(news):
    print(f"[{time.monotonic() - BEGAN:4.0f} s] {news}", flush=True)
