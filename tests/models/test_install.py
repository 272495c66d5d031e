"""Downloading, interrupted or not, and adding folders."""

import json
import re
import shutil

import pytest

from tests.support.client import Client
from tests.support.models import SMOLLM, T5
from tests.support.server import Server, eventually


@pytest.mark.long
def test_an_interrupted_download_breaks_nothing_and_later_starts_need_no_hub(tmp_path, t5_hub):
    with Server(tmp_path / "data", tmp_path / "models", **t5_hub.environment(tmp_path)) as server:
        t5_hub.flowing.clear()
        document = server.create(["Thank you very much."], scope="word")
        with Client(server, document) as client:
            eventually(lambda: re.search(r"downloading [1-4]\d%", server.terminal()))
            assert client.answer(client.edit(0, "Mer"))["id"] is None
            client.acknowledged()
        for process in [*server.process.children(), server.process]:
            process.kill()
        server.process.wait()
        assert server.cli("models", "list").stdout == b""

        t5_hub.flowing.set()
        assert server.cli("models", "add", T5).returncode == 0
        assert len(list((tmp_path / "models").rglob("model.bin"))) == 1
        assert not list((tmp_path / "models").rglob("*.incomplete"))
        requests = t5_hub.requests
        server.start()
        with Client(server, document) as client:
            assert client.answer(client.caret(3))["text"] == "ci"
        assert t5_hub.requests == requests


def test_a_damaged_or_unknown_model_is_refused(tmp_path, t5_hub):
    with Server(tmp_path / "data", tmp_path / "models", **t5_hub.environment(tmp_path)) as server:
        t5_hub.damaged = True
        assert b"arrived damaged" in server.cli("models", "add", T5).stderr
        body = {"kind": "writing", "assist": {"model": "nobody/nothing"}}
        response = server.http.post("/api/documents", json=body)
        assert response.status_code == 422
        assert "The hub answered 404" in response.json()["detail"]
        assert server.cli("models", "list").stdout == b""


def test_a_ctranslate2_folder_is_added_used_and_removed(tmp_path, shelf):
    folder = shutil.copytree(shelf.folder(SMOLLM), tmp_path / "My model")
    for ours in ("foreword.json", "lexicon.npz"):
        (folder / ours).unlink()
    with Server(tmp_path / "data", tmp_path / "models") as server:
        assert server.cli("models", "add", str(folder)).stdout.split() == [b"My-model"]
        assert server.cli("models", "list").stdout.split()[:2] == [b"My-model", b"writing"]
        with Client(server, server.create(model="My-model", scope="word")) as client:
            assert client.answer(client.edit(0, "Once upon a ti"))["text"] == "me"
    (tmp_path / "models/My-model/lexicon.npz").write_text("damaged")
    with server:
        body = {"kind": "writing", "assist": {"model": "My-model"}}
        assert "does not load" in server.http.post("/api/documents", json=body).json()["detail"]
    server.cli("models", "remove", "My-model")
    assert server.cli("models", "list").stdout == b""


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "not a model"),
        ({"config.json": json.dumps({"model_type": "bert"})}, "model_type is bert"),
        ({"config.json": json.dumps({"model_type": "t5"})}, "no model.safetensors"),
        ({"model.bin": "", "vocabulary.json": "[]"}, "no tokenizer"),
    ],
)
def test_a_folder_that_cannot_be_used_says_why(tmp_path, files, cause):
    (folder := tmp_path / "folder").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    result = Server(tmp_path / "data", tmp_path / "models").cli("models", "add", str(folder))
    assert cause in result.stderr.decode()
    assert b"Traceback" not in result.stderr
