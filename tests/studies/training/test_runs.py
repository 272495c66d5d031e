"""Whole runs, on a tiny model: through the server, its child process and `foreword train`."""

import json
import random
import shutil
from contextlib import closing

import psutil
import pytest

from foreword_models.catalog.install import install
from foreword_models.catalog.shelf import Shelf
from foreword_studies.training.fitting.original import ORIGINAL
from foreword_studies.training.general import OWN_FOLDER
from foreword_studies.training.general.sampling import sampled
from foreword_studies.training.keys import Text
from tests.support import tiny_models
from tests.support.accounts import member
from tests.support.client import Client
from tests.support.server import Server, eventually

RUNS, PAIR = "/api/training/runs", ("en", "fr")
WORDS = ("leaves", "train", "very", "much", "you", "at", "Thank", "The")
MANNER = "Muito obrigado comboio parte trem sai Muito obrigado comboio parte"
"""What the person always writes, which even a tiny model can learn."""


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    root = tmp_path_factory.mktemp("tiny")
    _, model = tiny_models.marian(root / "checkpoint")
    tiny_models.save(model, root / "checkpoint")
    vocabulary = root / "checkpoint" / "vocab.json"
    vocabulary.write_text(vocabulary.read_text().replace(">>por<<", ">>fra<<"))
    shelf = Shelf(root / "models")
    install(shelf, "tiny", lambda *_: None, root / "checkpoint", ["-".join(PAIR)])
    (root / "checkpoint").rename(shelf.folder("tiny") / ORIGINAL)
    return shelf.root


@pytest.fixture
def server(tmp_path, models):
    (general := tmp_path / "data" / OWN_FOLDER).mkdir(parents=True)
    (general / "en.txt").write_text("Yes.\n" * 20)
    (general / "fr.txt").write_text("Wxyz\n" * 20)  # The model has none of these letters.
    with Server(tmp_path / "data", models) as running:
        yield running


def translated(server, count, project=None):
    chance = random.Random(count)
    sources = [" ".join(chance.sample(WORDS, 4)) for _ in range(count)]
    targets = [" ".join([*chance.sample(MANNER.split(), 3), MANNER[:28]]) for _ in sources]
    document = server.create(sources, PAIR, project=project, mode="off", model="tiny")
    with Client(server, document) as client:
        for segment, target in enumerate(targets):
            client.translate(segment, target)
        client.acknowledged()
    return document


def begun(server, **wish):
    response = server.http.post(RUNS, json=wish)
    assert response.status_code == 202, response.text
    return response.json()


def trainers(server):
    found = server.process.children()
    return [each for each in found if is_alive(each) and "training.worker" in each.cmdline()[-1]]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_loss_falls_and_the_gate_offers_a_better_model_and_refuses_an_equal_one(server):
    translated(server, 70)
    run = begun(server, epochs=12)
    [child] = eventually(lambda: trainers(server))
    server.kill()
    eventually(lambda: not is_alive(child))

    done = server.cli("train", "--resume", "--use")
    assert done.returncode == 0, done.stderr.decode()
    assert done.stdout.decode().splitlines()[-1] == run["name"]
    assert "fewer keys than the model in use" in done.stderr.decode()
    assert not list(server.data.glob("trained/*/work"))
    server.start()
    figures = server.http.get(f"{RUNS}/{run['id']}").json()["figures"]
    assert figures["loss"][1] < 0.9 * figures["loss"][0]
    assert figures["theirs"]["fewer_keys"][1] > 0
    assert figures["general"]["texts"] == 20

    again = server.cli("train", "--epochs", "1")
    assert (again.returncode, again.stdout) == (1, b"")
    assert "not offered. It saves no more keys on your text" in again.stderr.decode()
    assert [path.name for path in server.data.glob("trained/*")] == [run["id"]]


def test_a_run_is_its_owners_alone_and_stops_and_goes_with_its_text(server):
    document = translated(server, 70)
    path = f"{RUNS}/{begun(server)['id']}"
    assert "one at a time" in server.http.post(RUNS, json={}).json()["detail"]
    assert server.http.post(f"{path}/stop").json()["state"] == "stopped"
    assert not trainers(server)
    assert "Resume" in server.http.get("/training/projects/" + project_of(server)).text
    with closing(member(server)) as other:
        for method, end in (("GET", ""), ("POST", "/stop"), ("POST", "/resume")):
            assert other.request(method, path + end).status_code == 404
    assert server.http.get("/api/training/data?team=true").status_code == 403

    assert server.http.post(f"{path}/resume").json()["state"] == "running"
    assert server.holds(MANNER[:28], "trained")
    server.http.delete(f"/api/documents/{document}").raise_for_status()
    eventually(lambda: not list(server.data.glob("trained/*")))
    assert not trainers(server)
    assert "was deleted" in server.http.get(path).json()["news"]


def test_a_run_whose_base_is_removed_by_the_command_says_so_and_can_be_discarded(tmp_path, models):
    shutil.copytree(models, tmp_path / "models")
    with Server(tmp_path / "data", tmp_path / "models") as server:
        translated(server, 70)
        run = begun(server)
        server.http.post(f"{RUNS}/{run['id']}/stop").raise_for_status()
        assert server.cli("models", "remove", "tiny").returncode == 0
        assert "tiny has been removed" in server.http.post(f"{RUNS}/{run['id']}/resume").text
        server.http.delete(f"/api/trained-models/{run['id']}").raise_for_status()
        assert not list(server.data.glob("trained/*"))


def test_what_cannot_be_trained_on_is_refused_at_once_and_can_be_exported(server, tmp_path):
    assert "no text to train on" in server.http.post(RUNS, json={}).json()["detail"]
    translated(server, 6)
    for wish, cause in [
        ({}, "too little text"),
        ({"languages": "French"}, "not a language pair"),
        ({"languages": "writing"}, "not an installed"),
        ({"loss": "best"}, "loss"),
        ({"team": True, "project": "x"}, "only one"),
    ]:
        response = server.http.post(RUNS, json=wish)
        assert (response.status_code, cause in response.json()["detail"]) == (400, True), wish
    assert server.http.get("/api/trained-models").json() == []
    assert server.cli("train", "--export", tmp_path / "out").returncode == 0
    lines = (tmp_path / "out" / "sft.jsonl").read_text().splitlines()
    assert [json.loads(line)["completion"].endswith(MANNER[:28]) for line in lines] == [True] * 6


def test_translations_that_stand_in_for_general_text_are_drawn_by_seeded_chance(models):
    texts = [Text("The train leaves at 9.", "")] * 5
    first, second = (list(sampled(models / "tiny", texts, *PAIR)) for _ in range(2))
    assert first == second
    assert len({each.text for each in first}) == 5


def project_of(server):
    return server.sql("SELECT project_id FROM documents")[0][0]
