"""Rounds on the server: a study's outputs, who sees what, and what erasing leaves."""

import uuid
from concurrent.futures import ThreadPoolExecutor

from tests.support.raters import Rater
from tests.support.rating import add_round, texts
from tests.support.studies import Guest, add_study, simulated_guest

PLAIN = {"known_share": 0, "repeat_share": 0}


def word():
    return f"z{uuid.uuid4().hex[:12]}"


def work(rater, comment=None, about=""):
    """Answers all that they are given, and comments where it shows `about`. Returns the screens."""
    shown = []
    while turn := rater.state().get("next"):
        shown.append(str(turn))
        questions = turn["screen"]["questions"]
        marks = [{"criterion": it["criterion"], "label": it["labels"][0]} for it in questions]
        said = {"comment": comment} if comment and about in shown[-1] else {}
        rater.send(turn, marks=marks, **said).raise_for_status()
    return shown


def progress(server, made):
    return server.http.get(made.api).json()["progress"]


def writer(server, study, id, tasks=2):
    guest, own = Guest(server, study, PROLIFIC_PID=id, SESSION_ID=word()).consent(), word()
    for _ in range(tasks):
        guest.write(f"{own} is one of several words in this text.")
    return guest, own


def test_outputs_are_rated_by_others_and_go_with_their_author(server):
    study = add_study(server, recruitment={"through": "prolific"})
    (ann, anns), (_, bobs), (_, cats) = (writer(server, study, id) for id in ("Ann", "Bob", "Cat"))
    _, unfinished = writer(server, study, "Dan", tasks=1)
    with simulated_guest(server, study).start() as client:
        client.edit(0, "Simulated")
        client.acknowledged()
    wider = add_round(server, study=study, order={"outputs": {"unfinished": True}})
    listed = server.http.get(f"{wider.page}/items").text
    assert unfinished in listed
    assert "Simulated" not in listed
    order = {"outputs": {}, "degraded_known": 6}
    made = add_round(server, "pairwise", study=study, order=order, known_share=0.4, min_raters=3)
    links = server.http.post(f"{made.api}/invitations", json={"authors": True}).json()
    assert [link["for"] for link in links] == ["P1", "P2", "P3"]
    her_remark, remark_on_her, note = word(), word(), word()
    seen = str(work(hers := Rater(server, links[0]["link"]).read(), comment=her_remark))
    assert bobs in seen
    assert cats in seen
    assert anns not in seen
    seen = str(work(Rater(server, made.link, identity=" bob ").read(), remark_on_her, anns))
    assert anns in seen
    assert bobs not in seen
    seen = str(work(stranger := Rater(server, made.link).read()))
    assert anns in seen
    assert bobs in seen
    assert unfinished not in seen
    assert server.http.post(made.link, data={"identity": "ANN"}).status_code >= 400
    server.http.post(f"{made.api}/guidelines", json={"item": 1, "note": note}).raise_for_status()
    trial = server.http.post(f"{made.api}/trials", json={}).json()["go"]
    assert anns in stranger.page()
    assert anns in server.http.get(trial).text
    assert all(map(server.holds, (anns, her_remark, remark_on_her, note)))

    ann.http.post(f"{ann.link}/withdraw").raise_for_status()
    assert not any(map(server.holds, (anns, her_remark, remark_on_her, note)))
    assert anns not in stranger.page() + server.http.get(f"{made.page}/items").text
    assert hers.http.get(hers.link).status_code == server.http.get(trial).status_code == 404
    assert progress(server, made)["ratings"] == 2  # The stranger's, of the two pairs without her.
    [(orphans, marks)] = server.sql(
        """SELECT count(*) FILTER (item IS NULL OR rater = 'R1'), count(*)
        FROM rating_marks LEFT JOIN judgements USING (round_id, rater, turn)""",
        study,
    )
    assert (orphans, marks > 0) == (0, True)


def test_further_raters_get_only_what_is_uncertain_and_exclusion_reopens_items(server):
    made = add_round(server, "categories", texts(2), max_raters=3, **PLAIN)
    first, second, third, fourth = (Rater(server, made.link).read() for _ in range(4))
    assert len(work(first)) == 4
    disputed = second.state()["next"]
    second.choose(disputed, 1)
    work(second)
    assert progress(server, made) | {"wanted": 1, "doubted": 1, "settled": 3} == progress(
        server, made
    )
    assert third.state()["next"]["screen"] == disputed["screen"]
    assert (len(work(third)), work(fourth)) == (1, [])
    assert progress(server, made)["unresolved"] == 1
    server.http.patch(f"{made.api}/raters/R1", json={"excluded": "Too quick"}).raise_for_status()
    assert len(work(fourth)) == 4
    assert server.sql("SELECT count(*) FROM rating_marks WHERE rater = 'R1'", made.study) == [[4]]


def test_a_turn_keeps_its_place_when_the_round_is_read_again_unless_it_is_now_an_example(server):
    made = add_round(server, "scales", texts(1, "a"), min_raters=1, max_raters=1)
    rater = Rater(server, made.link).read()
    turn = rater.state()["next"]
    server.http.post(f"{made.api}/guidelines", json={"text": "Be brief."}).raise_for_status()
    assert work(Rater(server, made.link).read(2)) == []
    assert rater.read(2).state()["next"]["screen"] == turn["screen"]
    server.http.post(f"{made.api}/guidelines", json={"item": 1}).raise_for_status()
    assert work(rater.read(3)) == []
    rater.choose(turn)
    assert server.sql("SELECT purpose, guidelines FROM judgements", made.study) == [["late", 3]]


def test_many_raters_at_once_give_each_item_its_number(server):
    made = add_round(server, "scales", texts(4), min_raters=3, **PLAIN)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: work(Rater(server, made.link).read()), range(6)))
    query = "SELECT count(*), count(DISTINCT rater) FROM judgements GROUP BY item"
    assert server.sql(query, made.study) == [[3, 3]] * 8


def test_the_experimenters_answers_become_the_test_and_a_preview_stores_nothing(server):
    made = add_round(server, "pairwise", texts(2), **PLAIN)

    def trial(**wanted):
        rater = Rater(server, server.http.post(f"{made.api}/trials", json=wanted).json()["go"])
        return rater.read()

    def prefer(rater, version):
        turn = rater.state()["next"]
        shown = str(turn)
        rater.choose(turn, 0 if shown.index(version) == shown.index("version") else 1)

    assert len(work(trial())) == 2
    prefer(trial(aim="setting_test", item=1), "version 1")
    for version in ("version 1", "version 1", "version 0"):
        prefer(Rater(server, made.link).read(), version)
    assert server.sql("SELECT status, qualification FROM raters ORDER BY rater", made.study) == [
        ["rating", 1],
        ["rating", 1],
        ["failed", 0],
    ]
    assert progress(server, made)["units"] == 2


def test_a_rater_is_erased_to_the_byte(server):
    made, remark = add_round(server, "scales", texts(1, "a")), word()
    work(Rater(server, made.link).read(), comment=remark)
    assert server.holds(remark)
    server.http.delete(f"{made.api}/raters/R1").raise_for_status()
    assert not server.holds(remark)
    assert progress(server, made)["short"] == 1


def test_a_round_is_erased_to_the_byte(server):
    made = add_round(server, "scales", [{"text": (text := word())}])
    assert server.holds(text)
    server.http.delete(made.api).raise_for_status()
    assert not server.holds(text)
    assert server.http.get(made.link).status_code == 404


def test_a_study_of_ratings_alone_has_no_page_that_fails(server):
    study = add_round(server).study
    assert server.http.get(f"/studies/{study}").headers["location"] == f"/studies/{study}/rounds"
    for tab in ("live", "transcripts", "plan", "power", "report", "export"):
        assert server.http.get(f"/studies/{study}/{tab}").status_code in (200, 404), tab
    before = server.http.get("/api/studies").json()
    refused = server.http.post("/api/rounds", json={"title": "No", "task": "mqm", "items": []})
    assert "no text" in refused.json()["detail"]
    assert server.http.get("/api/studies").json() == before
