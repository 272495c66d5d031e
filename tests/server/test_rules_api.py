"""Private rules, through the API and the socket."""

import uuid

import pytest

from foreword import limits
from tests.support.client import Client
from tests.support.models import SMOLLM, T5
from tests.support.server import eventually

THANKS = "Thank you very much for your help."


@pytest.fixture
def project():
    return uuid.uuid4().hex


def add(server, **rule):
    response = server.http.post("/api/rules", json=rule)
    assert response.status_code == 201, response.text
    return response.json()


def grey(client, text, before=0):
    return client.answer(client.edit(0, text, before))


def test_a_rule_is_listed_replaced_and_deleted(server, project):
    add(server, project=project, never="utilize")
    rule = add(server, project=project, write="use", **{"for": " Utilize "})
    [listed] = server.http.get("/api/rules", params={"project": project}).json()
    assert (listed["id"], listed["write"], listed["for"]) == (rule["id"], "use", "Utilize")
    assert server.http.delete(f"/api/rules/{rule['id']}").status_code == 204
    assert server.http.delete(f"/api/rules/{rule['id']}").status_code == 404
    assert server.http.get("/api/rules", params={"project": project}).json() == []


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({}, 400, "either"),
        ({"write": "a"}, 400, "both"),
        ({"never": "a", "write": "b", "for": "c"}, 400, "either"),
        ({"never": " "}, 400, "blank"),
        ({"never": "a\0"}, 400, "control"),
        ({"never": "a" * (limits.RULE_CHARACTERS + 1)}, 400, "characters"),
        ({"write": "a", "for": "a"}, 400, "differ"),
        ({"never": "a", "document": "none"}, 404, "no such document"),
        ({"never": "a", "document": "a", "project": "b"}, 400, "not both"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(server, body, status, cause):
    response = server.http.post("/api/rules", json=body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_a_rule_applies_from_the_next_key_and_in_its_project_alone(server, project):
    assist = {"model": SMOLLM, "scope": "word"}
    here, unruled = (server.create(project=project, rules=on, **assist) for on in (True, False))
    elsewhere, text = server.create(project=f"{project}2", **assist), "The United States of "
    with Client(server, here) as client:
        assert grey(client, text)["text"] == "America"
        rule = add(server, document=here, never="america")
        typed_through = client.answer(client.edit(len(text), "A"))
        listed = client.answer(client.caret(len(text) + 1, type="request"))
        rows = [typed_through["text"], listed["text"], *(a["text"] for a in listed["alternatives"])]
        assert "merica" not in [word for row in rows for word in row.split()[:1]]
        for document in (unruled, elsewhere):
            with Client(server, document) as other:
                assert grey(other, text)["text"] == "America"
        server.http.delete(f"/api/rules/{rule['id']}")
        assert grey(client, text, len(text) + 1)["text"] == "America"


def test_a_phrase_is_replaced_from_its_first_word_and_never_finished(server, project):
    add(server, project=project, write="USA and Canada", **{"for": "United States"})
    document = server.create(project=project, model=SMOLLM, scope="phrase", learn_document=False)
    opening = "The Constitution of the United States of America made the President of the"
    with Client(server, document) as client:
        assert grey(client, opening)["text"].startswith(" USA and Canada")
        typed = client.answer(client.edit(len(opening), " United Sta"))
        assert not typed["text"].startswith("tes")


def test_rules_hold_without_a_model(server, project):
    job = {
        "source": ["Open the file."],
        "pair": ("en", "eo"),
        "project": project,
        "scope": "sentence",
    }
    with Client(server, server.create(**job)) as client:
        client.translate(0, "Malfermu la dosieron nun.")
        client.acknowledged()
    add(server, project=project, never="dosieron")
    with Client(server, server.create(**job)) as client:
        assert client.answer(client.caret(0))["text"] == "Malfermu la"


def test_a_draft_and_an_exact_match_obey(server, project):
    def draft():
        document = server.create([THANKS], project=project, model=T5, mode="post-edit")
        with Client(server, document) as client:
            return client.answer(client.caret(0))["text"]

    assert "votre aide" in draft()
    add(server, project=project, write="ton soutien", **{"for": "votre aide"})
    assert draft().endswith("ton soutien.")
    with Client(server, server.create([THANKS], project=project, mode="off")) as client:
        client.translate(0, "Mille mercis pour votre aide.")
        client.acknowledged()
    assert draft() == "Mille mercis pour ton soutien."
    add(server, project=project, never="mercis")
    assert "mercis" not in (text := draft())
    assert text.endswith("ton soutien.")


def test_a_rule_may_name_a_phrase_of_the_source(server, project):
    add(server, project=project, write="bécane", **{"for": "computer"})
    document = server.create(["My computer is new."], project=project, model=T5, scope="word")
    with Client(server, document) as client:
        answer = grey(client, "Ma ")
    assert (answer["text"], answer["origins"]) == ("bécane", "")


def test_a_deleted_projects_rules_leave_the_disk(own_server):
    rule = add(own_server, project="Client", never="Quorvexian")
    assert own_server.http.delete(f"/projects/{rule['project_id']}").status_code == 200
    assert own_server.http.get("/api/rules").json() == []
    eventually(lambda: not own_server.holds("Quorvexian"))


def test_a_replacement_is_not_repeated_where_the_model_still_expects_the_word(server):
    rule = {"project": "Budget", "write": "review", "for": "meeting"}
    server.http.post("/api/rules", json=rule).raise_for_status()
    brief = "Can we move the budget meeting to Friday? The budget meeting is on Monday."
    text = "Dear Ann,\nThanks for writing. The budget "
    draft = server.create(text=text, project="Budget", model=SMOLLM, scope="sentence", brief=brief)
    with Client(server, draft) as client:
        words = client.answer(client.caret(len(text)))["text"].split()
    assert words[0] == "review"
    assert words[1:2] != ["review"]


def test_here_ties_a_comments_rule_to_the_source_word(server, project):
    sources = ["The computer is new.", "The laptop is new."]
    document = server.create(sources, project=project, model=T5, scope="word", learn=False)
    said = {"document": document, "words": "ordinateur est", "source": sources[0], "before": "L'"}

    def read(comment):
        return server.http.post("/api/rules/reading", json=said | {"comment": comment}).json()

    assert read("It is always wrong.") == {"rule": None, "standing": False}
    rule = read("Here it is always appareil.")["rule"]
    assert rule == {"write": "appareil", "for": "ordinateur", "source": "computer"}
    assert server.http.get("/api/rules", params={"project": project}).json() == []
    add(server, document=document, **rule)
    add(server, document=document, never="ordinateur", source="server")
    assert len(server.http.get("/api/rules", params={"project": project}).json()) == 2
    with Client(server, document) as client:
        assert grey(client, "L'")["text"] == "appareil"
        assert client.answer(client.edit(0, "L'ord", segment=1))["text"] == "inateur"
