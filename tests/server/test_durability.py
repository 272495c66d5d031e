"""What survives a crash and an upgrade, and what a deletion erases."""

import shutil

import duckdb
import pytest

from foreword.errors import StorageError
from foreword.store import schema
from foreword_models.words import first_word
from tests.support.client import Client
from tests.support.models import T5
from tests.support.server import Server, eventually


def test_a_suggestion_lost_in_a_crash_is_still_the_models(own_server, tmp_path):
    server = own_server
    document = server.create(["Thank you very much."], model=T5, scope="phrase")
    server.stop()
    before = shutil.copytree(server.data, tmp_path / "before")
    server.start()
    with Client(server, document) as client:
        answer = client.answer(client.caret(0))
    # As if the crash had come before the commit: put back the folder from before the suggestion.
    server.kill()
    shutil.rmtree(server.data)
    before.rename(server.data)
    server.start()
    word = first_word(answer["text"])
    with Client(server, document) as client:
        client.accept(0, word, answer["id"])
        client.accept(0, word, answer["id"], proof=answer["proof"])
        client.acknowledged()
    assert server.runs(document) == [("model", word), ("unverified", word)]
    assert server.sql(f"SELECT text FROM suggestions WHERE id = '{answer['id']}'") == [
        [answer["text"]]
    ]


@pytest.mark.parametrize("crash", [False, True])
def test_deleting_erases_the_bytes(own_server, crash):
    server, secret = own_server, "zq7xw"
    kept, doomed = server.create(mode="off"), server.create([secret], mode="off")
    with Client(server, doomed) as client:
        client.edit(0, secret)
        client.acknowledged()
    assert server.sql(f"SELECT count(*) FROM events WHERE text = '{secret}'") == [[1]]
    assert server.holds(secret)
    with Client(server, kept) as client:
        client.answer(client.edit(0, "before"))
        server.http.delete(f"/api/documents/{doomed}").raise_for_status()
        if crash:
            server.kill()
            server.start()
    eventually(lambda: not server.holds(secret))
    with Client(server, kept) as client:
        client.edit(6, " after")
        client.acknowledged()
    assert server.sql("SELECT text FROM events ORDER BY id") == [["before"], [" after"]]
    assert server.sql("SELECT text FROM segments") == [["before after"]]


@pytest.mark.long
def test_more_text_than_fits_the_usual_memory_is_saved_recovered_queried_and_erased(
    tmp_path, shelf
):
    text, count = "😀" * 500_000, 24
    with Server(tmp_path / "data", shelf.root, FOREWORD_ERASE_AFTER_SECONDS="0") as server:
        document, doomed = server.create(["a"] * count, mode="off"), server.create(text="zq7xw")
        with Client(server, document) as client:
            for segment in range(count):
                client.edit(0, text, segment=segment)
            client.acknowledged()
            server.kill()
        server.start()
        server.http.delete(f"/api/documents/{doomed}").raise_for_status()
        assert server.sql("SELECT sum(length(origins)) FROM segments") == [[len(text) * count]]
        eventually(lambda: not server.holds("zq7xw"))


def test_migrations_run_once_each_and_whole():
    db = duckdb.connect()
    schema.migrate(db)
    db.execute("INSERT INTO projects VALUES ('p', 'owner', 'Kept', true, now())")
    later = [*schema.MIGRATIONS, "ALTER TABLE projects ADD COLUMN colour VARCHAR"]
    with pytest.raises(duckdb.Error):
        schema.migrate(db, [*later, "DELETE FROM projects; SELECT error('interrupted')"])
    db.rollback()
    schema.migrate(db, later)
    assert db.execute("SELECT name, colour FROM projects").fetchall() == [("Kept", None)]
    with pytest.raises(StorageError, match="Upgrade Foreword"):
        schema.bring_up_to_date(db)
