"""Backups that must be refused, and commands that are cut short."""

import hashlib
import itertools
import json
import os
import random
import shutil
from zipfile import ZipFile

import duckdb
import pytest

from foreword.accounts import Keys
from foreword.backups import archive, making, swapping
from foreword.backups.holding import held
from foreword.backups.ledger import Ledger, read_lines
from foreword.backups.restoring import restore
from foreword.errors import BadInputError, ForewordError
from foreword.settings import Settings
from tests.support.backups import fingerprint, unpack


@pytest.fixture
def data(tmp_path):
    unpack("4.1", tmp_path)
    return tmp_path / "data"


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    unpack("4.1", folder := tmp_path_factory.mktemp("good"))
    making.back_up(folder / "data", None, folder / "backup.zip", False)
    return folder / "backup.zip"


def altered(good, path, files=(), is_listed=True, **manifest):
    with ZipFile(good) as old, ZipFile(path, "w") as new:
        listed = json.loads(old.read(archive.MANIFEST)) | manifest
        for name, content in ({it: old.read(it) for it in listed["files"]} | dict(files)).items():
            new.writestr(name, content)
            if is_listed:
                digest = hashlib.sha256(content).hexdigest()
                listed["files"][name] = {"bytes": len(content), "sha256": digest}
        new.writestr(archive.MANIFEST, json.dumps(listed))


def test_a_bad_backup_is_refused_and_nothing_is_touched(good, data, tmp_path):
    bad, whole = tmp_path / "given/bad.zip", good.read_bytes()
    bad.parent.mkdir()
    shutil.copy(data / "foreword.duckdb", newer := tmp_path / "newer.duckdb")
    with duckdb.connect(newer) as db:
        db.execute("UPDATE meta SET schema_version = 99")
    study = next(data.glob("studies/*")).relative_to(data).as_posix()
    outside = ("../out", "tables/../../../../out", f"{tmp_path}/out", "tables/..\\out", "lock")

    def emptied():
        with ZipFile(good) as old, ZipFile(bad, "w") as new:
            listed = json.loads(old.read(archive.MANIFEST)) | {"files": {}}
            new.writestr(archive.MANIFEST, json.dumps(listed))

    cases = [
        ("not a backup", lambda: bad.write_bytes(b"")),
        ("end is missing", lambda: bad.write_bytes(whole[: len(whole) // 2])),
        ("not a backup", lambda: ZipFile(bad, "w").close()),
        ("damaged", lambda: bad.write_bytes(whole[:900] + bytes(9) + whole[909:])),
        ("another size", lambda: altered(good, bad, {"secret.json": b"{}"}, is_listed=False)),
        ("checksum", lambda: altered(good, bad, {"secret.json": bytes(78)}, is_listed=False)),
        ("another secret", lambda: altered(good, bad, {"secret.json": b"{}"})),
        ("has no foreword.duckdb", emptied),
        ("newer Foreword", lambda: altered(good, bad, format=2, began_at=None)),
        ("newer", lambda: altered(good, bad, {f"{study}/foreword.duckdb": newer.read_bytes()})),
        ("database", lambda: altered(good, bad, {"foreword.duckdb": b"Not one" * 999})),
        *(("no place", lambda name=name: altered(good, bad, {name: b"x"})) for name in outside),
    ]

    bad.touch()
    before = fingerprint(tmp_path) | {"given/bad.zip": None}
    for words, make in cases:
        make()
        with pytest.raises(ForewordError, match=words):
            restore(Settings(data=data, models=good.with_name("models")), bad)
        assert fingerprint(tmp_path) | {"given/bad.zip": None} == before, words


def test_a_changed_byte_is_noticed_or_does_no_harm(good, tmp_path):
    def contents(path):
        shutil.rmtree(folder := tmp_path / "unpacked", ignore_errors=True)
        folder.mkdir()
        with archive.reading(path) as backup:
            backup.unpack(folder)
        return fingerprint(folder)

    whole, expected, chance, refused = good.read_bytes(), contents(good), random.Random(1), 0
    for _ in range(60):
        changed = bytearray(whole)
        changed[chance.choice([chance.randrange(len(whole)), -chance.randrange(1, 1500)])] ^= 0x55
        (tmp_path / "changed").write_bytes(changed)
        try:
            assert contents(tmp_path / "changed") == expected
        except BadInputError:
            refused += 1
    assert refused > 30


def test_a_backup_is_whole_or_absent_and_replaces_nothing_unasked(data, tmp_path, monkeypatch):
    (file := tmp_path / "backup.zip").write_text("An earlier one")
    before = fingerprint(tmp_path)
    for path, words in [
        (file, "exists"),
        (data / "in.zip", "elsewhere"),
        (tmp_path, "Name a file"),
    ]:
        with pytest.raises(BadInputError, match=words):
            making.back_up(data, None, path, False)
    with pytest.raises(BadInputError, match="holds no data"):
        making.back_up(tmp_path / "mistyped", None, file, True)
    with monkeypatch.context() as patch:
        patch.setattr(making.layout, "files_beside", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            making.back_up(data, None, file, True)
    assert fingerprint(tmp_path) == before
    making.back_up(data, None, file, True)
    assert ZipFile(file).testzip() is None
    assert os.name != "posix" or file.stat().st_mode & 0o777 == 0o600


def test_a_study_that_is_deleted_during_a_backup_is_not_restored_in_part(data, monkeypatch):
    add = archive.Packer.add

    def delete_meanwhile(packer, name, source):
        add(packer, name, source)
        if name.endswith("/foreword.duckdb"):
            shutil.rmtree((data / name).parent)

    monkeypatch.setattr(archive.Packer, "add", delete_meanwhile)
    listed = making.back_up(data, None, data.with_name("backup.zip"), False).files
    assert sorted(listed) == ["foreword.duckdb", "ledger.txt", "secret.json"]


class Killed(BaseException):
    pass


@pytest.mark.parametrize("discards", [False, True])
def test_a_restore_that_is_killed_at_any_step_leaves_the_old_or_the_new(discards, tmp_path):
    def fill(folder, word, *names):
        for name in ("foreword.duckdb", "secret.json", "studies/a/study.json", *names):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(word)
        return fingerprint(folder)

    def dying(real, steps, fatal):
        def step(*args, **kwargs):
            if next(steps) >= fatal:
                raise Killed
            return real(*args, **kwargs)

        return step

    outcomes = []
    for fatal in itertools.count():
        data, steps = tmp_path / str(fatal) / "data", itertools.count()
        old = fill(data, "old", "foreword.duckdb.wal", "trained/x/model/model.bin")
        new = fill(swapping.place_to_unpack(data), "new", "tables/own.toml")
        (data / "notes.txt").write_text("The operator's")
        with pytest.MonkeyPatch.context() as patch:
            for name in ("rename", "replace", "rmdir", "unlink", "mkdir"):
                patch.setattr(os, name, dying(getattr(os, name), steps, fatal))
            try:
                swapping.commit(data, discards)
                swapping.finish(data)
                break
            except Killed:
                pass
        with held(data):
            (data / "notes.txt").unlink()
            outcomes.append(is_new := fingerprint(data) == new)
            aside = [fingerprint(it) for it in data.parent.iterdir() if it != data]
            assert is_new or fingerprint(data) == old
            assert aside == [old] * (is_new and not discards)
    assert outcomes == sorted(outcomes)
    assert 1 < outcomes.count(False) < outcomes.count(True)


def test_the_ledger_outlasts_a_torn_line_and_a_failed_write(tmp_path):
    ledger, path = Ledger(tmp_path, Keys(tmp_path)), tmp_path / "ledger.txt"
    path.mkdir()
    ledger.note("participant", "first")
    path.rmdir()
    ledger.flush()
    path.write_bytes(path.read_bytes() + path.read_bytes()[:50])
    ledger.note("rater", "second")
    saved_on_windows = b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n")
    lines, damaged = read_lines(saved_on_windows)
    assert ([line.kind for line in lines], damaged) == (["participant", "rater"], 1)
