"""Drafting, and what a researcher does with the draft."""

import pytest

from tests.support.coding import CONDITIONS, Researcher, add_asking_study, answering
from tests.support.models import T5
from tests.support.themes import PLANTED

ANSWERS = [
    [*PLANTED["tuning"]["grammar"][half::2], *PLANTED["tuning"]["keys"][half::2], "Um, okay."]
    for half in (0, 1)
]
PLACES = "SELECT remark, code FROM drafted_remarks ORDER BY remark"


def test_a_draft_is_model_labelled_and_drafting_again_keeps_what_people_did(server):
    study = add_asking_study(server, len(ANSWERS[0]))
    first, _ = (answering(server, study, answers, "publication") for answers in ANSWERS)
    server.http.post(f"/api/studies/{study}/notes", json={"text": "The room was cold."})
    me = Researcher(server, study).choose()
    assert me.draft(sources=["answer"])["stage"] == "done"
    codes, before = me.codes(), me.sql(PLACES)
    assert len(before) == len(dict(before)) == 26
    assert all(code["model_labelled"] for code in codes.values())
    assert me.page().count('badge drafted">model-labelled') == len(codes)
    assert "Um, okay." in me.page("/codes/filler")
    named, other, *_ = (id for id, code in codes.items() if not code["parent"])
    assert all(name in me.page(f"/codes/{named}") for name in CONDITIONS)

    me.ask("PATCH", f"/codes/{named}", name="Mine", description="As I see it.")
    [moved] = [remark for remark, code in before if code is None][:1]
    me.ask("POST", "/draft/moves", remarks=[moved], code=named)
    family = {id for id, code in codes.items() if named in (id, code["parent"])}
    assert me.draft()["stage"] == "done"
    after, places = me.codes(), me.sql(PLACES)
    assert after.keys() & codes.keys() == family
    assert (after[named]["title"], after[named]["model_labelled"]) == ("Mine", False)
    assert len(places) == len(dict(places)) == 27
    kept = {remark for remark, code in before if code in family} | {moved}
    assert {remark for remark, code in places if code in family} == kept
    remark = me.work(first.id)["remarks"][0]["id"]
    assert "no longer" in me.put(first.id, other, remark=remark).json()["detail"]

    report = server.http.get(f"/studies/{study}/report/article").raise_for_status().text
    drafted = [code for code in after.values() if code["model_labelled"] and not code["parent"]]
    assert "Mine" in report
    assert report.count("(model-labelled)") == len(drafted) > 0
    assert not any(
        f"{code['title']} (model" in report for code in drafted
    )  # Of two people's words.


def test_withdrawal_and_deletion_take_the_words_out_of_titles_even_confirmed_ones(server):
    study = add_asking_study(server, 6)
    said = [f"{each} zymurgy." for each in ("I love", "Such good", "More", "It was all", "Great")]
    leaver = answering(server, study, said)
    stayer = answering(server, study, PLANTED["tuning"]["grammar"][:6])
    notes = [
        server.http.post(f"/api/studies/{study}/notes", json={"text": f"{each} quokka."}).json()
        for each in ("Saw a", "Drew a", "Fed the")
    ]
    me = Researcher(server, study).choose()
    me.draft()
    colleague = me.invite("Second")
    [code] = [id for id, code in me.codes().items() if "zymurgy" in code["title"]][:1]
    me.ask("PATCH", f"/codes/{code}", name=me.codes()[code]["title"], description="Brewing.")
    for desk in (me, colleague):
        for person in (leaver, stayer):
            desk.give(person.id, code, remark=desk.work(person.id)["remarks"][0]["id"])
            desk.finish(person.id)
    units = "SELECT units FROM coding_agreement WHERE about = 'themes'"
    assert me.sql(units) == [[11]]
    assert any("quokka" in code["title"] for code in me.codes().values())
    folder = f"studies/{study}"
    assert server.holds("zymurgy", folder)

    for note in notes:
        server.http.delete(f"/api/studies/{study}/notes/{note['id']}").raise_for_status()
    leaver.http.post(f"{leaver.link}/withdraw").raise_for_status()
    assert not server.holds("zymurgy", folder)
    assert not server.holds("quokka", folder)
    assert me.codes()[code]["description"] == "Brewing."
    assert colleague.http.get(f"{colleague.base}/{leaver.id}/work").status_code == 404
    assert me.sql(f"{units} UNION ALL SELECT count(*) FROM codings ORDER BY 1") == [[2], [6]]


@pytest.fixture(scope="module")
def small(server):
    study = add_asking_study(server, 2)
    person = answering(server, study, ["Slow.", "Wrong."])
    return Researcher(server, study).choose(), person.id


def test_merging_keeps_what_was_coded_and_deleting_takes_its_own(small):
    me, person = small
    one, two = (remark["id"] for remark in me.work(person)["remarks"])
    kept, gone = me.add("Kept", description="A"), me.add("Gone", description="B")
    child = me.add("Child", parent=gone)
    for code, remark in ((kept, one), (gone, one), (gone, two), (gone, two), (child, two)):
        me.give(person, code, remark=remark)
    me.ask("POST", f"/codes/{gone}/merge", into=kept)

    def given():
        return sorted((each["code"], each["remark"]) for each in me.work(person)["codings"])

    assert given() == sorted([(kept, one), (kept, two), (child, two)])
    assert (me.codes()[child]["parent"], me.codes()[kept]["description"]) == (kept, "A\nB")
    me.ask("DELETE", f"/codes/{child}")
    assert given() == sorted([(kept, one), (kept, two)])


def test_what_would_break_the_codebook_is_refused_with_a_reason(small):
    me, _ = small
    theme, other = me.add("<b>Theme</b>"), me.add("Other", description="o" * 1000)
    child = me.add("Café", parent=theme, description="c" * 1000)
    me.ask("PATCH", f"/codes/{other}", name="OTHER")
    before = me.codes()
    for method, path, body, reason in [
        ("POST", "/codes", {"name": " "}, "blank"),
        ("POST", "/codes", {"name": "Third level", "parent": child}, "under a theme"),
        ("PATCH", f"/codes/{other}", {"parent": other}, "under a theme"),
        ("PATCH", f"/codes/{theme}", {"parent": other}, "has subthemes"),
        ("POST", f"/codes/{theme}/merge", {"into": child}, "subtheme of its own"),
        ("POST", f"/codes/{theme}/merge", {"into": "none"}, "no longer"),
        ("POST", "/codes", {"name": " other ", "parent": theme}, "“OTHER” already"),
        ("PATCH", f"/codes/{other}", {"name": "cafe\u0301"}, "“Café” already"),
        ("POST", f"/codes/{child}/merge", {"into": other}, "have 2,001 characters"),
        ("PUT", "/sources", {"sources": ["answer"]}, "closing.open0"),
        ("POST", "/draft", {"sources": ["speech"]}, "nothing to draft"),
    ]:
        response = me.send(method, path, **body)
        assert response.is_client_error
        assert reason in response.json()["detail"]
    me.ask("POST", "/draft", model=T5)
    me.ask("DELETE", "/draft")
    assert me.ask("GET", "/draft")["stage"] == "none"
    assert "Choose an embedding model" in me.draft(model=T5)["problem"]
    assert me.codes() == before
    assert "<b>" not in me.page() + me.page(f"/codes/{theme}") + me.page("/mine")
