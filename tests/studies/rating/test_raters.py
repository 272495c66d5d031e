"""A rater's journey, over HTTP."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.raters import Rater
from tests.support.rating import add_round, texts

HTML = {"Accept": "text/html"}
TICKET = "0123456789abcdef" * 2


@pytest.fixture(scope="module")
def study(server):
    return add_round(server).study


def test_opening_the_link_makes_nobody_and_a_form_sent_twice_makes_one(server, study):
    made = add_round(server, study=study)
    welcome = server.http.get(f"{made.link}?PROLIFIC_PID=abc", headers=HTML)
    assert 'name="recruited" value="abc"' in welcome.text
    assert welcome.headers["referrer-policy"] == "same-origin"
    one, again = (Rater(server, made.link, ticket=TICKET, age="Under 25", x="y") for _ in "12")
    assert one.link == again.link
    assert one.link in one.http.get(made.link).text
    assert one.link not in server.http.get(made.link).text
    for form, cause in (({"ticket": "1"}, "32 hex"), ({"age": "x" * 201}, "200 characters")):
        assert cause in one.http.post(made.link, data=form).json()["detail"]
    page = one.http.post(made.link, data={"ticket": "1", "first_language": "<i>"}, headers=HTML)
    assert (page.status_code, 'value="&lt;i&gt;"' in page.text) == (400, True)
    query = f"SELECT rater, background->>'age', len(json_keys(background)) FROM raters WHERE round_id = '{made.id}'"  # noqa: E501
    assert server.sql(query, study) == [["R1", "Under 25", 1]]


def test_only_a_personal_address_answers_or_withdraws(server, study):
    made = add_round(server, study=study)
    rater = Rater(server, made.link)
    assert study.rpartition("-")[0] not in made.link + rater.link
    no_round = f"{rater.link.rpartition('/')[0]}/none"
    for link in (made.link, f"{rater.link[:-4]}none", no_round, "/rate/none/none"):
        for page in ("guidelines", "answers", "withdraw"):
            assert rater.http.post(f"{link}/{page}").status_code == 404
    assert rater.http.post(f"{rater.link}/guidelines", data={"version": 2}).status_code == 400


def test_new_guidelines_come_between_two_items_and_show_what_changed(server, study):
    made = add_round(server, study=study, order={"guidelines": "Be fair.\n\nTake your time."})
    rater = Rater(server, made.link)
    assert rater.state()["pause"] == "guidelines"
    turn = rater.read().state()["next"]
    server.http.post(
        f"{made.api}/guidelines", json={"text": "# Be <b>fair.\n\nTake **your** time."}
    )
    assert rater.choose(turn)["pause"] == "guidelines"
    assert "Be <ins>&lt;b&gt;</ins>fair." in (page := rater.page())
    assert not re.search(r"Take your time|\*\*|# Be", page)
    assert rater.read(2).state()["next"]["done"] == 1


def test_who_has_finished_is_sent_back_to_the_recruiter_with_their_code(server, study):
    made = add_round(server, study=study, turns_per_rater=1)
    for url, status in (("javascript:go()", 400), ("https://example.org/?cc={code}", 204)):
        response = server.http.patch(made.api, json={"scheme": {"return_url": url}})
        assert response.status_code == status
    rater = Rater(server, made.link).read()
    assert "example.org" not in rater.page()
    rater.choose(rater.state()["next"])
    assert re.search(r'id="code">(\w+)<.*href="https://example.org/\?cc=\1"', rater.page(), re.S)


def test_an_answer_is_stored_once_and_a_bad_one_not_at_all(server, study):
    made = add_round(server, study=study)
    rater = Rater(server, made.link).read()
    turn = rater.state()["next"]
    for answer, cause in (
        ({}, "“Accuracy” has no answer"),
        ({"skipped": True}, "its reason"),
        ({"marks": [{"criterion": "Accuracy", "label": 1}]}, "$.marks[0].label"),
        ({"skipped": True, "comment": "x" * 5001}, "$.comment"),
    ):
        refusal = rater.send(turn, **answer)
        assert (refusal.status_code, cause in refusal.json()["detail"]) == (400, True)
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: rater.choose(turn, 3), range(4))
    assert others == [first] * 3
    assert "remark" not in first
    assert "first answer stands" in rater.choose(turn, 0)["remark"]
    assert "not stored" in rater.choose(first["next"] | {"turn": "2-0"})["remark"]
    query = f"SELECT turn, label FROM rating_marks WHERE round_id = '{made.id}'"
    assert server.sql(query, study) == [[1, "4"], [1, "4"]]


def test_each_end_is_told_apart(server, study):
    test = {"text": "Rubbish", "source": "A", "role": "qualification", "answer": "Very poor"}
    made = add_round(server, items=[*texts(1, "a"), test], study=study, min_raters=1, max_raters=1)
    weak, good, late, slow = (Rater(server, made.link).read() for _ in range(4))
    expected = ["Accuracy: Very poor", "Fluency: Very poor"]
    for rater, option in ((weak, 4), (good, 0), (late, 0)):
        assert (turn := rater.state()["next"])["is_test"]
        feedback = {"correct": option == 0, "expected": expected}
        assert rater.choose(turn, option) == {"feedback": feedback}
    assert good.choose(good.state()["next"])["pause"] == "finished"
    pages = [weak.page(), good.page(), late.page()]
    server.http.patch(made.api, json={"is_open": False})
    pages.append(slow.page())
    for page, words in zip(
        pages, ("Too few", "have finished", "nothing left", "closed"), strict=True
    ):
        assert words in page
    assert len({re.search(r'id="code">(\w+)', page)[1] for page in pages}) == 4
    assert server.http.get(made.link).status_code == 403


def test_withdrawing_leaves_no_byte(server):
    made = add_round(server)
    leaver = Rater(server, made.link, first_language="Zorblish").read()
    leaver.send(leaver.state()["next"], skipped=True, comment="Quixotry").raise_for_status()
    secrets = ("Zorblish", "Quixotry", leaver.link.rpartition("-")[2])
    assert all(server.holds(it, f"studies/{made.study}") for it in secrets)
    assert "You have withdrawn" in leaver.http.post(f"{leaver.link}/withdraw").text
    assert not any(server.holds(it, f"studies/{made.study}") for it in secrets)
    assert leaver.http.get(leaver.link).status_code == 404
    assert secrets[2] not in server.terminal()


@pytest.mark.parametrize("task", ["scales", "pairwise"])
def test_no_byte_tells_the_system_the_author_or_the_purpose(server, study, task):
    """With the texts taken out, each turn's bytes are the same but for its place in the count."""
    items = [
        {"text": f"QQ{n}{s}", "source": f"QQ{n}", "family": f"hidden{n}", "system": f"hidden{s}"}
        | {"id": f"hidden{n}{s}", "author": f"hidden{n}"}
        | ({"role": "known"} if n < 4 else {})
        | ({"answer": "1" if task == "scales" else "better"} if n < 4 and s == "a" else {})
        for n in range(18)
        for s in ("ab" if task == "pairwise" else "a")
    ]
    made = add_round(server, task, items, study, known_share=0.3, repeat_share=0.3)
    rater, turns = Rater(server, made.link).read(), set()
    while turn := rater.state().get("next"):
        page = rater.page().replace(turn["turn"], "")
        turns.add(re.sub(r"QQ\w+|done&#34;:\d+|\[\d+,\d+\]", "", page))
        assert set(rater.choose(turn)) in ({"next"}, {"go", "pause"})
    assert len(turns) == 1
    assert not re.search(b"(?i)hidden[0-9ab]|known|repeat|purpose", b"".join(rater.seen))
    query = f"SELECT DISTINCT purpose FROM judgements WHERE round_id = '{made.id}' ORDER BY 1"
    assert server.sql(query, study) == [["known"], ["rating"], ["repeat"]]


def test_the_experimenter_previews_and_sets_known_answers_on_the_same_screen(server, study):
    made = add_round(server, items=texts(1, "a"), study=study)
    for aim, badge in (("previewing", "nothing is stored"), ("setting_known", "become known")):
        link = server.http.post(f"{made.api}/trials", json={"aim": aim}).json()["go"]
        rater = Rater(server, link).read()
        assert badge in rater.page()
        rater.choose(rater.state()["next"], 2)
        assert "That was the last item" in rater.page()
    where = f"WHERE round_id = '{made.id}'"
    query = f"SELECT answer, (SELECT count(*) FROM raters {where}) FROM rating_items {where}"
    [[answer, raters]] = server.sql(query, study)
    assert ([mark["label"] for mark in json.loads(answer)], raters) == (["3", "3"], 0)
