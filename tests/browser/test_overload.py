"""What people get from a machine that has no time for them, and what a study keeps of it."""

import time

import pytest
from playwright.sync_api import expect

from tests.support.client import Client
from tests.support.models import T5
from tests.support.reports import Report
from tests.support.server import eventually
from tests.support.stalling import flagged, overloaded, stalling_server
from tests.support.watching import Watcher, translator

THANKS = "Thank you very much."
GAP = "Please mind the gap between the train and the platform."
TMX = f"""<tmx version="1.4"><header srclang="en"/><body><tu>
<tuv xml:lang="en"><seg>{GAP.replace("platform", "quay")}</seg></tuv>
<tuv xml:lang="fr"><seg>Prenez garde au vide entre le train et le quai.</seg></tuv>
</tu></body></tmx>"""


@pytest.fixture(scope="module")
def server(tmp_path_factory, shelf):
    with stalling_server(tmp_path_factory.mktemp("stalling"), shelf) as running:
        yield running


def test_keys_are_answered_and_kept_and_what_needs_no_model_goes_on(server):
    server.imported("memory.tmx", TMX, "memories")
    document = server.create([THANKS, GAP], model=T5, scope="word", learn=False)
    with Client(server, document) as client:
        assert client.answer(client.edit(0, "Merci b"))["text"] == "eaucoup"
        with overloaded(server):
            through = client.answer(client.edit(7, "e"))
            assert (through["text"], through["busy"]) == ("aucoup", False)
            withheld = client.answer(client.edit(0, "Nous vous rem", 8))
            assert (withheld["text"], withheld["busy"], withheld["hurried"]) == ("", True, True)
            why = client.wait(type="explanation", seq=client.send("explain", suggestion=None))
            assert "busy" in why["source"]
            lent = client.answer(client.edit(0, "Prenez g", segment=1))
            assert (lent["text"], lent["origins"], lent["busy"]) == ("arde", "tttt", True)
            client.acknowledged()
            paused = client.send("request", segment=0, start=13, end=13, cause="pause")
        assert client.answer(paused)["text"] == "ercions"
    assert server.runs(document) == [("human", "Nous vous rem")]
    kinds = f"SELECT shortfall FROM answers WHERE document_id = '{document}' AND shortfall NOTNULL"
    assert server.sql(f"{kinds} ORDER BY id")[-2:] == [["withheld"], ["shortened"]]


def test_the_editor_says_so_and_asks_again_in_a_pause(server, open_editor):
    editor = open_editor(server, server.create([THANKS], model=T5, scope="word", learn=False))
    busy = editor.page.locator("#busy")
    with overloaded(server):
        editor.insert("Nous vous rem")
        expect(busy).to_be_visible()
        editor.announces("The server is busy")
    editor.suggests("ercions")
    expect(busy).to_be_hidden()


@pytest.mark.long
def test_a_study_records_each_kind_and_the_participant_is_not_told(server, tmp_path):
    guest = translator(server, wizard=False, scope="word", explain=True)
    with guest.start() as client:
        with flagged(server, "fail"):
            assert client.answer(client.edit(0, "Merci b"))["text"] == ""
        with overloaded(server):
            withheld = client.answer(client.edit(0, "Nous vous rem", 7))
            assert (withheld["text"], withheld["busy"]) == ("", False)
            why = client.wait(type="explanation", seq=client.send("explain", suggestion=None))
            assert "busy" not in why["source"]
            client.send("request", segment=0, start=13, end=13, cause="pause")
            client.acknowledged()
            time.sleep(0.3)
            client.answer(client.edit(13, "e"))
        assert "Getting less" in (board := Watcher(guest).board())
        assert "4 answers fell short" in board
        client.answer(client.edit(0, "Attention au vide.", segment=1))
        guest.hand_in(client)
    found = server.sql("SELECT condition, kind FROM shortfalls ORDER BY id", guest.study)
    assert found == [["only", kind] for kind in ("unavailable", "withheld", "late", "withheld")]
    eventually(lambda: server.sql("SELECT count(*) FROM counted_participants", guest.study)[0][0])
    assert server.cli("study", "report", guest.study, "--out", tmp_path).returncode == 0
    report = Report((tmp_path / "report.html").read_bytes())
    assert report.table("less than their") == {"only": ["5", "0", "2", "1", "1", "80.0%", "1"]}
    summary = (tmp_path / "report.html").read_text("utf-8").partition('id="participants"')[0]
    assert "80.0% of answers fell short" in summary


def test_a_wizard_who_is_not_there_is_a_shortfall(server):
    guest = translator(server)
    with guest.start() as client:
        client.answer(client.edit(0, "M"))
        Watcher(guest).now()
        client.answer(client.edit(1, "e"))
        client.acknowledged()
    assert server.sql("SELECT caret, kind FROM shortfalls", guest.study) == [[1, "unavailable"]]
