"""Letting the typist type with Foreword, through its socket, or with a peer."""

import asyncio
import json
import tempfile
import time
import uuid
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from websockets.asyncio.client import connect

from foreword_models.policy.utility import Costs
from foreword_models.words import inside_word
from foreword_studies.simulation.typist import KEY_GAP_SECONDS, Tally, Typist
from tests.benchmarks.texts import GLANCES
from tests.support.models import installed_models
from tests.support.server import TOKEN, Server


@dataclass
class Run:
    tally: Tally = field(default_factory=Tally)
    first: list = field(default_factory=list)
    done: list = field(default_factory=list)
    leaving: list = field(default_factory=list)
    documents: dict = field(default_factory=dict)
    forecasts: list = field(default_factory=list)
    """What was left to type at each new forecast, and the candidates that were logged for it."""
    shown: list = field(default_factory=list)
    """Each `confidence` that was sent, and whether all of its grey text was right."""
    silent: int = 0
    cpu: float = 0

    def note(self, key, grey, first, done):
        self.first.append(first * 1000)
        self.done.append(done * 1000)
        self.silent += not grey
        if key.leaves_grey_text:
            self.leaving.append(first * 1000)

    def figures(self):
        found = {"keys": len(self.first)}
        for name, values in (("", self.first), ("done ", self.done), ("leaving ", self.leaving)):
            found[f"{name}median ms"], found[f"{name}p95 ms"] = np.percentile(values, [50, 95])
        found["silent %"] = 100 * self.silent / len(self.first)
        found["CPU ms a character"] = 1000 * self.cpu / self.tally.characters
        found["keys saved %"] = 100 * self.tally.keys_saved
        for glance in GLANCES:
            saved = self.tally.time_saved(Costs(glance=glance))
            found[f"time saved % (glance {glance})"] = 100 * saved
        return found


@contextmanager
def scratch_server(*models, **environment):
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "data", installed_models(*models).root, **environment) as server,
    ):
        yield server


def side_by_side(tasks, conditions):
    """A run for each `assist`, at once. Each has its own server, so none learns from another."""

    async def run_all(servers):
        pairs = zip(servers, conditions, strict=True)
        return await asyncio.gather(*(with_foreword(s, tasks, **assist) for s, assist in pairs))

    with ExitStack() as stack:
        servers = [stack.enter_context(scratch_server(each["model"])) for each in conditions]
        return asyncio.run(run_all(servers))


def with_peer(peer, tasks):
    """The peer is called directly and without pauses, both of which favour it."""
    run = Run()
    for task in tasks:
        typist = Typist(task.text, run.tally, task.start)
        grey, _ = peer.complete(task.source, task.text[: task.start])
        cpu = time.process_time()
        while not typist.finished:
            key, pressed = typist.press(grey), time.perf_counter()
            grey, first = peer.complete(task.source, task.text[: typist.position])
            run.note(key, grey, first - pressed, time.perf_counter() - pressed)
        run.cpu += time.process_time() - cpu
    return run


async def with_foreword(server, tasks, gap=KEY_GAP_SECONDS, **assist):
    """Sends what the browser sends: each key going down and up, and each suggestion shown."""
    run = Run()
    for task in tasks:
        source = [task.source] if task.source else None
        document = server.create(
            source, ("en", task.language), task.text[: task.start], **{"learn": False, **assist}
        )
        run.documents[document] = task
        cpu = sum(server.process.cpu_times()[:4])
        async with connect(
            f"ws://127.0.0.1:{server.port}/ws/documents/{document}",
            additional_headers={"Authorization": f"Bearer {TOKEN}"},
            proxy=None,
        ) as socket:
            await (line := Line(socket)).greet()
            await type_on(line, Typist(task.text, run.tally, task.start), run, gap)
        run.cpu += sum(server.process.cpu_times()[:4]) - cpu
        assert server.segments(document)[0]["text"] == task.text
    query = "SELECT document_id, caret, candidates FROM answers WHERE done AND caret = start_offset"
    run.forecasts = [
        (run.documents[document].text[caret:], json.loads(candidates))
        for document, caret, candidates in server.sql(f"{query} AND candidates != '[]'")
        if document in run.documents
    ]
    return run


async def type_on(line, typist, run, gap=KEY_GAP_SECONDS, segment=0):
    await line.send("caret", segment=segment, start=typist.position, end=typist.position)
    answer, _ = await line.answer()
    pressed = time.perf_counter()
    while not typist.finished:
        await asyncio.sleep(pressed + gap - time.perf_counter())
        if answer["confidence"] is not None:
            end = typist.position + len(answer["text"])
            is_right = typist.text[typist.position : end] == answer["text"]
            run.shown.append((answer["confidence"], is_right and not inside_word(typist.text, end)))
        key = typist.press(answer["text"])
        name = key.text if key.action == "type" else "Tab"
        place = {"segment": segment, "start": key.start, "end": key.start, "text": key.text}
        await line.send("keydown", key=name)
        pressed = time.perf_counter()
        if key.action == "type":
            await line.send("edit", cause="type", **place)
        else:
            await line.send("accept", suggestion=answer["id"], **place)
        answer, first = await line.answer()
        run.note(key, answer["text"], first - pressed, time.perf_counter() - pressed)
        if answer["id"]:
            await line.send("shown", suggestion=answer["id"], text=answer["text"])
        await line.send("keyup", key=name)


class Line:
    def __init__(self, socket):
        self.socket, self.seq, self.last = socket, 0, None

    async def greet(self, **more):
        await self.socket.send(json.dumps({"type": "hello", "client": str(uuid.uuid4()), **more}))

    async def send(self, type, **fields):
        self.seq += 1
        event = {"type": type, "seq": self.seq, "t": time.monotonic() * 1000, **fields}
        await self.socket.send(json.dumps(event))

    async def answer(self):
        """The last message for the latest event, and when its first one came."""
        first = None
        while True:
            message = json.loads(await self.socket.recv())
            assert message["type"] != "error", message
            if message["type"] == "suggestion" and message["seq"] == self.seq:
                first = first or time.perf_counter()
                if message["done"]:
                    self.last = message
                    return message, first
