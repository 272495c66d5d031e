"""Many people at once: nothing is lost, and whatever waits is bounded."""

import asyncio
import random
import sys
from unittest.mock import Mock

import duckdb
import psutil
import pytest
import uvicorn
from uvicorn.server import ServerState
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from foreword.clock import now
from foreword.editing import protocol
from foreword.editing.acknowledging import Acknowledger
from foreword.editing.session import Session
from foreword.errors import StorageError
from foreword.store import changes, documents, habits, schema
from foreword.text.document import Document
from foreword.text.segment import Segment
from foreword.web.socket_protocol import SocketProtocol
from foreword_models.assist import Assist
from tests.benchmarks import logging_load
from tests.support.client import Client
from tests.support.server import Server

ROOM = 40
CRAMPED = f"""import runpy, foreword.store.writer as writer
writer.MAX_QUEUED_ROWS = {ROOM}
runpy.run_module("foreword", run_name="__main__")"""


def test_the_benchmark_finds_all_there_and_would_notice_if_not(tmp_path, monkeypatch):
    check = Mock(wraps=logging_load.check)
    monkeypatch.setattr(logging_load, "check", check)
    with Server(tmp_path / "data", tmp_path / "models") as server:
        assert logging_load.measure(server, 4, seconds=0.5, gap=0.01) == []
    database, _, people = check.call_args.args
    harms = (
        "DELETE FROM events WHERE seq = 1 AND document_id = ?",
        "UPDATE events SET seq = 1 WHERE seq = 2 AND document_id = ?",
        "UPDATE events SET key = '?' WHERE seq = 1 AND document_id = ?",
        "UPDATE segments SET text = text || '?' WHERE document_id = ?",
    )
    with duckdb.connect(database) as db:
        for harm, person in zip(harms, people, strict=True):
            db.execute(harm, [person.document])
    blamed = [fault.partition(":")[0] for fault in check(*check.call_args.args)]
    assert blamed == [person.document for person in people]


@pytest.mark.skipif(sys.platform != "linux", reason="Limits another process's file size")
def test_sockets_wait_for_a_writer_that_is_behind_and_lose_nothing(tmp_path):
    text = "waiting " * 8
    with Server(tmp_path / "data", tmp_path / "models", (sys.executable, "-c", CRAMPED)) as server:
        ids = [server.create(mode="off") for _ in range(3)]
        clients = [Client(server, id) for id in ids]
        unlimited = server.process.rlimit(psutil.RLIMIT_FSIZE)
        server.process.rlimit(psutil.RLIMIT_FSIZE, (4096, unlimited[1]))
        for client in clients:
            for at, character in enumerate(text):
                client.edit(at, character)
        for client in clients * 2:
            assert client.wait(type="error")["code"] == "storage"
        assert {message["type"] for each in clients for message in each.unread} == {"suggestion"}
        taken = sum(max((m["seq"] for m in each.unread), default=0) for each in clients)
        assert 0 < taken <= ROOM
        server.process.rlimit(psutil.RLIMIT_FSIZE, unlimited)
        for client, id in zip(clients, ids, strict=True):
            with client:
                client.acknowledged()
            assert server.runs(id) == [("human", text)]


def test_a_socket_is_not_read_while_its_last_messages_lie_untaken():
    async def run():
        line = SocketProtocol(uvicorn.Config(Mock(), log_config=None), ServerState(), {})
        line.conn, line.transport = ServerProtocol(state=State.OPEN), Mock()
        frame = Frame(Opcode.TEXT, b"{}").serialize(mask=True)
        for _ in range(3):
            line.data_received(frame)
            await line.receive()
        assert line.transport.mock_calls == []
        line.data_received(frame * 2)
        line.data_received(frame)
        for _ in range(3):
            assert [call[0] for call in line.transport.mock_calls] == ["pause_reading"]
            await line.receive()
        line.transport.resume_reading.assert_called_once()

    asyncio.run(run())


def test_only_what_is_committed_is_acknowledged_and_a_slow_reader_gathers_no_messages():
    writer, unsent = Mock(), []
    acks = Acknowledger(writer, unsent.append)
    for row_id in (11, 15, 16, 20):
        acks.expect(row_id)
    [hear] = writer.watch.call_args.args
    for committed, failure in ((10, None), (15, None), *[(15, StorageError("Full"))] * 3):
        hear(committed, failure)
    assert unsent == [protocol.Ack(2), protocol.Error(None, "storage", "Full")]
    hear(19, None)
    assert (len(unsent), unsent[0].seq) == (2, 3)
    acks.note_sent(unsent[0])
    hear(20, None)
    assert [message.seq for message in unsent] == [3, None, 4]


@pytest.mark.parametrize("seed", range(3))
def test_checkpoints_that_share_a_commit_store_each_documents_latest_state(seed):
    chance, db, sessions = random.Random(seed), duckdb.connect(), []
    schema.migrate(db)
    db.execute("INSERT INTO projects VALUES ('p', 'me', 'Mine', true, now())")
    for id in "abc":
        segments = {n: Segment(n, "one two", " ") for n in range(30)}
        document = Document(id, "translation", "", "en", "fr", Assist(), segments, project_id="p")
        documents.create(db, "me", document, b"")
        sessions.append(Session(document, protocol.Hello("a" * 32)))
    waiting = []
    for step in range(60):
        document = (session := chance.choice(sessions)).document
        place = {"seq": session.last_seq + 1, "t": 0}
        place["segment"] = chance.choice(list(document.segments)[:3])
        edit = protocol.Edit(**place, start=0, end=0, text=f"{step} ", cause="type")
        session.apply(protocol.Join(**place) if chance.random() < 0.15 else edit, now())
        waiting.append(documents.checkpoint(document, step))
        waiting.append(habits.capture(document.id, {}, [(document.revision, "", "")]))
    changes.make(db, [*waiting, habits.capture("deleted", {}, [])])
    words = {listing.id: listing.words for listing in documents.listings(db, "me")}
    for document in (session.document for session in sessions):
        stored = documents.load(db, "me", document.id)
        assert list(stored.segments.items()) == list(document.segments.items())
        assert (stored.revision, stored.clients) == (document.revision, document.clients)
        assert words[document.id] == sum(len(s.text.split()) for s in stored.segments.values())
        assert habits.of_document(db, document.id)[1] == [(document.revision, "", "")]
    assert db.execute("SELECT count(*) FROM habits").fetchall() == [(3,)]


def test_no_batched_change_overtakes_a_plain_one():
    made = []

    def store(_, items):
        made.append(items)

    first, second, third = (changes.Batched(store, item) for item in (1, 2, 3))
    changes.make(None, [first, second, lambda _: made.append("plain"), third])
    assert made == [[1, 2], "plain", [3]]
