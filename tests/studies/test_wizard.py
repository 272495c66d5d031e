"""An experimenter in the model's place."""

import json
import re
import sys

import psutil
import pytest

from foreword.editing.discretion import discreet
from foreword.editing.protocol import Progress
from foreword_models.assist import Assist
from tests.support.client import Client
from tests.support.models import SMOLLM, T5
from tests.support.server import eventually
from tests.support.studies import Guest, add_study
from tests.support.watching import THANKS, Watcher, translator


def pause(client, at, cause="pause"):
    """Returns once the server has the request."""
    seq = client.send("request", cause=cause, segment=0, start=at, end=at)
    client.acknowledged()
    return seq


def show(client, answer):
    client.send("shown", suggestion=answer["id"], text=answer["text"])
    client.acknowledged()
    return answer


def test_the_wizard_speaks_into_a_pause_and_sees_what_became_of_it(server):
    guest = translator(server)
    wizard = Watcher(guest)
    with guest.start() as client:
        silence = client.answer(client.edit(0, "Merci b"))
        assert (silence["id"], silence["hurried"]) == (None, True)
        assert "No wizard is with P1" in wizard.board()
        seq = pause(client, 7)
        eventually(lambda: "Alt+1beaucoup" in wizard.now())
        assert "Merci bien du tout" in wizard.now("bien du tout")
        wizard.say("bien du tout")
        first = show(client, client.answer(seq))
        assert first["text"] == "ien du tout"
        through = client.answer(client.edit(7, "i"))
        assert (through["id"], through["text"]) == (first["id"], "en du tout")
        wizard.say("mon ami")
        longer = show(client, client.answer(client.accept(8, "en", first["id"])))
        assert (longer["id"], longer["text"]) == (first["id"], " du tout mon ami")
        client.answer(client.edit(10, ","))

        wizard.say("trop tard", seen={"segment": 0, "caret": 6})
        wizard.say("repris")
        wizard.say("cher")
        last = show(client, client.answer(pause(client, 11)))
        client.send("dismiss", suggestion=last["id"])
        client.acknowledged()
        assert "Dismissed cher Taken back repris Too late trop tard Typed on mon" in wizard.now()
    assert server.sql("SELECT text, origins FROM segments WHERE id = 0", guest.study) == [
        ["Merci bien,", "hhhhhhhhwwh"]
    ]
    query = """SELECT words, fate, model FROM wizard_suggestions
        LEFT JOIN suggestions ON suggestion = suggestions.id ORDER BY said_at"""
    assert server.sql(query, guest.study) == [
        ["bien du tout", "taken", "wizard"],
        ["mon ami", "passed", "wizard"],
        ["trop tard", "late", None],
        ["repris", "withdrawn", None],
        ["cher", "dismissed", "wizard"],
    ]
    with guest.editor() as client:
        client.answer(client.caret(11))
        assert "Dismissed cher" in wizard.now()


def test_somebody_who_asks_waits_for_a_list_or_for_nothing(server):
    guest = translator(server, mode="on-demand", show_confidence=True)
    wizard = Watcher(guest)
    with guest.start() as client:
        client.answer(client.edit(0, "Merci"))
        seq = pause(client, 5, "asked")
        eventually(lambda: "P1 (asking)" in wizard.board())
        refusal = server.http.post(wizard.suggestions, json={"words": "bien"})
        assert "Set a confidence" in refusal.json()["detail"]
        wizard.say("bien | mille fois", confidence=0.6)
        answer = client.answer(seq)
        assert (answer["text"], answer["confidence"], answer["as_list"]) == (" bien", 0.6, True)
        assert answer["alternatives"] == [{"text": " mille fois", "confidence": 0.2}]
        client.answer(client.accept(5, " mille fois", answer["id"]))
        seq = pause(client, 16, "asked")
        eventually(lambda: "P1 (asking)" in wizard.board())
        server.http.delete(wizard.suggestions).raise_for_status()
        assert client.answer(seq)["id"] is None
    query = "SELECT origins FROM segments WHERE id = 0"
    assert server.sql(query, guest.study) == [["h" * 5 + "w" * 11]]


def test_a_switch_ends_an_open_request_and_drops_what_waits(server):
    study = add_study(
        server,
        design={"kind": "within", "switch": "hand", "condition_order": "fixed"},
        conditions={"oz": {"wizard": True, "model": T5}, "real": {"model": T5, "scope": "word"}},
        tasks={"one": THANKS},
    )
    guest = Guest(server, study).consent()
    wizard, path = Watcher(guest), f"/api/studies/{study}/participants/{guest.id}"
    with guest.start() as client:
        client.answer(client.edit(0, "Merci b"))
        seq = pause(client, 7)
        eventually(lambda: "They have paused" in wizard.now())
        client.send("focus", target="page", focused=False)
        client.acknowledged()
        assert wizard.say("bien")["fate"] == "waiting"
        server.http.patch(path, json={"condition": "real"}).raise_for_status()
        assert client.answer(seq)["id"] is None
        assert "no wizard" in server.http.post(wizard.suggestions, json={"words": "x"}).text
        answer = client.answer(client.caret(7))
        client.accept(7, answer["text"], answer["id"])
        client.acknowledged()
    assert server.sql("SELECT fate FROM wizard_suggestions", study) == [["late"]]
    [[origins]] = server.sql("SELECT origins FROM segments WHERE id = 0", study)
    assert re.fullmatch("h{7}m+", origins)


@pytest.mark.skipif(sys.platform != "linux", reason="Limits another process's file size")
@pytest.mark.long
def test_the_origin_outlives_a_kill_an_undo_and_a_reload(own_server):
    server, guest = own_server, translator(own_server)
    with guest.start() as client:
        seq = pause(client, 0)
        eventually(lambda: "They have paused" in Watcher(guest).now())
        _, most = server.process.rlimit(psutil.RLIMIT_FSIZE)
        server.process.rlimit(psutil.RLIMIT_FSIZE, (4096, most))  # So it is never committed.
        Watcher(guest).say("Mille mercis")
        answer = client.answer(seq)
        server.kill()
    server.start()
    with guest.editor() as client:
        client.accept(0, "Mille", answer["id"], proof=answer["proof"])
        undone = {"client": client.id, "seq": client.edit(0, "", 5, cause="undo")}
        client.acknowledged()
    with guest.editor() as client:
        client.edit(0, "Mille", cause="redo", restores=undone)
        client.acknowledged()
    with guest.editor() as client:
        assert client.state["segments"][0]["spans"] == [{"start": 0, "end": 5, "origin": "model"}]
    assert server.sql("SELECT origins FROM segments WHERE id = 0", guest.study) == [["wwwww"]]
    assert server.sql("SELECT choice, model FROM suggestions", guest.study) == [
        ["recovered", "wizard"]
    ]


class Recorder(Client):
    """Keeps every message, in order."""

    def wait(self, *test, **fields):
        if not hasattr(self, "heard"):
            self.heard, receive = [], self.socket.recv
            self.socket.recv = lambda seconds: self.heard.append(receive(seconds)) or self.heard[-1]
        return super().wait(*test, **fields)


def all_that_a_browser_gets(server, has_wizard):
    guest = translator(server, has_wizard, display="inline", show_confidence=True, explain=True)
    facts = guest.enter().complete().page()

    def speak(words):
        if has_wizard:
            client.acknowledged()
            Watcher(guest).say(words, confidence=0.8)

    with Recorder(server, "", path=facts["socket"]) as client:
        client.answer(client.edit(0, "Merci b"))
        client.answer(client.edit(0, "", 7, cause="delete"))
        client.answer(client.edit(0, "Merci b"))
        speak("beaucoup.")
        grey = client.answer(client.send("request", cause="pause", segment=0, start=7, end=7))
        client.answer(client.edit(7, grey["text"][0]))
        client.wait(type="explanation", seq=client.send("explain", suggestion=grey["id"]))
        client.answer(client.accept(8, grey["text"][1:3], grey["id"], proof=grey["proof"]))
        asked = client.caret(0, segment=1, type="request")
        speak("Attention | Gare au vide")
        client.answer(asked)
        for topic in ("matches", "translations", "checks"):
            client.look_up(topic, offset=1)
        client.send("assist", seq=client.seq + 1, assist={})
        client.wait(type="error")
        client.acknowledged()
    with guest.editor() as again:
        messages = [*map(json.loads, client.heard), again.state]
    page = guest.http.get(guest.link, headers={"Accept": "text/html"}).text
    for own in (guest.link, guest.study, guest.id, facts["document_id"]):
        page = page.replace(own, "")
    return messages, page, guest.page()


def shape(value, key=""):
    """All but the words, the numbers, and how many there are."""
    if key == "proof" and value:
        signature, _, body = value.partition(".")
        return [len(signature), *map(shape, json.loads(body))]
    if isinstance(value, dict):
        return [(name, shape(part, name)) for name, part in value.items()]
    if isinstance(value, list):
        return sorted({json.dumps(shape(part)) for part in value})
    if key == "confidence" and value is not None:
        return "percent" if value == round(value, 2) else "finer"
    if key in ("type", "origin", "origins", "source", "length") or isinstance(value, bool | None):
        return value
    return "number" if isinstance(value, int | float) else "text" if value else ""


def test_a_browser_gets_nothing_from_a_wizard_that_it_does_not_get_from_a_model(server):
    oz, oz_page, oz_facts = all_that_a_browser_gets(server, True)
    real, real_page, real_facts = all_that_a_browser_gets(server, False)
    assert oz_page == real_page
    assert shape(oz_facts) == shape(real_facts)
    assert not re.search("wizard|t5|ww", json.dumps([oz, real]) + oz_page, re.I)

    def shapes(messages):
        return {json.dumps([each["type"], field]) for each in messages for field in shape(each)}

    assert shapes(oz) - shapes(real) == set()
    assert {tuple(each) for each in oz} == {tuple(each) for each in real}
    texts, ended = {}, set()
    for each in (each for each in oz if each["type"] == "suggestion"):
        assert each["seq"] not in ended
        assert each["text"].startswith(texts.get(each["seq"], ""))
        texts[each["seq"]] = each["text"]
        ended |= {each["seq"]} if each["done"] else set()
    assert ended == set(texts)


def test_no_explanation_tells_the_model_or_a_hidden_key(server):
    assist = {"model": SMOLLM, "name": "Foreword", "explain": True, "tools": ["sentences"]}
    hidden = {"scope": "word", "temperature": 0.37, "continuations": 1, "boldness": 2}
    conditions = {"only": assist | hidden}
    study = add_study(server, design={"kind": "between"}, conditions=conditions)
    with Guest(server, study).consent().start() as client:
        grey = client.answer(client.edit(0, "Thank you very"))
        told = [client.wait(type="explanation", seq=client.send("explain", suggestion=grey["id"]))]
        seq = client.send("propose", tool="sentences", segment=0, start=14, end=14)
        proposal = client.wait(type="proposal", seq=seq)
        seq = client.send("explain", suggestion=proposal["id"])
        told.append(client.wait(type="explanation", seq=seq))
    prose = [f"{each['source']} {each['sureness']} {each['length']}" for each in told]
    assert all("Foreword" in each for each in prose)
    assert not re.search(r"smol|0\.37|temperature|set to|bolder", " ".join(prose), re.I)


@pytest.mark.parametrize("stage", ["downloading", "loading", "failed"])
def test_progress_does_not_name_a_model(stage):
    told = discreet(Progress(1, stage, f"Cannot install {SMOLLM}.", 40), Assist(), str)
    assert "Smol" not in told.message
    assert told.percent is None


def test_a_study_can_be_deleted_under_a_wizards_hands(server):
    guest = translator(server)
    with guest.start() as client:
        client.answer(client.edit(0, "Merci"))
        assert Watcher(guest).say("bien")["fate"] == "waiting"
        server.http.delete(f"/api/studies/{guest.study}").raise_for_status()
    assert not (server.data / "studies" / guest.study).exists()
