"""Data folders of every format: earlier ones open whole, and a later one is left alone."""

import asyncio
import os
import signal
import struct
import subprocess
import sys
from types import SimpleNamespace

import duckdb
import pytest

from foreword.backups.making import back_up
from foreword.backups.restoring import restore
from foreword.errors import StorageError
from foreword.services import open_services
from foreword.settings import Settings
from foreword.store import schema
from foreword.store.database import Database
from tests.backups import make_format as made
from tests.support.backups import KEPT, fingerprint, tables_of, unpack
from tests.support.client import Client
from tests.support.server import Server
from tests.support.sounds import to_pcm

NEWEST = "{}.{}".format(*schema.known_versions())


def test_each_format_has_its_folder():
    assert NEWEST in KEPT, "Run python -m tests.backups.make_format"
    assert {int(name.split(".")[0]) for name in KEPT} == {*range(1, len(schema.MIGRATIONS) + 1)}


@pytest.mark.parametrize("version", KEPT)
def test_a_folder_of_each_format_opens_whole(version, tmp_path):
    facts = unpack(version, tmp_path)
    with Server(tmp_path / "data", tmp_path / "models") as server:
        assert server.runs(facts["draft"]) == made.RUNS
        [segment] = server.segments(facts["job"])
        assert (segment["source"], segment["text"]) == (made.SOURCE, made.TARGET)
        assert server.sql(made.EVENTS) == facts["events"]
        if "memory" in facts:
            memory = server.http.get(f"/api/memories/{facts['memory']}/export")
            assert "La porte est ouverte." in memory.text
            assert server.exported(facts["file"]) == made.SOURCE.encode()
        if "study" in facts:
            token = {"Authorization": f"Bearer {facts['colleagues_token']}"}
            theirs = server.http.get(f"/api/documents/{facts['colleagues_draft']}", headers=token)
            assert theirs.json()["segments"][0]["text"] == made.COLLEAGUES_TEXT
            assert server.sql(made.EVENTS, facts["study"]) == facts["study_events"]
            assert server.http.get(facts["participants_link"]).status_code == 200
            person = f"/api/studies/{facts['study']}/participants/{facts['participant']}"
            assert server.http.get(f"{person}/recordings/1").content[44:] == to_pcm(made.sound())
        with Client(server, facts["draft"], facts["client"]) as client:
            assert client.seq == facts["seq"]
    assert not list(tmp_path.rglob("rewritten*"))


@pytest.mark.parametrize("version", KEPT)
def test_migrating_keeps_every_value(version, tmp_path):
    unpack(version, tmp_path)
    for file in list(tmp_path.rglob("*.duckdb")):
        old = {key: values for key, values in tables_of(file).items() if key[0] != "meta"}
        _ = (database := Database(file)).connection
        database.close()
        new = tables_of(file)
        assert {key: new[key] for key in old} == old
        versions = (*new["meta", "schema_version"], *new["meta", "extension_version"])
        assert versions == schema.known_versions()


def test_a_backup_before_an_upgrade_migrates_nothing_and_its_restore_does(tmp_path):
    unpack("2.0", tmp_path)
    before = fingerprint(data := tmp_path / "data")
    back_up(data, None, tmp_path / "old.zip", False)
    assert fingerprint(data) == before
    restore(Settings(data=tmp_path / "new", models=tmp_path / "models"), tmp_path / "old.zip")
    old, new = (tables_of(tmp_path / it / "foreword.duckdb") for it in ("data", "new"))
    assert (new["events", "text"], new["accounts", "id"]) == (old["events", "text"], [])


def test_a_migration_that_fails_or_is_killed_leaves_the_old_file(tmp_path, monkeypatch):
    unpack("1.0", tmp_path)
    before = fingerprint(data := tmp_path / "data")
    file, rows = data / "foreword.duckdb", tables_of(data / "foreword.duckdb")
    with monkeypatch.context() as patch:
        patch.setattr(schema, "extension", lambda: SimpleNamespace(migrations=["SELECT error('')"]))
        with pytest.raises(StorageError, match="could not be upgraded"):
            _ = Database(file).connection
    assert fingerprint(data) == before

    killed_midway = f"""import os, pathlib, duckdb
from foreword.store import database, schema
first = schema.migrate
schema.migrate = lambda db: (first(db), os.kill(os.getpid(), {int(signal.SIGTERM)}))
database.Database(pathlib.Path({os.fspath(file)!r})).connection"""
    assert subprocess.run([sys.executable, "-c", killed_midway]).returncode
    assert fingerprint(data).items() > before.items()  # With the copy that it was working on.

    crashed = f"""import os, duckdb
db = duckdb.connect({os.fspath(file)!r})
db.execute("UPDATE documents SET title = 'Only in the write-ahead log'")
os._exit(0)"""
    subprocess.run([sys.executable, "-c", crashed], check=True)
    _ = (database := Database(file)).connection
    database.close()
    assert fingerprint(data).keys() == before.keys()
    assert tables_of(file)["events", "text"] == rows["events", "text"]
    assert set(tables_of(file)["documents", "title"]) == {"Only in the write-ahead log"}


@pytest.mark.parametrize(
    ("where", "counter"), [(".", "schema"), ("studies/*", "extension"), ("studies/*", "storage")]
)
def test_a_newer_folder_is_refused_with_not_a_byte_changed(where, counter, tmp_path):
    unpack("4.1", tmp_path)  # So the rest of it is due to be migrated.
    [file] = (data := tmp_path / "data").glob(f"{where}/foreword.duckdb")
    if counter == "storage":
        with file.open("r+b") as raw:
            # The header's checksum is the XOR of its words, each multiplied by this.
            checksum, old = struct.unpack("<QQ", raw.read(16))
            new = old & 0xFFFFFFFF | 9999 << 32
            for word in (old, new):
                checksum ^= word * 0xBF58476D1CE4E5B9 % 2**64
            raw.seek(0)
            raw.write(struct.pack("<QQ", checksum, new))
    else:
        with duckdb.connect(file) as db:  # As a crash leaves it, with the change in DuckDB's log.
            db.execute("PRAGMA disable_checkpoint_on_shutdown")
            db.execute(f"UPDATE meta SET {counter}_version = 99")
    (data / "snapshots").mkdir()
    before = fingerprint(data)

    async def start():
        async with open_services(Settings(data=data, models=tmp_path / "models")):
            pass

    with pytest.raises(StorageError, match="Upgrade Foreword"):
        asyncio.run(start())
    with pytest.raises(StorageError, match="Upgrade Foreword"):
        back_up(data, None, tmp_path / "backup.zip", False)
    assert fingerprint(data) == before
