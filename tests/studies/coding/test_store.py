"""The views of coding, and a draft that is overtaken, on a bare database."""

import json
from datetime import datetime

import duckdb
import pytest
from msgspec import structs

from foreword.store.schema import bring_up_to_date
from foreword_studies.store import notes, records, reviews, speech
from foreword_studies.store.coding import codebook, drafts, excerpts, material
from tests.support.rows import NOW, insert


def at(second):
    return datetime(2000, 1, 1, 0, 0, second)


@pytest.fixture
def db():
    """Somebody spoke before and after a switch of condition, in a review and in an interview."""
    db = duckdb.connect()
    bring_up_to_date(db)
    insert(db, "participants", id="p", status="finished")
    insert(db, "documents", id="d", owner="p")
    task = {"document_id": "d", "began_at": at(0), "ended_at": at(20), "conditions": '["a", "b"]'}
    insert(db, "task_runs", participant_id="p", step=1, position=1, **task)
    switch = {"type": "assist", "received_at": at(10), "detail": '{"condition": "b"}'}
    insert(db, "events", document_id="d", **switch)
    playing = {"document_id": "d", "played_at": at(30), "moment_at": at(12), "speed": 0}
    insert(db, "playbacks", participant_id="p", step=2, **playing)
    insert(db, "speech_marks", participant_id="p", step=3, kind="question", happened_at=at(40))
    for line, (step, second) in enumerate([(1, 2), (1, 15), (2, 33), (3, 45)]):
        times = {"began_at": at(second), "ended_at": at(second + 1)}
        said = {"line": line, "step": step, "heard": f"Line {line}", "words": "[]"}
        insert(db, "transcript_lines", participant_id="p", recording=0, **said, **times)
    material.choose(db, list(material.WHOLE_KINDS))
    return db


def drafted(db):
    """All in one theme, with a term from the first remark."""
    read = drafts.unsettled(db, ["speech", "review", "interview"])
    remarks = sorted(json.loads(read), key=lambda remark: remark[1])
    tables = {
        "codes": [{"id": "new", "position": 1, "model": "m"}],
        "code_terms": [{"code": "new", "rank": 1, "term": "word", "remark": remarks[0][0]}],
        "drafted_remarks": [{"remark": id, "code": "new"} for id, _ in remarks],
    }
    return read, {name: json.dumps(rows) for name, rows in tables.items()}


def test_each_excerpt_has_the_condition_of_the_moment_that_it_is_about(db):
    drafts.replace(db, *drafted(db), NOW)
    found = {each.text: each.condition for each in excerpts.of_code(db, "new", 1)[1]}
    assert found == {"Line 0": "a", "Line 1": "b", "Line 2": "b", "Line 3": None}
    assert [each.kind for each in material.one(db, "d")[1]] == ["speech", "review", "speech"]
    assert [each.kind for each in material.one(db, "p")[1]] == ["interview"]


def test_nothing_is_stored_of_somebody_who_withdrew_while_the_draft_was_made(db):
    read, tables = drafted(db)
    db.execute("UPDATE participants SET status = 'withdrawn'")
    drafts.replace(db, read, tables, NOW)
    assert [db.execute(f"FROM {table}").fetchall() for table in tables] == [[], [], []]


def test_a_theme_that_was_confirmed_while_the_draft_was_made_keeps_its_remarks(db):
    read, tables = drafted(db)
    earlier = {name: rows.replace("new", "old") for name, rows in tables.items()}
    drafts.replace(db, read, earlier, NOW)
    codebook.change(db, "old", {}, NOW)
    drafts.replace(db, read, tables, NOW)
    assert [(entry.id, entry.title) for entry in codebook.entries(db)] == [("old", "word")]
    assert excerpts.tallies(db)["old"].drafted == 4


@pytest.mark.parametrize("losing", ["deleted", "merged", "moved"])
def test_a_theme_that_loses_a_subtheme_is_kept_and_stays_model_labelled(db, losing):
    drafts.replace(db, *drafted(db), NOW)
    insert(db, "codes", id="sub", parent="new", model="m", created_at=NOW)
    other = codebook.add(db, "Other", "", None, NOW)
    if losing == "deleted":
        codebook.remove(db, "sub", NOW)
    elif losing == "merged":
        codebook.merge(db, "sub", other, NOW)
    else:
        codebook.change(db, "sub", {"parent": other}, NOW)
    drafts.replace(db, b"[]", dict.fromkeys(("codes", "code_terms", "drafted_remarks"), "[]"), NOW)
    assert [entry.id for entry in codebook.entries(db) if entry.model_labelled] == ["new"]


def test_a_name_leaves_a_title_when_the_last_remark_that_has_it_is_reworded(db):
    said, reworded = "Ann cannot", "She cannot"
    speech.correct(db, "p", 0, 0, said, NOW)
    insert(db, "notes", id="n", participant_id="p", text=said)
    insert(db, "comments", id="c", participant_id="p", document_id="d", text=said)
    insert(db, "codes", id="theme", model="m")
    db.execute(
        f"""INSERT INTO code_terms {material.WITH_VIEWS} SELECT 'theme', rank, term, id, 'p', source
        FROM remarks, (VALUES (1, 'ann'), (2, 'cannot')) terms(rank, term) WHERE text = ?""",
        [said],
    )
    [note], [comment] = (records.load(db, kind) for kind in (notes.Note, reviews.Comment))
    speech.correct(db, "p", 0, 0, reworded, NOW)
    notes.reword(db, structs.replace(note, text=reworded))
    assert codebook.entries(db)[0].title == "ann, cannot"
    reviews.put_comment(db, structs.replace(comment, text=reworded))
    assert codebook.entries(db)[0].title == "cannot"


@pytest.mark.parametrize(("corrected", "title"), [("A sword", "Untitled"), ("Word, “é”", "word")])
def test_a_word_that_was_corrected_while_the_draft_was_made_is_in_no_title(db, corrected, title):
    speech.correct(db, "p", 0, 0, "A word", NOW)
    read, tables = drafted(db)
    speech.correct(db, "p", 0, 0, corrected, NOW)
    drafts.replace(db, read, tables, NOW)
    assert [entry.title for entry in codebook.entries(db)] == [title]
    assert len(db.execute("FROM code_terms").fetchall()) == (title == "word")


def test_a_title_has_only_words_of_the_remarks_that_are_coded_now(db):
    drafts.replace(db, *drafted(db), NOW)
    for chosen, title in ((["review"], "Untitled"), ([], "Untitled"), (["speech"], "word")):
        material.choose(db, chosen)
        assert [entry.title for entry in codebook.entries(db)] == [title]


def test_until_the_researcher_chooses_only_what_was_said_about_a_task_is_coded(db):
    db.execute("DELETE FROM source_choices")
    assert [each.kind for each in material.one(db, "d")[1]] == ["speech", "review", "speech"]
    assert material.one(db, "p")[1] == []


def test_a_title_of_the_model_that_is_taken_gets_a_number(db):
    codebook.add(db, "Word", "", None, NOW)
    drafts.replace(db, *drafted(db), NOW)
    assert [entry.title for entry in codebook.entries(db)] == ["Word", "word (2)"]
