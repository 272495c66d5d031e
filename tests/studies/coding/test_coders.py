"""Several coders on one participant's replay, speech and answers."""

from types import SimpleNamespace

import pytest

from tests.support.accounts import member
from tests.support.aloud import Speaker, add_aloud_study
from tests.support.coding import (
    CONDITIONS,
    Desk,
    Researcher,
    add_asking_study,
    answering,
    open_questions,
)
from tests.support.server import eventually
from tests.support.sounds import speech

CORRECTED = "A line as it was corrected."


@pytest.fixture(scope="module")
def scene(server):
    study = add_aloud_study(
        server,
        conditions={CONDITIONS[0]: {"mode": "off"}},
        questionnaires=open_questions(2),
        steps=[{"kind": "questionnaire", "name": "closing"}],
    )
    person = Speaker(server, study).begin()
    person.client.edit(0, "The river runs.")
    person.say(speech()).finish().complete(q1="It was slow.", q2="It was kind.")
    me = Researcher(server, study).choose()
    eventually(lambda: "Transcribed\n" in server.http.get(f"/studies/{study}/transcripts").text)
    path = f"{person.api}/recordings/1/lines/1"
    heard = server.http.put(path, json={"text": CORRECTED}).raise_for_status().json()["heard"]
    return SimpleNamespace(me=me, person=person, heard=heard, task=person.document)


def test_a_coder_is_sent_nothing_of_other_coders_the_draft_or_the_condition(scene):
    me, task, person = scene.me, scene.task, scene.person
    code, blind, other = me.add("Doubt"), me.invite("Blind"), me.invite("Somebody else")

    def everything():
        paths = ["", *(f"/{it}{end}" for it in (task, person.id) for end in ("", "/work"))]
        paths += [f"/{task}/log", f"/{task}/recordings/1"]
        return [blind.http.get(blind.base + path).raise_for_status().content for path in paths]

    before = everything()
    for desk in (me, other):
        for material in (task, person.id):
            given = desk.give(material, code, remark=desk.work(material)["remarks"][0]["id"])
            desk.finish(material)
    blind.http.delete(f"{blind.base}/{person.id}/codings/{given['id']}")
    assert other.work(person.id)["codings"] == [given]
    assert me.draft()["stage"] == "done"
    for id in me.codes().keys() - {code}:  # Titles are for all coders, and placements for none.
        me.ask("POST", f"/codes/{id}/merge", into=code)
    me.ask("POST", "/draft/moves", remarks=[given["remark"]], code=code)
    assert everything() == before
    sent = b"".join(before)
    assert CORRECTED.encode() in sent
    for secret in (CONDITIONS[0], scene.heard, person.link.rpartition("/")[2], "Somebody else"):
        assert secret.encode() not in sent
    me.ask("DELETE", f"/codes/{code}")
    for desk in (me, other):
        for material in (task, person.id):
            desk.finish(material, False)


def test_only_what_both_have_marked_as_done_is_compared(scene):
    me, task, sheet = scene.me, scene.task, scene.person.id
    code, second = me.add("Speed"), me.invite("Second")
    slow, kind = (remark["id"] for remark in me.work(sheet)["remarks"])
    line = me.work(task)["remarks"][0]
    me.give(sheet, code, remark=slow)
    me.give(task, code, began_ms=line["began_ms"], ended_ms=line["ended_ms"])
    second.give(sheet, code, remark=slow)
    stale = second.http.put(f"{second.base}/{sheet}/done", json={"is_done": True, "remarks": 1})
    assert "gained a remark" in stale.json()["detail"]
    assert not second.work(sheet)["is_done"]
    for desk, material in ((me, sheet), (me, task), (second, sheet)):
        desk.finish(material)
    figures = f"SELECT unit, units, disputed, alpha FROM coding_agreement WHERE code = '{code}'"
    assert me.sql(figures) == [["remark", 2, 0, 1]]

    second.give(sheet, code, remark=kind)
    second.finish(task)
    disputes = me.page("/agreement").partition("To talk through")[2]
    assert ("It was kind." in disputes, "It was slow." in disputes) == (True, False)
    assert f"/replay/{task}#at={line['began_ms']}" in disputes
    assert disputes.count("tied") == 2
    assert "#at=" in me.page("/agreement?unit=slice")
    assert me.sql("SELECT text, condition FROM excerpts WHERE remark IS NULL") == [
        [CORRECTED, CONDITIONS[0]]
    ]
    assert CORRECTED in me.page(f"/codes/{code}")

    note = {"text": "A late note.", "participant_id": sheet}
    me.http.post(f"/api/studies/{me.study}/notes", json=note).raise_for_status()
    assert [second.work(it)["is_done"] for it in (sheet, task)].count(False) == 1


def test_a_link_opens_one_study_until_it_is_revoked_and_no_query_sees_it(scene, server):
    me, coder = scene.me, scene.me.invite("Passing")
    key = coder.base.rpartition("/")[2]
    assert me.send("POST", "/coders", name="passing").status_code == 400
    assert me.study not in coder.base
    another = f"/api/studies/{add_asking_study(server, 1)}/coding/coders"
    elsewhere = server.http.post(another, json={"name": "Passing"}).json()["link"]
    assert coder.http.get(f"{elsewhere.rpartition('/')[0]}/{key}").status_code == 404
    hidden = server.http.post("/api/sql", json={"query": "FROM coder_keys", "study": me.study})
    assert hidden.status_code == 400
    assert key in me.page("/coders")
    me.ask("DELETE", f"/coders/{coder.id}/link")
    assert coder.http.get(coder.base).status_code == 404
    assert coder.http.get(me.ask("POST", f"/coders/{coder.id}/link")["link"]).status_code == 200
    assert coder.http.get(coder.base).status_code == 404


def test_a_coding_needs_a_place_in_its_material(scene):
    me, code = scene.me, scene.me.add("Placed")
    line = me.work(scene.task)["remarks"][0]
    stretch = {"began_ms": line["began_ms"], "ended_ms": line["ended_ms"]}
    for material, place in [
        (scene.task, {}),
        (scene.task, {"began_ms": line["ended_ms"], "ended_ms": line["began_ms"]}),
        (scene.task, {"began_ms": 5, "ended_ms": 9}),
        (scene.person.id, stretch),
        (scene.person.id, {"remark": line["id"]}),
        ("nothing", stretch),
    ]:
        assert me.put(material, code, **place).is_client_error


def test_a_coder_gets_only_the_remarks_that_were_chosen(server):
    study = add_asking_study(server, 2)
    sheet = answering(server, study, ["It was slow.", "A midwife in Leeds."]).id
    note = {"text": "Has a stammer.", "participant_id": sheet}
    server.http.post(f"/api/studies/{study}/notes", json=note).raise_for_status()
    me = Researcher(server, study)
    code, coder = me.add("Speed"), me.invite("Second")

    def shown():
        sent = "".join(coder.http.get(f"{coder.base}/{sheet}{it}").text for it in ("", "/work"))
        return [word for word in ("slow", "midwife", "stammer") if word in sent]

    assert shown() == []
    assert "What is coded" in me.send("POST", "/draft").json()["detail"]
    me.choose("closing.open0")
    assert shown() == ["slow"]
    [remark] = coder.work(sheet)["remarks"]
    given = coder.give(sheet, code, remark=remark["id"])
    coder.finish(sheet)

    me.choose("closing.open1")  # As many remarks as before, but nobody has read this one.
    work = coder.work(sheet)
    assert (shown(), work["codings"], work["is_done"]) == (["midwife"], [], False)
    assert "0 of 2 done" in coder.http.get(coder.base).text
    assert coder.put(sheet, code, remark=remark["id"]).status_code == 404
    me.choose("closing.open0")
    work = coder.work(sheet)
    assert (work["codings"], work["is_done"]) == ([given], True)


def test_the_sound_goes_with_what_was_said_during_a_task(scene):
    coder = scene.me.invite("Unhearing")
    scene.me.choose("note")
    log, work, sound = (
        coder.http.get(f"{coder.base}/{scene.task}/{end}")
        for end in ("log", "work", "recordings/1")
    )
    scene.me.choose()
    assert ("recordings" in log.text, work.json()["remarks"], sound.status_code) == (False, [], 404)
    assert "recordings" in coder.http.get(f"{coder.base}/{scene.task}/log").text


def test_the_work_of_a_removed_account_stays_and_its_name_does_not(server):
    colleague = member(server, "owner", "Zymurgist")
    study = add_asking_study(server, 1)
    sheet = answering(server, study, ["It was slow."]).id
    me = Researcher(server, study).choose()
    Desk(colleague, me.base).finish(sheet)
    assert "Zymurgist" in me.page("/coders")
    assert me.send("POST", "/coders", name="zymurgist").status_code == 400
    server.http.delete(f"/api/people/{colleague.id}").raise_for_status()
    assert f"Removed account {colleague.id[:4]}" in me.page("/coders")
    assert me.sql("SELECT name, material FROM coders, coded_materials") == [[None, sheet]]
    assert not server.holds("Zymurgist", f"studies/{study}")
