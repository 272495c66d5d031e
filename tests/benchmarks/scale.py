"""Long days and large documents."""

import asyncio
import shutil
import statistics
import time
from itertools import cycle

import click
import duckdb

from foreword_studies.simulation.typist import KEY_GAP_SECONDS
from tests.benchmarks import texts
from tests.benchmarks.runs import scratch_server, with_foreword
from tests.support.client import Client
from tests.support.models import SMOLLM, T5

KEYS_AN_HOUR = 3600 / KEY_GAP_SECONDS
FRAME_TIME = """() => {
    window.frames_ms = [];
    document.addEventListener("keydown", (event) => requestAnimationFrame(() =>
        setTimeout(() => frames_ms.push(performance.now() - event.timeStamp))), true);
}"""


@click.command()
@click.option("--hours", default=1.0)
def soak(hours):
    """Memory over some hours' worth of keys, from a writer and a translator who never pause."""

    async def run(server):
        keys, samples = 0, []

        async def type_on(model, tasks):
            nonlocal keys
            for task in cycle(tasks):
                done = await with_foreword(server, [task], gap=0, model=model, scope="phrase")
                keys += len(done.first)
                if keys >= hours * KEYS_AN_HOUR:
                    return

        typing = asyncio.gather(
            type_on(T5, texts.translation_tasks(500)), type_on(SMOLLM, texts.writing_tasks(90))
        )
        while not (await asyncio.wait([typing], timeout=0.1))[0]:
            samples.append((keys / KEYS_AN_HOUR * 60, server.process.memory_info().rss / 1e6))
        typing.result()
        return samples

    with scratch_server() as server:
        samples = asyncio.run(run(server))
    for start in range(0, round(hours * 60), 10):
        sizes = [size for minute, size in samples if start <= minute < start + 10]
        print(f"minutes {start} to {start + 10}: {_summary(sizes)} MB")


@click.command()
def sizes():
    """Starting, opening and querying as the log grows, and the browser with a long draft."""
    with scratch_server() as server:
        prose = "The rain fell on the town all night, and nobody slept.\n" * 4600
        draft = server.create(text=prose, model=SMOLLM)
        for events in (0, 5_000_000):
            server.stop()
            _lengthen_log(server, draft, events)
            print(f"With {events:,} events in the draft's log:")
            timed("start to /health", server.start)
            timed("open, load the model and suggest", lambda: _suggest(server, draft))
            timed("open 50,000 words", lambda: Client(server, draft).socket.close(), 5)
            timed("first query", lambda: server.sql("SELECT count(*) FROM events"))
            timed("later query", lambda: server.sql("SELECT count(*) FROM events"), 5)
        in_browser(server, {"50,000 words": draft})


def _suggest(server, document):
    with Client(server, document) as client:
        client.answer(client.caret(0))


def _lengthen_log(server, document, events):
    """Key events written straight into the file, since typing them would take days."""
    with duckdb.connect(server.data / "foreword.duckdb") as db:
        db.execute(
            """INSERT INTO events (id, document_id, client, seq, type, t, received_at, key)
            SELECT 1e6 + i, $id, 'earlier', i, 'keydown', random() * 1e6 + i, now(),
                chr(97 + (hash(i) % 26)::INT)
            FROM range($events) t(i)""",
            {"id": document, "events": events},
        )
        db.execute("UPDATE documents SET saved_event = (SELECT max(id) FROM events)")


def in_browser(server, documents):
    from playwright.sync_api import sync_playwright

    from tests.browser.editor import Editor

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(server.link)
        for name, document in documents.items():
            timed(f"page with {name}", lambda d=document: Editor(page, server, d), 3)
            page.wait_for_timeout(2000)
            page.evaluate(FRAME_TIME)
            page.keyboard.type(" and then the people of the town went home again", delay=136)
            times = page.evaluate("frames_ms")
            print(f"  key to painted frame: {_summary(times)} ms")


def _summary(values):
    return f"median {statistics.median(values):.0f}, most {max(values):.0f}"


def timed(name, action, repeats=1):
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - began)
    print(f"  {name}: {1000 * statistics.median(seconds):.0f} ms")
