"""A document that names no model, against a stand-in for the hub."""

import shutil

import pytest

from tests.support import tiny_models
from tests.support.client import Client
from tests.support.hub import Hub
from tests.support.models import T5
from tests.support.server import Server, eventually

pytestmark = pytest.mark.filterwarnings("ignore:Recommended")
EN_FR, EN_PT = "Helsinki-NLP/opus-mt-en-fr", "Helsinki-NLP/opus-mt-tc-big-en-pt"
THANKS = ["Thank you very much."]


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    return tiny_models.taught_marian(tmp_path_factory.mktemp("taught") / "model")


@pytest.fixture
def with_t5(tmp_path, shelf):
    shutil.copytree(shelf.folder(T5), tmp_path / "models" / shelf.folder(T5).name)


def serving(tmp_path, hub):
    return Server(tmp_path / "data", tmp_path / "models", **hub.environment(tmp_path))


def line(server, document):
    return " ".join(server.http.get(f"/documents/{document}/model").text.split())


def test_a_refusal_leads_to_t5_on_the_open_socket_and_is_remembered(tmp_path, shelf):
    with Hub({T5: shelf.folder(T5)}, refusal=403) as hub, serving(tmp_path, hub) as server:
        document = server.create(THANKS, scope="word")
        with Client(server, document) as client:
            client.answer(client.edit(0, "Merci beau"))
            eventually(lambda: f"{T5}: ready" in server.terminal())
            assert client.answer(client.caret(10))["text"] == "coup"
        server.stop()
        hub.asked.clear()
        server.start()
        server.http.get(f"/documents/{document}").raise_for_status()
        said = f"Using t5-small. The hub refused {EN_FR} (403)."
        eventually(lambda: said in line(server, document))
        assert not hub.asked
        server.http.post(f"/documents/{document}/model").raise_for_status()
        eventually(lambda: hub.asked == [EN_FR] and said in line(server, document))


@pytest.mark.usefixtures("with_t5")
@pytest.mark.long
def test_t5_serves_through_an_outage_and_a_download_and_then_opus_takes_over(tmp_path, taught):
    with Hub({}, refusal=500) as hub, serving(tmp_path, hub) as server:
        document = server.create(["The train leaves at 9."], scope="word")
        eventually(lambda: "The hub answered 500" in line(server, document))
        assert not server.cli("models", "list").stderr

        hub.models[EN_FR] = taught
        hub.flowing.clear()
        with Client(server, document) as client:
            assert client.answer(client.caret(0))["text"] == "Le"
            eventually(lambda: "Using t5-small. Fetching opus-mt-en-fr" in line(server, document))
            hub.flowing.set()
            eventually(lambda: f"{EN_FR}: ready" in server.terminal())
            assert client.answer(client.edit(0, "O "))["text"] in ("comboio", "trem")
        assert "t5" not in line(server, document)


def test_a_region_picks_its_token_and_a_model_is_removed_while_in_use(tmp_path, taught):
    source = ["The train leaves at 9."]
    with Hub({EN_PT: taught}, refusal=403) as hub, serving(tmp_path, hub) as server:
        brazil, portugal = (
            server.create(source, ("en-GB", target), scope="word") for target in ("pt-BR", "pt-PT")
        )
        with Client(server, brazil) as first, Client(server, portugal) as second:
            eventually(lambda: f"{EN_PT}: ready" in server.terminal())
            assert first.answer(first.edit(0, "O "))["text"] == "trem"
            assert second.answer(second.edit(0, "O "))["text"] == "comboio"

            hub.models.clear()
            asked = first.edit(2, "trem ")
            server.http.delete("/models", params={"name": EN_PT}).raise_for_status()
            first.answer(asked)
            assert first.answer(first.caret(2))["id"] is None
            eventually(lambda: "memory and glossary alone" in line(server, brazil))
