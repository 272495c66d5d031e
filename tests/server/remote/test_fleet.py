"""A fleet and its workers in one process, with a real broker and real models between them."""

import asyncio
import shutil
import weakref
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from foreword.remote import holdings, tasks
from foreword.remote.fleet import Fleet
from foreword.remote.machines import FailedError
from foreword.remote.worker import Worker
from foreword.settings import Settings
from foreword_models.catalog.shelf import Shelf
from foreword_models.errors import NoWorkerError
from foreword_models.pool import ModelPool
from foreword_models.prediction.request import Request
from foreword_studies.simulation.direct import decision, suggester_for
from tests.support.models import SMOLLM, T5
from tests.support.server import PATIENCE_SECONDS
from tests.support.translating import loaded, spied
from tests.support.workers import NATS_SERVER, NO_BROKER, Broker, until

pytestmark = pytest.mark.skipif(not NATS_SERVER, reason=NO_BROKER)
SOURCE = "translate English to French: The house is small and the garden is large."


class Lab(AsyncExitStack):
    def __init__(self, settings):
        super().__init__()
        self.settings = settings

    def server(self, **changes):
        fleet = Fleet(replace(self.settings, **changes))
        pool = ModelPool(Shelf(self.settings.models), 1, fleet.load)
        fleet.start()
        self.push_async_callback(pool.close)
        self.push_async_callback(fleet.close)
        return fleet, pool

    def worker(self, **changes):
        worker, stop = Worker(replace(self.settings, **changes)), asyncio.Event()
        running = asyncio.create_task(worker.run(stop))
        self.push_async_callback(asyncio.wait_for, running, PATIENCE_SECONDS)
        self.callback(stop.set)
        return worker


@pytest.fixture
def in_lab(tmp_path, shelf):
    async def run(test):
        patient = {"own_inference": False, "worker_timeout_seconds": PATIENCE_SECONDS}
        async with Lab(Settings(nats=broker.url, models=shelf.root, workers=1, **patient)) as lab:
            await test(lab)

    with Broker(tmp_path) as broker:
        yield lambda test: asyncio.run(run(test))


async def serving(fleet, count):
    await until(lambda: sum(bool(each.hello.models) for each in fleet.workers.values()) == count)


def engine_of(worker):
    [held] = worker.holdings.held.values()
    return held.engine


def steps(call, count, meanwhile=lambda _: None):
    seen = []

    def on_step(node):
        seen.append(node)
        meanwhile(len(seen))
        return len(seen) < count

    call(on_step)
    return seen


def assert_alike(here, there):
    assert [node.likeliest for node in here] == [node.likeliest for node in there]
    for one, other in zip(here, there, strict=True):
        assert np.allclose(one.probabilities, other.probabilities, rtol=1e-3, atol=0)


def test_a_translator_on_workers_is_the_embedded_one_whatever_befalls_them(in_lab, shelf, caplog):
    def compare(local, remote):
        first = steps(partial(local.decode, SOURCE, (), None), 3)
        assert_alike(first, steps(partial(remote.decode, SOURCE, (), None), 3))
        path = tuple(node.likeliest[1] for node in first)
        for before_last in (first[-1], None):
            calls = (partial(each.decode, SOURCE, path, before_last) for each in (local, remote))
            assert_alike(*(steps(call, 3) for call in calls))
        assert remote.score(SOURCE, [path, path[:2]], 1) == local.score(SOURCE, [path, path[:2]], 1)
        np.testing.assert_equal(remote.attention(SOURCE, path), local.attention(SOURCE, path))

    async def suggestions(model):
        with suggester_for(model, "fr") as suggester:
            asking = partial(Request, "The house is small.", after="", scope="phrase")
            return [(await decision(suggester, asking(text))).text for text in ("", "La rés")]

    async def test(lab):
        (fleet, pool), workers = lab.server(), [lab.worker(), lab.worker()]
        model, local = await pool.model(T5), lab.enter_context(loaded(shelf.folder(T5)))
        await serving(fleet, 2)
        await asyncio.to_thread(compare, local.engine, model.engine)
        [home] = [each for each in fleet.workers.values() if each.calls]

        # Requests that no server of ours would make are refused, and the worker goes on.
        call = partial(asyncio.to_thread, home.call, model.scheduler.mark, model.engine.vocabulary)
        for task in (
            tasks.Decode("private words", (10**9,), None),
            tasks.Decode("private words" * 1000, (), None),
            tasks.Score("private words", [], 0),
            tasks.Read((1, 2), 0),
        ):
            with pytest.raises(FailedError):
                await call(task, lambda _: False)
        assert "private" not in caplog.text

        # A call stops at the step that its caller says, on the worker too.
        [worker] = [each for each in workers if each.address == home.hello.sender]
        decode = partial(model.engine.decode, SOURCE, (), None)
        with spied(worker._link, "send") as sent:
            whole = await asyncio.to_thread(steps, decode, 5)
        kinds = [type(message).__name__ for _, message in sent]
        assert [kind for kind in kinds if kind != "Hello"] == ["Step"] * 5 + ["Result"]

        assert await suggestions(model) == await suggestions(local)

        # One that is cut off goes on at the other worker, with no step missing or repeated.
        loop = asyncio.get_running_loop()

        def cut(step):
            if step == 2:
                asyncio.run_coroutine_threadsafe(worker._link.close(), loop).result()
                loop.call_soon_threadsafe(fleet._drop, home, None)

        resumed = await asyncio.to_thread(steps, decode, 5, cut)
        assert [node.likeliest[1] for node in resumed] == [node.likeliest[1] for node in whole]

    in_lab(test)


def test_a_writer_on_a_worker_is_the_embedded_one_and_its_text_is_forgotten(
    in_lab, shelf, monkeypatch
):
    def everything(engine):
        path = engine.vocabulary.encode("\nOnce upon a time there was a little girl who lived in")
        written = []

        def on_token(place, token):
            written.append((place, token))
            return len(written) < 4

        engine.write(path[:4], [path[4:6], path[5:7]], on_token, 0, [path[6:8]])
        nodes = [
            *steps(partial(engine.decode, "A fairy tale.", path, None), 2),
            *steps(partial(engine.follow, path[:4], path[4:]), 2),
            *engine.read(path, 1),  # Together, more than the broker takes at once.
        ]
        return nodes, (written, engine.likelihoods([path]), engine.score("", [path], 2))

    async def test(lab):
        (fleet, pool), worker = lab.server(), lab.worker()
        model, local = await pool.model(SMOLLM), lab.enter_context(loaded(shelf.folder(SMOLLM)))
        here, there = [await asyncio.to_thread(everything, m.engine) for m in (local, model)]
        assert_alike(here[0], there[0])
        assert here[1] == there[1]

        for make_due in (
            fleet.forget_text,
            lambda: monkeypatch.setattr(holdings, "TEXT_SECONDS", 0),
        ):
            knowing = weakref.ref(engine_of(worker))
            await asyncio.to_thread(model.engine.score, "", [(1000, 2000)], 1)
            make_due()
            await until(lambda knowing=knowing: knowing() is None)

    in_lab(test)


def test_only_the_same_model_serves_and_a_trained_one_stays_home(in_lab, shelf, tmp_path, caplog):
    other = Shelf(tmp_path / "models")
    copy = other.folder(T5)

    async def test(lab):
        fleet, pool = lab.server()
        lab.worker(models=other.root)
        model = await pool.model(T5)
        await until(lambda: f"foreword models add {T5}" in caplog.text)

        draft = shutil.copytree(
            shelf.folder(T5), tmp_path / "draft", ignore=lambda *_: ["original"]
        )
        with (draft / "model.bin").open("r+b") as weights:
            weights.seek(30_000_000)
            weights.write(b"other weights")
        other.root.mkdir()
        draft.rename(copy)
        await until(lambda: "another conversion" in caplog.text)
        fleet.timeout_seconds, patience = 0, fleet.timeout_seconds
        with pytest.raises(NoWorkerError):
            model.engine.score(SOURCE, [(1000,)], 0)
        fleet.timeout_seconds = patience
        assert not any(worker.hello.models for worker in fleet.workers.values())

        card = model.engine.card
        type(card)("trained/own", card.kind, card.revision, card.prompts).write(copy)
        pool.offer_trained({"trained/own": copy})
        trained = await pool.model("trained/own")
        assert trained.engine.score(SOURCE, [(1000,)], 0)
        assert [each.mark.name for each in fleet._dispatchers] == [T5]

    in_lab(test)


def test_a_worker_serves_one_server_of_its_own_group(in_lab, caplog, monkeypatch):
    monkeypatch.setattr("foreword.remote.fleet.STRANGER_HELLOS", 2)

    async def test(lab):
        (first, _), worker = lab.server(), lab.worker()
        await until(lambda: first.workers)
        (second, _), (elsewhere, _) = lab.server(), lab.server(nats_group="other")
        outsider = lab.worker(nats_group="other")
        await until(lambda: "work for another server" in caplog.text and elsewhere.workers)
        assert (list(first.workers), second.workers) == ([worker.address], {})
        await first.close()
        await until(lambda: second.workers)
        assert list(elsewhere.workers) == [outsider.address]

    in_lab(test)
