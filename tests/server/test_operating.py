"""What an operator sees of a server: its metrics, its log, and how it stops."""

import json
import subprocess
import sys

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets import ConnectionClosed

from foreword_models.processes import child_command
from tests.support.accounts import member
from tests.support.client import Client
from tests.support.models import T5
from tests.support.server import TOKEN, Server, eventually
from tests.support.studies import Guest, add_study

SCRAPER = "a-token-for-metrics"
QUOTING = """
import asyncio, runpy
from foreword import library
from foreword.editing import session

def refuse(*arguments):
    async def unheard():
        raise KeyError(said)

    said = repr(arguments)
    asyncio.create_task(unheard())
    try:
        int(said)
    except ValueError as error:
        raise ExceptionGroup(said, [LookupError(said)]) from error

create, apply = library.create, session.Session.apply
library.create = lambda *given: (refuse if "zq" in repr(given) else create)(*given)
session.Session.apply = lambda *given: (refuse if "zq" in repr(given) else apply)(*given)
runpy.run_module("foreword", run_name="__main__")
"""


def scraped(server, token=SCRAPER):
    text = server.http.get("/metrics", headers={"Authorization": f"Bearer {token}"}).text
    samples = [it for family in text_string_to_metric_families(text) for it in family.samples]
    return {" ".join([it.name, *it.labels.values()]): it.value for it in samples}


def test_metrics_count_the_work_and_their_token_opens_nothing_else(tmp_path, shelf):
    with Server(tmp_path / "data", shelf.root, FOREWORD_METRICS_TOKEN=SCRAPER) as server:
        with Client(server, server.create(["Thank you very much."], model=T5)) as client:
            for place, letter in enumerate("Mer"):
                client.answer(client.edit(place, letter))
            client.acknowledged()
            found = scraped(server)
        counted = ("sockets", "rows_total events", "answer_seconds_count", "responses_total 201")
        assert [found[f"foreword_{name}"] for name in counted] == [1, 3, 3, 1]
        assert found["foreword_commit_seconds_count"] >= 1
        assert eventually(lambda: scraped(server, TOKEN)["foreword_model_seconds_total"])
        eventually(lambda: scraped(server)["foreword_sockets"] == 0)
        as_scraper = {"Authorization": f"Bearer {SCRAPER}"}
        assert server.http.get("/api/documents", headers=as_scraper).status_code == 401
        assert httpx.get(f"{server.url}/metrics", verify=False).status_code == 401
        assert member(server, "experimenter").get("/metrics").status_code == 403


def test_the_log_says_where_it_failed_and_holds_no_text_token_or_link(tmp_path):
    defaults = {"FOREWORD_LOG_LEVEL": "", "FOREWORD_PRINT_LINK": ""}
    command = (sys.executable, "-c", QUOTING)
    server = Server(tmp_path / "data", tmp_path / "models", command, **defaults)
    server.start()
    try:
        link = server.cli("people", "link").stdout.decode().strip()
        assert httpx.post(link, verify=False).cookies
        made = server.http.post("/api/documents", json={"kind": "writing", "text": "zqdraft"})
        assert made.status_code == 500
        guest = Guest(server, add_study(server)).consent()
        with guest.start() as client:
            client.edit(0, "zqtyped")
            with pytest.raises(ConnectionClosed):
                client.acknowledged()
    finally:
        server.stop()
    log = server.terminal()
    for kind in ("ValueError", "LookupError", "KeyError", "in refuse", "foreword people link"):
        assert kind in log
    for secret in ("zq", TOKEN, "key=", link.rpartition("/")[2], guest.link.rpartition("/")[2]):
        assert secret not in log


def test_a_child_that_fails_does_not_quote_its_input():
    command = child_command("foreword_studies.training.worker")
    done = subprocess.run(command, input=b'{"zq": zq}\n', capture_output=True)
    assert done.returncode == 1
    assert done.stderr.endswith(b"Error\n")
    assert b"workers.py" in done.stderr


def test_sigterm_acknowledges_what_was_taken_and_lets_a_request_end(tmp_path):
    with Server(tmp_path / "data", tmp_path / "models") as server:
        document = server.create(mode="off")
        with Client(server, document) as client:

            def slow_body():
                yield b'{"kind": "writing", "assist": {"mode": "off"}, '
                for place in range(300):
                    client.edit(place, "a")
                client.answer(300)
                server.process.terminate()
                eventually(lambda: client.socket.close_code)
                yield b'"text": "Under way"}'

            late = server.http.post("/api/documents", content=slow_body()).json()["id"]
            heard = [*client.unread]
            with pytest.raises(ConnectionClosed):
                heard.extend(map(json.loads, client.socket))
        acknowledged = max(message["seq"] for message in heard if message["type"] == "ack")
        assert (acknowledged, client.socket.close_code) == (300, 1012)
        assert server.process.wait() == 0
        assert not (server.data / "foreword.duckdb.wal").exists()
        server.start()
        assert server.runs(document) == [("human", "a" * 300)]
        assert server.runs(late) == [("imported", "Under way")]
