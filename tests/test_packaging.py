"""The project as a newcomer installs it: from git, outside the checkout, with no Node at hand."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.support.client import Client
from tests.support.hub import Hub
from tests.support.models import T5
from tests.support.server import Server

ROOT = Path(__file__).parents[1]


@pytest.mark.long
def test_an_install_from_git_converts_and_serves_without_torch(tmp_path, monkeypatch):
    for variable in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(variable, raising=False)

    def run(*command, **options):
        return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout

    repository = tmp_path / "repository"
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
        run("git", *command, cwd=repository)

    venv.create(tmp_path / "environment")
    programs = tmp_path / "environment" / ("Scripts" if sys.platform == "win32" else "bin")
    (decoys := tmp_path / "decoys").mkdir()
    for name in ("node", "npm"):
        (decoys / name).write_text("#!/bin/sh\nexit 1\n")
        (decoys / name).chmod(0o755)
    without_node = os.environ | {"PATH": f"{decoys}{os.pathsep}{os.environ['PATH']}"}
    pip = (sys.executable, "-m", "pip", "--python", tmp_path / "environment")
    run(*pip, "install", "--no-compile", f"git+{repository.as_uri()}", env=without_node)
    assert "torch" not in run(*pip, "list")
    shutil.rmtree(repository, ignore_errors=True)

    command = (programs / "foreword",)
    with (
        Hub() as hub,
        Server(
            tmp_path / "data", tmp_path / "models", command, **hub.environment(tmp_path)
        ) as server,
    ):
        document = server.create(["Thank you very much."], model=T5, scope="word")
        with Client(server, document) as client:
            assert client.answer(client.edit(0, "Merci beau"))["text"] == "coup"
        for path in ("/", f"/documents/{document}", "/static/editor.js", "/static/licences.txt"):
            assert len(server.http.get(path).raise_for_status().content) > 1000
        assert server.sql("SELECT count(*) FROM document_measures") == [[1]]
