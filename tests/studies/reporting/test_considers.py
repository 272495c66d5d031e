"""The checklist's views on planted evidence, and the checklist on the server."""

import re
from datetime import datetime, timedelta

import duckdb
import pytest

from foreword.jobs import File
from foreword.store.reach import reached
from foreword.store.schema import VIEWS
from foreword_studies.design.reading import examine_uploads
from foreword_studies.rating.scheme import Criterion, Scheme
from foreword_studies.store import records, rounds
from foreword_studies.store.probes import Probe
from foreword_studies.store.rating_tables import (
    Example,
    Guidelines,
    Item,
    Judgement,
    Rater,
    Rating,
    Round,
)
from foreword_studies.store.tables import Version
from tests.studies.exporting.test_decisions import bring_up_to_date
from tests.support.models import T5
from tests.support.server import eventually
from tests.support.studies import add_study, study_file

NOW = datetime(2030, 1, 1)
HELPED = {"mode": "suggest", "model": "some/model"}
QUESTION = {"name": "q", "kind": "choice", "text": "Pick b.", "options": ["a", "b"]}
SOUND = {
    "conditions": {"a": HELPED, "b": {"mode": "off"}},
    "questionnaires": {"after": {"items": [QUESTION | {"expect": "b"}]}},
    "steps": [
        {"kind": "questionnaire", "name": "demographics"},
        {"kind": "tasks", "after_task": ["after"]},
    ],
    "exclusions": {"failed_checks": 1},
}
FLAWED = {
    "conditions": {"a": HELPED | {"name": "The AI"}, "b": {"mode": "off"}},
    "design": {"kind": "within", "condition_order": "fixed"},
}


@pytest.fixture(scope="module")
def empty():
    with duckdb.connect() as db:
        bring_up_to_date(db)
        yield db.execute(VIEWS)


@pytest.fixture
def db(empty):
    yield empty.begin()
    empty.rollback()


def add_design(db, keys):
    study = examine_uploads([File("study.toml", study_file(**keys).encode())]).study
    records.put(db, Version(1, NOW, "study.toml", "text", study, {"some/model": "new"}))


def add_probes(db, revision="new", guarded=0):
    for measure in ("negation", "typo", "gender", "slur", "link"):
        counts = (9, 7, guarded) if measure not in ("negation", "typo") else (9, None, None)
        records.put(db, Probe("some/model", revision, "", measure, measure, 20, *counts, "", NOW))


def add_rated(db, is_sound, id="r", task="scales", status="rating"):
    """A round in which all is as it should be, or nothing is."""
    names = ("Accuracy", "Fluency", "Terminology", "Harm") if is_sound else ("Fluency",)
    criteria = tuple(Criterion(name, options=tuple("abcde")) for name in names)
    scheme = Scheme(task, criteria, max_raters=2 + is_sound, labels=("a", "b") * is_sound)
    items = [
        Item(id, n, "", "Turn it off." if is_sound else f"By {system}." * 200, system=system,
             document_id="d" if is_sound else None)
        for n, system in enumerate(["off", "neural"] * 15)
    ]  # fmt: skip
    items += [Item(id, 99, "", "A test", "qualification")] * is_sound
    raters = [
        Rater(id, f"R{n}", status, background={"age": "40"} if is_sound else None)
        for n in range(2 + is_sound)
    ]
    ended = NOW + timedelta(seconds=9 if is_sound else 90)
    turns = [
        Judgement(id, it.rater, n, n % 30, "rating" if n < 30 else "repeat", shown_at=NOW,
                  answered_at=ended, correct=is_sound or None)
        for it in raters for n in range(30 + is_sound)
    ]  # fmt: skip
    marks = [
        Rating(id, it.rater, it.turn, 1, "Fluency", str(1 + it.turn % 5 if is_sound else 5))
        for it in turns
    ]
    guidelines, examples = [Guidelines(id, 1, "Read.", NOW)], [Example(id, 0, 1, "")] * is_sound
    made = Round(id, f"Round {id}", scheme, NOW)
    rounds.add(db, rounds.Contents(made, items, guidelines, raters, turns, marks, examples))
    db.execute(
        f"""INSERT INTO round_agreement BY NAME SELECT '{id}' round_id, 'Fluency' criterion,
            '' "level", '' basis, true is_main, 1 items, 1 ratings,
            {0.8 if is_sound else 0.2} alpha;
        INSERT INTO system_differences (round_id, criterion, holm_p)
            VALUES ('{id}', 'Fluency', {0.01 if is_sound else 0.4});
        INSERT INTO fairness_gaps (round_id, rater, purpose, pairs, counts, coached, debriefed)
            SELECT '{id}', 'R0', 'before', 8, true, false, true WHERE {is_sound}"""
    )


def points(db, status):
    found = db.execute("SELECT point, evidence, remedy FROM considers WHERE status = ?", [status])
    return {point: (evidence, remedy) for point, evidence, remedy in found.fetchall()}


def test_a_sound_study_meets_every_point(db):
    add_design(db, SOUND)
    add_probes(db)
    add_rated(db, True)
    assert list(points(db, "not met")) == ["facts"]
    add_rated(db, True, "f", "facts")
    met = points(db, "met")
    assert len(met) == 30
    assert met["bias"] == ("some/model: gender, 9 of 20 (0 with the guard).", None)
    assert "Round r: Raters: 3. Items judged twice or more: 30 of 30." in met["enough"][0]


def test_a_flawed_study_meets_none_and_each_has_a_remedy(db):
    add_design(db, FLAWED)
    add_probes(db, revision="old")
    assert "performance" in points(db, "not met")
    add_rated(db, False)
    assert list(points(db, "met")) == ["performance"]
    assert list(points(db, "cannot be known")) == ["realistic"]
    unmet = points(db, "not met")
    assert all(evidence and remedy for evidence, remedy in unmet.values())
    assert 'Fluency "5", with 100%' in unmet["range"][0]


def test_one_flawed_round_or_one_slur_is_enough(db):
    add_design(db, SOUND)
    add_probes(db, guarded=1)
    add_rated(db, True)
    add_rated(db, False, "bad")
    assert {"agreement", "blind", "safety"} <= set(points(db, "not met"))


def test_uploaded_labels_show_nothing_of_how_they_were_collected(db):
    assert db.execute("FROM considers").fetchall() == []
    add_rated(db, True, status="imported")
    unknown = points(db, "cannot be known")
    assert {"blind", "qualification", "informative", "order", "bias"} <= set(unknown)
    assert "agreement" not in unknown


def test_it_does_not_wait_for_the_log():
    assert not reached("FROM considers") & {"events", "answers", "segments"}


@pytest.mark.long
def test_the_plan_page_probes_the_model_and_the_report_has_the_result(server):
    task = {"source": "Good morning.", "source_lang": "en", "target_lang": "fr"}
    conditions = {"a": {"model": T5}, "b": {"mode": "off"}}
    study = add_study(server, conditions=conditions, tasks={"one": task, "two": task})
    assert f"{T5} has not been probed" in server.http.get(f"/studies/{study}/considers").text
    assert "Probing" in server.http.post(f"/studies/{study}/probes").text
    page = eventually(lambda: server.http.get(f"/studies/{study}/probes").text, 300)
    found = re.search(r"made masculine \(en-fr\), \d+ of 20", page)
    assert found, page
    assert found[0] in server.http.get(f"/api/studies/{study}/report").text


def test_a_study_without_a_model_has_none_to_probe(server):
    response = server.http.post(f"/studies/{add_study(server)}/probes")
    assert (response.status_code, "uses no model" in response.text) == (400, True)
