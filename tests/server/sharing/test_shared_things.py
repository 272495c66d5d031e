"""Sharing, attaching and voting, as members meet them through the API and the socket."""

import uuid

import pytest

from tests.support.accounts import member
from tests.support.models import T5
from tests.support.samples import tmx
from tests.support.sharing import imported, job, offered_terms, shared, vote

TERMS = "en,fr,fr forbidden\npayment,versement,paye\nfee,frais,\n"
PAY = ("Payment is due.", "Le règlement est exigible.")


@pytest.fixture(scope="module")
def team(server):
    return [member(server) for _ in range(5)]


def project_of(person):
    made = person.post("/projects", data={"name": str(uuid.uuid4())})
    return made.headers["HX-Redirect"].rpartition("/")[2]


def attach(person, share, **where):
    return person.ask("POST", "/api/attachments", share=share["id"], **where)["id"]


def test_a_term_steers_the_model_only_while_it_is_validated_and_attached(team):
    ana, ben, *others = team
    share, project = shared(ana, TERMS), project_of(ben)
    attachment = attach(ben, share, project=project)
    with job(ben, "The contracts end today.", project, model=T5, scope="word") as client:

        def next_word():
            client.edit(3, "", 4, cause="delete")
            return client.answer(client.edit(3, " "))["text"]

        assert client.answer(client.edit(0, "Les "))["text"] == "contrats"
        for person in (ben, ana):
            term = vote(person, share, "contract", "pactes", note="House style")
        assert (term["state"], term["candidates"][0]["needs_newcomers"]) == ("proposed", 1)
        assert next_word() == "contrats"
        assert vote(others[0], share, "Contract ", "pactes")["state"] == "validated"
        assert next_word() == "pactes"
        assert client.look_up("matches")["terms"][0]["note"] == "House style"
        for person in others[1:]:
            term = vote(person, share, "contract", "marchés")
        assert (term["state"], next_word()) == ("disputed", "contrats")
        for person in (ben, ana):
            vote(person, share, "contract", "marchés")
        assert next_word() == "marchés"
        ben.ask("DELETE", f"/api/attachments/{attachment}")
        assert next_word() == "contrats"


def test_nothing_surfaces_unless_attached_and_nothing_flows_back(team):
    ana, ben, *others = team
    home, project = project_of(ana), project_of(ben)
    with job(ana, "A payment and a levy.", home) as own, job(ben, PAY[0], project) as client:
        ana.ask("POST", f"/api/documents/{own.document}/terms", source="payment", target="dû")
        [added] = [it for it in ana.get("/api/glossaries").json() if it["project_id"] == home]
        share = ana.ask("POST", "/api/shares", name="Mine", collection=added["id"])
        assert offered_terms(client) == []
        attach(ben, share, project=project)
        with job(ben, PAY[0], project_of(ben)) as elsewhere:
            assert (offered_terms(client), offered_terms(elsewhere)) == (["dû"], [])
        ana.ask("POST", f"/api/documents/{own.document}/terms", source="levy", target="impôt")
        ben.ask("POST", f"/api/documents/{client.document}/terms", source="payment", target="sou")
        assert (offered_terms(client), offered_terms(own)) == (["sou", "dû"], ["dû", "impôt"])
        assert len(ben.ask("GET", f"/api/shares/{share['id']}/entries")["entries"]) == 1
        for person in others[:2]:
            vote(person, share, "payment", "paie")
        assert (offered_terms(client), offered_terms(own)) == (["sou"], ["impôt"])
        [used] = [it for it in ana.get("/api/attachments").json() if it["project_id"] == home]
        ana.ask("DELETE", f"/api/attachments/{used['id']}")
        assert offered_terms(own) == ["dû", "impôt"]


@pytest.mark.parametrize("end", ["unshare", "take down", "delete", "entry", "project", "account"])
def test_the_end_of_a_share_reaches_an_open_document(server, team, end):
    sharer, ben = member(server), team[1]
    home, project = project_of(sharer), project_of(ben)
    memory = shared(sharer, tmx([PAY]), "Client X.tmx", "Invoices", project=home)
    glossary = shared(sharer, TERMS, project=home)
    with job(ben, PAY[0], project) as client:
        for share in (memory, glossary):
            attach(ben, share, project=project)
        vote(ben, glossary, "payment", "versement")
        [match] = client.look_up("matches")["matches"]
        assert (match["name"], offered_terms(client)) == ("Invoices", ["versement"])
        both = {"memories": memory, "glossaries": glossary}
        asker, paths = {
            "unshare": (sharer, [f"/api/shares/{it['id']}" for it in both.values()]),
            "take down": (server.http, [f"/api/shares/{it['id']}" for it in both.values()]),
            "delete": (sharer, [f"/api/{at}/{it['collection_id']}" for at, it in both.items()]),
            "entry": (
                sharer,
                [f"/collections/{it['collection_id']}/entries/0" for it in both.values()],
            ),
            "project": (sharer, [f"/projects/{home}"]),
            "account": (server.http, [f"/api/people/{sharer.id}"]),
        }[end]
        for path in paths:
            asker.delete(path).raise_for_status()
        assert client.look_up("matches") == {"matches": [], "terms": []}
    terms, weights = (ben.get(f"/api/shares/{glossary['id']}/{it}") for it in ("terms", "weights"))
    if end == "entry":
        assert ([it["source"] for it in terms.json()["terms"]], weights.json()) == (["fee"], [])
    else:
        assert terms.status_code == 404
        assert project not in ben.get("/api/attachments").text


def test_terms_are_searched_paged_struck_and_downloaded_by_language_pair(team):
    ana, ben, *others = team
    share = shared(ana, "en,fr,de\n" + "".join(f"t{n:03},m{n},w{n}\n" for n in range(120)))
    api = f"/api/shares/{share['id']}"

    def found(**asked):
        page = ben.get(f"{api}/terms", params=asked).raise_for_status().json()
        return page["total"], [term["source"] for term in page["terms"]][:2]

    for person in others:
        vote(person, share, "Zeal", "Eifer", target_lang="de")
        vote(person, share, "zeal", "zèle; =ardeur")
    vote(ben, share, "junk", "rebut")
    assert (found(), found(page=2)) == ((122, ["junk", "t000"]), (122, ["t049", "t050"]))
    assert (found(q="M119"), found(q="ARDEUR")) == ((1, ["t119"]), (1, ["zeal"]))
    assert (found(show="open"), found(show="imported")[0]) == ((1, ["junk"]), 120)
    assert found(show="validated", target_lang="de") == (1, ["Zeal"])
    assert found(source_lang="fr", target_lang="fr") == (120, ["m0", "m1"])
    assert ben.get(f"{api}/export").text.splitlines()[-2:] == ["121,zeal,zèle,", "121,,'=ardeur,"]
    ana.delete(f"{api}/terms", params={"source": "Junk", "target": "rebut"}).raise_for_status()
    others[0].delete(f"{api}/votes", params={"source": "zeal"}).raise_for_status()
    assert found(show="open") == (1, ["zeal"])
    assert ben.delete(f"{api}/votes", params={"source": "zeal"}).status_code == 404
    refused = ben.post(f"{api}/votes", json={"source": "a", "target": "b", "target_lang": "es"})
    assert "en, fr, de" in refused.json()["detail"]


def test_a_preset_carries_no_text_or_model_and_reaches_an_open_document(server, team):
    sharer, ben = member(server, "experimenter"), team[1]
    private = {"brief": "Merger", "name": "Merger", "revision_model": "big/Merger"}
    document = sharer.draft(assist={"mode": "off", "scope": "phrase", **private})
    share = sharer.ask("POST", "/api/shares", name="Quiet", document=document)
    assert "Merger" not in ben.get("/api/shares").text + ben.get(f"/team/{share['id']}").text
    applied = attach(ben, share)
    assert ben.get("/api/preferences/writing").json()["scope"] == "phrase"
    assert f"/api/attachments/{applied}" in ben.get(f"/team/{share['id']}").text
    ben.ask("DELETE", f"/api/attachments/{applied}")
    assert ben.get("/api/preferences/writing").json()["scope"] == "adaptive"
    settings = {"document_kind": "translation", "assist": {"mode": "off", "address": "formal"}}
    formal = sharer.ask("POST", "/api/shares", name="Formal", **settings)
    with job(ben, PAY[0], mode="off", description="Ben's own") as client:
        wrong = ben.post(
            "/api/attachments", json={"share": share["id"], "document": client.document}
        )
        assert "is for writing" in wrong.json()["detail"]
        attach(ben, formal, document=client.document)
        assist = client.wait(type="imposed")["assist"]
        assert (assist["address"], assist["description"]) == ("formal", "Ben's own")


def test_bad_requests_are_refused_with_their_cause(team):
    ana, ben, *_ = team
    share = shared(ana, TERMS)
    api, twice = f"/api/shares/{share['id']}", share["collection_id"]
    for person, method, path, body, cause in [
        (ana, "POST", "/api/shares", {"name": "a", "collection": twice}, "shared already"),
        (ben, "POST", "/api/shares", {"name": "a", "collection": imported(ana, TERMS)}, "no such"),
        (ana, "POST", "/api/shares", {"name": "a"}, "Name one thing"),
        (ana, "PUT", f"{api}/rating", {"stars": 5}, "what you share"),
        (ben, "PUT", f"{api}/rating", {"stars": 6}, "<= 5"),
        (ben, "POST", f"{api}/comments", {"text": "a" * 2001}, "2000"),
        (ben, "POST", f"{api}/votes", {"source": "payment", "target": "Paye"}, "forbids"),
        (ben, "POST", "/api/attachments", {"share": share["id"], "document": "d"}, "a project"),
    ]:
        response = person.request(method, path, json=body)
        assert response.is_client_error
        assert cause in response.json()["detail"]
