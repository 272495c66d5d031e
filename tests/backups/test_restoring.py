"""A lab's server is backed up while people work. Some of them then leave, and it is restored."""

import itertools
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from zipfile import ZipFile

import duckdb
import pytest

from foreword.accounts import Keys
from foreword.backups.making import back_up
from foreword.backups.restoring import restore
from foreword.errors import BadInputError
from foreword.settings import Settings
from foreword_models.catalog.card import CARD_FILE
from tests.backups.make_format import sound
from tests.support.accounts import member
from tests.support.aloud import Speaker, add_aloud_study
from tests.support.backups import fingerprint, holds, tables_of
from tests.support.client import Client
from tests.support.raters import Rater
from tests.support.rating import add_round
from tests.support.server import Server
from tests.support.sounds import to_pcm
from tests.support.studies import Guest, add_study

LEAVERS_TEXTS = ("withdrawnzq", "removedzq", "studyzq")
CONSENT = {"text": "We record your voice.", "audio": "required", "training": "optional"}
LEFT_OUT = {"participant": 1, "rater": 1, "account": 1, "study": 1, "round": 1, "role": 1}
LEFT_OUT |= {"consent": 2, "credential": 3, "model": 2}


def add_model(folder, name, scope, source_project, source_owner):
    """Rows and files as a run leaves them. Nothing here loads the weights."""

    with duckdb.connect(folder / "foreword.duckdb") as db:
        db.execute(
            """INSERT INTO trained_models VALUES (?, ?, '', 'owner', '', 'base', '', NULL, '{}',
                now(), 'offered', 1, 0, 1, NULL, [], [], NULL, NULL)""",
            [f"trained/{name}", scope],
        )
        source = [f"trained/{name}", source_project, source_owner]
        db.execute("INSERT INTO trained_sources VALUES (?, 'document', 'd', ?, ?)", source)
    (weights := folder / "trained" / name / "model").mkdir(parents=True)
    for file in ("model.bin", CARD_FILE):
        (weights / file).write_text(f"weights of {name}")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    (folder / "backups").mkdir()
    lab = SimpleNamespace(folder=folder, file=folder / "backups/monday.zip")
    with Server(folder / "data", folder / "models") as server:
        lab.server = server
        lab.study = add_aloud_study(server, speech={"transcribe": False}, consent=CONSENT)
        lab.leaver = Speaker(server, lab.study).begin().say(sound())
        lab.leaver.client.edit(0, "withdrawnzq")
        lab.leaver.finish()
        lab.fickle = Guest(server, lab.study).consent("audio", "training")
        lab.closed_study, lab.doomed_study = add_study(server), add_study(server)
        Guest(server, lab.closed_study).consent().write("In a closed study")
        Guest(server, lab.doomed_study).consent().write("studyzq")
        lab.colleague, lab.removed = member(server, "owner"), member(server)
        lab.removed.draft("removedzq")
        lab.colleague.draft("A colleague's")
        [[project]] = lab.colleague.sql("SELECT id FROM projects")
        lab.colleague.ask("PUT", consent := f"/api/training-consents/{project}")
        lab.tokens = [lab.colleague.ask("POST", "/api/tokens", name=name) for name in "ab"]
        server.stop()
        add_model(server.data, "kept", "project", "another", "owner")
        add_model(server.data, "team", "team", project, lab.colleague.id)
        add_model(server.data / "studies" / lab.study, "study", "study", None, lab.leaver.id)
        (server.data / "tables").mkdir()
        (server.data / "tables/own.toml").write_text("# Tables")
        server.start()
        round, doomed_round = (add_round(server, study=lab.study) for _ in "ab")
        lab.raters = [Rater(server, round.link).read() for _ in "ab"]
        for rater in lab.raters:
            rater.choose(rater.state()["next"])
        server.http.delete(f"/api/documents/{server.create(text='deletedzq', mode='off')}")
        back_up_while_people_work(lab)
        lab.refusal = server.cli("restore", lab.file)

        lab.leaver.http.post(f"{lab.leaver.link}/withdraw").raise_for_status()
        lab.fickle.http.post(f"{lab.fickle.link}/withdraw/training").raise_for_status()
        lab.raters[0].http.post(f"{lab.raters[0].link}/withdraw").raise_for_status()
        lab.colleague.ask("DELETE", consent)
        lab.colleague.ask("DELETE", f"/api/tokens/{lab.tokens[0]['id']}")
        lab.colleague.ask("DELETE", "/api/browsers")
        server.http.patch(f"/api/people/{lab.colleague.id}", json={"role": "writer"})
        for path in (
            f"people/{lab.removed.id}",
            f"studies/{lab.doomed_study}",
            doomed_round.api[5:],
        ):
            server.http.delete(f"/api/{path}").raise_for_status()
        server.create(text="Written after the backup", mode="off")
    shutil.copytree(server.data, folder / "tuesday")
    return lab


def back_up_while_people_work(lab):
    server, is_over = lab.server, threading.Event()
    lab.draft, lab.speaker = server.create(mode="off"), Speaker(server, lab.study).begin()
    lab.keys = 0

    def work(is_under_way):
        with Client(server, lab.draft) as client, lab.speaker.client:
            for n in itertools.takewhile(lambda _: not is_over.is_set(), itertools.count()):
                client.edit(n, str(n % 10))
                client.acknowledged()
                lab.speaker.upload(sound(), n, n / 4).raise_for_status()
                lab.keys = n + 1
                is_under_way.set()
                is_over.wait(0.1)

    with ThreadPoolExecutor() as threads:
        working = threads.submit(work, is_under_way := threading.Event())
        try:
            assert is_under_way.wait(60)
            lab.acknowledged, done = lab.keys, server.cli("backup", lab.file)
        finally:
            is_over.set()
        working.result()
    assert (done.returncode, done.stderr) == (0, b"")
    assert lab.keys > lab.acknowledged


def restored(lab, data, *ledgers, file=None, **options):
    since = restore(
        Settings(data=data, models=lab.folder / "models"), file or lab.file, ledgers, **options
    ).since
    return +since.left_out, since.sources


def test_a_running_server_is_not_restored_over(lab):
    assert lab.refusal.returncode
    assert b"Stop it before you restore" in lab.refusal.stderr


def test_a_backup_has_no_deleted_text_and_the_ledger_no_text_at_all(lab):
    with ZipFile(lab.file) as backup:
        held = b"".join(map(backup.read, backup.namelist()))
    assert b"removedzq" in held
    assert b"deletedzq" not in held
    lines = (lab.folder / "tuesday/ledger.txt").read_text().splitlines()
    assert {line.split()[1] for line in lines} == {*LEFT_OUT, "folder"} - {"model"}
    assert {tuple(map(len, line.split()))[::2] for line in lines} == {(27, 40)}


def test_everything_comes_back_but_those_who_left_even_over_damaged_databases(lab):
    server = lab.server
    for database in server.data.rglob("*.duckdb"):
        database.write_bytes(b"Damaged")
    before = fingerprint(server.data)
    done = server.cli("restore", lab.file, "--without-deleted")
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"Participants who withdrew: 1" in done.stdout
    [aside] = lab.folder.glob("data-before-restore-*")
    assert fingerprint(aside) == before
    assert aside.name.encode() in done.stdout
    for text in (*LEAVERS_TEXTS, "weights of team", "weights of study"):
        assert not holds(server.data, text), text
    assert holds(server.data, "weights of kept")
    assert holds(server.data, "# Tables")
    study = server.data / "studies" / lab.study
    assert [path.name for path in study.glob("people/*")] == [lab.speaker.id]
    rows = tables_of(study / "foreword.duckdb")
    assert not any(rows["participants", "agrees_to_training"])
    assert rows["raters", "rater"] == ["R2"]
    assert set(rows["judgements", "rater"]) == {"R2"}
    [samples] = rows["recordings", "samples"]
    assert samples >= lab.acknowledged * len(sound())

    with server:
        [(_, text)] = server.runs(lab.draft)
        assert len(text) >= lab.acknowledged
        assert ("0123456789" * len(text)).startswith(text)
        assert server.replayed(lab.draft) == server.stored(lab.draft)
        heard = server.http.get(f"{lab.speaker.api}/recordings/1").content[44:]
        assert heard == to_pcm(sound()) * (samples // len(sound()))
        assert ["In a closed study"] in server.sql("SELECT text FROM segments", lab.closed_study)
        links = (lab.leaver.link, lab.raters[0].link, lab.speaker.link, lab.raters[1].link)
        assert [server.http.get(link).status_code for link in links] == [404, 404, 200, 200]
        revoked, kept = (
            server.http.get("/api/account", headers={"Authorization": f"Bearer {it['token']}"})
            for it in lab.tokens
        )
        assert (revoked.status_code, kept.json()["role"]) == (401, "writer")
        assert lab.colleague.get("/api/account").status_code == 401
    assert f"No deletion reaches {aside}" in server.terminal()


def test_on_another_machine_it_learns_from_a_ledger_or_says_that_it_cannot_know(lab, tmp_path):
    data = tmp_path / "data"
    assert restored(lab, data) == ({}, [])
    assert all(holds(data, text) for text in LEAVERS_TEXTS)
    (foreign := tmp_path / "foreign.txt").write_text("Another file")
    with pytest.raises(BadInputError, match="is no ledger"):
        restored(lab, data, foreign)
    assert restored(lab, data, discards=True)[1] == []  # Nor has it learned anything since.
    ledger = shutil.copy(lab.folder / "tuesday/ledger.txt", tmp_path)
    assert restored(lab, data, tmp_path / ledger, discards=True, undeletes=False)[0] == LEFT_OUT
    assert not any(holds(tmp_path, text) for text in LEAVERS_TEXTS)


def test_a_later_backup_is_found_and_what_was_undeleted_stays(lab, tmp_path):
    monday, data = tmp_path / shutil.copy(lab.file, tmp_path), tmp_path / "data"
    back_up(lab.folder / "tuesday", None, tmp_path / "tuesday.zip", False)
    left_out, [source] = restored(lab, data, file=monday)
    assert "tuesday.zip" in source
    assert left_out.keys() == LEFT_OUT.keys() - {"account", "study", "round"}
    assert [holds(data, text) for text in LEAVERS_TEXTS] == [False, True, True]
    back_up(data, None, tmp_path / "wednesday.zip", False)
    assert (
        restored(lab, tmp_path / "new", file=tmp_path / "wednesday.zip", undeletes=False)[0] == {}
    )


def test_without_a_ledger_the_databases_tell_who_withdrew_and_a_new_token_stays(lab, tmp_path):
    shutil.copytree(lab.folder / "tuesday", data := tmp_path / "data")
    (data / "ledger.txt").unlink()
    (keys := Keys(data)).replace_generated_token()
    assert restored(lab, data) == ({"participant": 1, "model": 1}, [])
    assert Keys(data).api_token == keys.api_token
