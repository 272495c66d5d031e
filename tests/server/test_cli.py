import httpx
import pytest

from tests.support.server import Server


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["serve", "--port", "0"], "Another Foreword is using"),
        (["serve", "--port", "eighty"], "setting port"),
        (["models", "remove", "absent"], "not installed"),
        (["models", "add", "../no/such/folder"], "neither a folder nor a model name"),
        (["models", "add", "x", "--pair", "French"], "not a language pair"),
        (["sql", "SELECT 1", "--study", "absent"], "no study"),
    ],
)
def test_a_failure_names_its_cause_without_a_traceback(server, arguments, cause):
    result = server.cli(*arguments)
    assert result.returncode != 0
    assert cause in result.stderr.decode()
    assert b"Traceback" not in result.stderr


def test_a_port_in_use_is_explained(server, tmp_path):
    result = Server(tmp_path / "data", tmp_path).cli("serve", "--port", str(server.port))
    assert b"Choose another with --port" in result.stderr


def test_the_generated_token_opens_the_api_and_a_stop_is_clean(tmp_path):
    with Server(tmp_path / "data", tmp_path / "models", FOREWORD_TOKEN="") as server:
        headers = {"Authorization": f"Bearer {server.cli('token').stdout.decode().strip()}"}
        assert httpx.get(f"{server.url}/api/documents", headers=headers).json() == []
        assert server.http.get("/api/documents").status_code == 401
    assert {path.name for path in server.data.iterdir()} <= {
        "ledger.txt",
        "foreword.duckdb",
        "lock",
        "secret.json",
    }
