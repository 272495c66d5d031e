"""The commands as an operator runs them, and what happens when their processes die."""

import subprocess
import sys

import pytest

from tests.support.client import Client
from tests.support.models import T5
from tests.support.server import FOREWORD, Server, eventually
from tests.support.workers import NATS_SERVER, NO_BROKER, Broker, Worker

pytestmark = pytest.mark.skipif(not NATS_SERVER, reason=NO_BROKER)
SECRET = "hunter2hunter2"


class Translator:
    """Each question is in a new segment, so that only a model's call can answer it."""

    def __init__(self, server):
        self.server, self.asked = server, 0
        sources = [f"The zeppelin is {number} metres long." for number in range(200)]
        self.document = server.create(sources, model=T5, scope="word", learn=False)
        self.client = Client(server, self.document)

    def ask(self):
        self.asked += 1
        return self.client.edit(0, "Le ", segment=self.asked)

    def is_helped(self, seq=None):
        return bool(self.client.answer(seq or self.ask())["text"])

    def assert_nothing_is_lost(self):
        self.client.acknowledged()
        texts = [segment["text"] for segment in self.server.segments(self.document)]
        assert texts[1 : self.asked + 1] == ["Le "] * self.asked


def test_workers_come_and_go_while_the_server_does_no_inference(tmp_path, shelf):
    both = {"FOREWORD_NATS_TOKEN": SECRET, "FOREWORD_WORKER_TIMEOUT_SECONDS": "2"}
    with Broker(tmp_path, f"authorization {{token: {SECRET}}}") as broker:
        own = {"FOREWORD_OWN_INFERENCE": "false", "FOREWORD_ERASE_AFTER_SECONDS": "0"}
        first, second = (Worker(tmp_path / n, broker.url, shelf.root, **both) for n in "ab")
        server = Server(tmp_path / "data", shelf.root, FOREWORD_NATS=broker.url, **own, **both)
        with server, first:
            person = Translator(server)
            eventually(person.is_helped)
            with second:
                second.says("Serving")
                first.hang()
                seq = person.ask()
                first.kill()
                assert person.is_helped(seq), "The call that was under way is answered"

                broker.kill()
                seq = person.ask()
                person.client.acknowledged()
                broker.start()
                eventually(person.is_helped)
                person.assert_nothing_is_lost()

                server.http.delete(f"/api/documents/{server.create(text='x')}").raise_for_status()
                second.says("Dropped the text")
                assert second.stop() == 0
                eventually(lambda: "has left" in server.terminal())
    said = first.terminal() + second.terminal() + server.terminal()
    assert SECRET not in said
    assert "zeppelin" not in said
    assert not list(tmp_path.glob("?.data")), "Workers store nothing"


def test_the_server_starts_without_the_broker_and_stands_in_for_what_hangs(tmp_path, shelf):
    with Broker(tmp_path) as broker:
        broker.kill()
        server = Server(tmp_path / "data", shelf.root, FOREWORD_NATS=broker.url)
        with server, Worker(tmp_path / "worker", broker.url, shelf.root) as worker:
            person = Translator(server)
            assert person.is_helped()
            worker.says("cannot be reached")
            broker.start()
            for victim in (worker, broker):
                eventually(lambda: "serves" in server.terminal().rpartition("fallen silent")[2])
                victim.hang()
                assert person.is_helped()
                eventually(lambda: "serves" not in server.terminal().rpartition("fallen silent")[2])
                victim.resume()
            person.assert_nothing_is_lost()
            broker.hang()
            assert worker.stop() == 0
            server.stop()


def test_a_worker_refuses_to_start_without_a_broker_that_it_can_use():
    for arguments, remedy in (
        ([], b"--nats"),
        (["--nats", f"ftp://{SECRET}@localhost"], b"tls://"),
    ):
        result = subprocess.run([*FOREWORD, "worker", *arguments], capture_output=True)
        assert result.returncode
        assert remedy in result.stderr
        assert b"Traceback" not in result.stderr
        assert SECRET.encode() not in result.stderr


def test_a_server_without_nats_imports_none_of_this():
    code = "import sys, foreword.cli, foreword.serve; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "foreword.services" in modules
    assert not {"nats", "nkeys", "foreword.remote"} & set(modules)
