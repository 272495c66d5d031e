"""Settings from a file, the environment and flags."""

import os
import subprocess
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from foreword.errors import BadInputError
from foreword.settings import Settings
from tests.support.server import FOREWORD

SECRET = "canary-0123456789"


@pytest.fixture
def file(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("FOREWORD_")]:
        monkeypatch.delenv(name)
    path = tmp_path / "settings.toml"
    path.touch()
    monkeypatch.setenv("FOREWORD_CONFIG", str(path))
    return path


def test_a_flag_beats_a_variable_and_that_beats_the_file(file, monkeypatch):
    file.write_text("port = 0\nworkers = 5\nquery_seconds = 7\ntrain_when_idle = false\ndata = 'd'")
    monkeypatch.setenv("FOREWORD_WORKERS", "6")
    monkeypatch.setenv("FOREWORD_QUERY_SECONDS", "8")
    monkeypatch.setenv("FOREWORD_PORT", "")
    read = Settings.read(query_seconds="9", workers=None)
    assert (read.port, read.workers, read.query_seconds, read.train_when_idle) == (0, 6, 9, False)
    assert (read.data, read.host) == (file.with_name("d"), "127.0.0.1")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_read_the_same_however_they_were_saved(file, encoding):
    file.write_bytes("data = 'Données'\r\ntoken_file = 'token'\r\n".encode(encoding))
    file.with_name("token").write_bytes(f"{SECRET}\r\n".encode(encoding))
    read = Settings.read()
    assert (read.data.name, read.token) == ("Données", SECRET)
    assert SECRET not in repr(read)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "public-url = 'https://a'",
            "'public-url', which is not a setting. Did you mean public_url",
        ),
        ("[server]\nport = 1", "no sections"),
        ("port = 70000", r"port is 70000 \(.*settings.toml\). Expected `int` <= 65535"),
        ("port = true", "port is True"),
        ("data = 1", "Give a path"),
        ("log_level = 'loud'", "It can be debug, info"),
        ("train_when_idle = 'perhaps'", "true or false"),
        ("trusted_proxies = '10.0.0.0/8, caddy'", "'caddy' does not appear to be"),
        (f"public_url = 'https://me:{SECRET}@a/b'", "with no path"),
        (f"token = {SECRET}", "not TOML.*line 1"),
        (f"token = ['{SECRET}']", "token is not usable"),
        (f"token = '{SECRET}'\ntoken_file = 'a'", "Keep one"),
        (f"token = '{SECRET}'\nmetrics_token = '{SECRET}'", "one of its own"),
        ("metrics_token = 'canary'", "length >= 16"),
        ("token_file = 'absent'", "absent, cannot be read. No such file"),
        (f"token_file = '{os.devnull}'", "the secret alone"),
        pytest.param("#" * 70_000, "65,536 bytes", id="long"),
    ],
)
def test_a_mistake_is_named_and_no_secret_with_it(file, text, cause):
    file.write_text(text)
    with pytest.raises(BadInputError, match=cause) as refusal:
        Settings.read()
    assert "canary" not in str(refusal.value)


VALUES = ["1", "-1", "nan", "1e999", "true", "[]", "{}", "2020-01-01", '"\\u0000"', "'~nobody0'"]
KEYS = ["port", "data", "token_file", "log_level", "query_seconds", "trusted_proxies", "host"]


@settings(suppress_health_check=list(HealthCheck))
@given(st.binary() | st.builds("{} = {}".format, *map(st.sampled_from, (KEYS, VALUES))))
def test_any_file_is_read_or_refused(file, content):
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    with suppress(BadInputError):
        assert isinstance(Settings.read().port, int)


def test_the_command_shows_each_source_and_no_secret(file):
    file.write_text("workers = 3")
    file.with_name("token").write_text(SECRET)
    variables = {"FOREWORD_PORT": "81", "FOREWORD_TOKEN": "canary", "FOREWORD_PROT": "1"}
    flags = ("--token-file", file.with_name("token"), "settings", "--host", "::1")
    shown = subprocess.run(
        [*FOREWORD, *flags], env=os.environ | variables, capture_output=True, text=True, check=True
    )
    rows = {name: rest for name, *rest in map(str.split, shown.stdout.splitlines())}
    assert rows["workers"] == ["3", str(file)]
    assert rows["port"] == ["81", "FOREWORD_PORT"]
    assert rows["host"] == ["::1", "--host"]
    assert rows["token"][:2] == ["(hidden)", "--token-file:"]
    assert rows["metrics_token"] == ["(none)", "default"]
    assert "canary" not in shown.stdout
    assert (
        "FOREWORD_PROT is not a setting, and is ignored. Did you mean FOREWORD_PORT?"
        in shown.stderr
    )


def test_a_flag_reaches_the_server_that_a_command_starts(file):
    file.write_text("data = 'unused'\nmodels = 'models'")
    data = file.with_name("flagged")
    subprocess.run([*FOREWORD, "--data", data, "people", "list"], check=True, capture_output=True)
    assert (data / "foreword.duckdb").exists()
    assert not file.with_name("unused").exists()
