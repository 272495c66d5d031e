"""Each query of docs/cookbook.md, on a study that is small enough to work out by hand."""

import math
from unittest.mock import ANY

import pytest

from foreword.cookbook import recipes
from tests.support.models import T5
from tests.support.results import upload
from tests.support.studies import Guest, add_study

TASK = {"source": "Thank you very much.", "reference": "Merci beaucoup"}
EASE = {"name": "easy", "kind": "likert", "text": "It was easy."}
STUDY = {
    "design": {"kind": "between"},
    "conditions": {"alone": {"mode": "off"}, "helped": {"model": T5, "scope": "word"}},
    "tasks": {"thanks": TASK | {"source_lang": "en", "target_lang": "fr"}},
    "steps": [{"kind": "tasks", "after_task": ["after"]}],
    "questionnaires": {"after": {"items": [EASE], "scales": {"ease": {"items": ["easy"]}}}},
}

RATED = "task,worker,label,system\none,R1,1,a\none,R2,3,a\ntwo,R1,4,b\ntwo,R2,4,b"


def types(client):
    client.edit(0, "Merci ", t=1000)
    client.edit(6, "beaucoup", t=4000)


def pastes(client):
    client.edit(0, "Merci b", t=1000)
    client.edit(7, "eaucoup", cause="paste", t=7000)


def sees(client):
    answer = client.answer(client.edit(0, "Merci beau", t=1000))
    client.send("shown", suggestion=answer["id"], text=answer["text"], t=1100)
    return answer["id"]


def takes(client):
    client.accept(10, "coup", sees(client), t=1500)


def dismisses(client):
    client.send("dismiss", suggestion=sees(client), t=1700)
    client.edit(10, "coup", t=2000)


@pytest.fixture(scope="module")
def answers(server):
    study = add_study(server, **STUDY)
    ways = {"alone": [types, pastes], "helped": [takes, dismisses]}
    guests = [Guest(server, study).consent().enter() for _ in range(4)]
    conditions = dict(server.sql("SELECT participant_id, condition FROM assignments", study))
    for guest in guests:
        is_alone = conditions[guest.id] == "alone"
        with guest.start() as client:
            ways[conditions[guest.id]].pop()(client)
            client.send("confirm", segment=0, t=8000 if is_alone else 3000)
            guest.hand_in(client).complete(q1=2 if is_alone else 5)
    Guest(server, study).consent()
    upload(server, RATED, study=study, kind="scales")
    # All in one, since each query costs a process.
    lists = ", ".join(f"(SELECT list(it) FROM ({recipe.query}) AS it)" for recipe in recipes())
    [results] = server.sql(f"SELECT {lists}", study)
    return {
        recipe.question: [list(row.values()) for row in rows or ()]
        for recipe, rows in zip(recipes(), results, strict=True)
    }


EXPECTED = {
    "Who wrote how much?": [
        [ANY, 1, 14, 0, 0],
        [ANY, 0.5, 14, 0, 0],
        [ANY, 0.71, 14, 1, 1],
        [ANY, 1, 14, 1, 0],
    ],
    "Where do pauses fall?": [["between_words", 1, 3000], ["within_word", 1, 6000]],
    # 6 and 7 characters before the two pauses; then 8, 7, 14 and 14.
    "How much is written in one go?": [["leaving", 10.8, 4], ["pause", 6.5, 2]],
    "What became of the suggestions?": [["dismissed", 1, 600], ["taken", 1, 400]],
    "Are surer suggestions taken more often?": [[ANY, 0.5, 2]],
    "How long was the wait for a suggestion?": [["word", 100, 100, 2]],
    "Which suggestions were turned down?": [["coup", True, False, ANY, ANY]],
    "How many finished, and who was left out?": [
        ["finished", 4, None, False],
        ["active", 1, None, False],
    ],
    "Are tasks and conditions balanced?": [
        ["thanks", "alone", 2, False],
        ["thanks", "helped", 2, False],
    ],
    "Which condition is quicker?": 2 * [["alone", 7, ANY, False], ["helped", 2, ANY, False]],
    "Do people speed up as they go?": [[1, round(100 * 18 / 56, 1), False]],
    "Who leaned on the assistant most?": [
        [ANY, "helped", 0.29, 1, 1],
        [ANY, "helped", 0, 0, 1],
        *2 * [[ANY, "alone", 0, 0, 0]],
    ],
    # With help there are three runs of typing, one taking and one dismissal.
    "Does help change how people write?": [
        ["alone", 1, 2, 0, 0, 0, False],
        ["helped", 1, 0, 0, 0.5, 0.2, False],
    ],
    "Who pasted text, or left the page?": [[ANY, "thanks", 0.5, ANY]],
    "How did each condition feel?": [
        ["after: ease", "alone", 2, 2, False],
        ["after: ease", "helped", 5, 2, False],
    ],
    "Do texts become more alike?": [["alone", 1, 0.5, False], ["helped", 1, 0.5, False]],
    # Two words have no 3-gram, so their BLEU is 0.
    "Are the translations as good?": [
        [condition, 100, 0, 0, None, False, ANY] for condition in ("alone", "helped")
    ],
    "What goes into a mixed model of time?": [
        [condition, pytest.approx(math.log(seconds)), 4, 1, ANY, "thanks:0", False]
        for condition, seconds in 2 * [("alone", 7), ("helped", 2)]
    ],
    "Which system is rated best?": [
        ["ratings", "rating", system, score, None, None, 1]
        for system, score in (("a", 2), ("b", 4))
    ],
    "On which texts do raters disagree?": [["one", "", "rating", ["1", "3"], [1, 1]]],
    "Who rates more harshly than the others?": [[ANY, "R1", -1], [ANY, "R2", 1]],
}
LATEST, DAYS = "What were the latest keys?", "How much was typed each day?"


def test_there_are_twenty_three_and_each_is_checked():
    assert sorted(recipe.question for recipe in recipes()) == sorted([*EXPECTED, LATEST, DAYS])
    assert len(recipes()) == 23


@pytest.mark.parametrize("question", EXPECTED)
def test_a_recipe_gives_the_rows_worked_out_by_hand(answers, question):
    rows = list(answers[question])
    for row in EXPECTED[question]:
        assert row in rows
        rows.remove(row)
    assert rows == []


def test_the_recipes_on_the_raw_log_have_all_that_was_typed(answers):
    assert sorted(row[3] for row in answers[LATEST] if row[5] == "type") == [
        "Merci ",
        "Merci b",
        "Merci beau",
        "Merci beau",
        "beaucoup",
        "coup",
    ]
    assert sum(typed for _, typed, _ in answers[DAYS]) == 45  # The test may span midnight.
