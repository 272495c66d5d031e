"""A model that is not as it was installed is never used."""

import random

import pytest

from foreword_models.catalog.card import Card
from foreword_models.catalog.checksums import CHECKSUMS_FILE
from foreword_models.catalog.shelf import Shelf
from foreword_models.engines.embedder import Embedder
from foreword_models.engines.loading import load_engine
from foreword_models.engines.whisper import WhisperEngine
from foreword_models.errors import ModelError
from tests.faults.damage import HARMS, files_of, harmed_copy
from tests.support.client import Client
from tests.support.models import EMBEDDER, SMOLLM, T5, installed_models
from tests.support.server import Server, eventually
from tests.support.sounds import WHISPER

LOADERS = {WHISPER: WhisperEngine, EMBEDDER: Embedder}


def load(folder):
    return load_engine(folder, Card.read(folder))


@pytest.mark.parametrize("name", [T5, SMOLLM, WHISPER, EMBEDDER])
def test_each_harm_to_each_file_is_refused_with_the_remedy(tmp_path, name, request):
    sound, shelf, chance = installed_models(name).folder(name), Shelf(tmp_path), random.Random(1)
    cases = [(file, harm) for file in files_of(sound) for harm in HARMS]
    cases.remove((CHECKSUMS_FILE, "missing"))
    for file, harm in cases if request.config.getoption("full") else chance.sample(cases, 5):
        harmed_copy(sound, shelf.folder(name), file, harm, chance)
        assert shelf.has(name)
        shelf.cards()
        with pytest.raises(ModelError, match=f"does not load.*foreword models remove {name}"):
            LOADERS.get(name, load)(shelf.folder(name))
    shelf.remove(name)


def test_a_model_from_before_checksums_gets_them_at_its_first_use(tmp_path, shelf):
    harmed_copy(shelf.folder(T5), tmp_path, CHECKSUMS_FILE, "missing", None)
    load(tmp_path).close()
    (tmp_path / "config.json").unlink()
    with pytest.raises(ModelError, match=r"config\.json is missing"):
        load(tmp_path)


def test_typing_goes_on_the_page_says_what_to_do_and_that_mends_it(tmp_path, shelf, t5_hub):
    folder, chance = Shelf(tmp_path / "models").folder(T5), random.Random(1)
    with Server(tmp_path / "data", folder.parent, **t5_hub.environment(tmp_path)) as server:
        for file, harm in [("model.bin", "flipped"), ("foreword.json", "garbled")]:
            harmed_copy(shelf.folder(T5), folder, file, harm, chance)
            document = server.create(["Thank you very much."], scope="word")

            def line(document=document):
                return server.http.post(f"/documents/{document}/model").text

            with Client(server, document) as client:
                eventually(
                    lambda file=file: f"{file} is damaged" in server.terminal() or not line()
                )
                assert client.answer(client.edit(0, "Mer"))["id"] is None
                client.acknowledged()
                for page in (f"/documents/{document}/model", "/models"):
                    eventually(lambda page=page: "Remove it" in server.http.get(page).text)
        assert b"foreword.json is damaged" in server.cli("models", "list").stderr
        server.http.delete("/models", params={"name": T5}).raise_for_status()
        with Client(server, server.create(["Thank you."], model=T5, scope="word")) as client:
            assert client.answer(client.edit(0, "Mer"))["text"] == "ci"
