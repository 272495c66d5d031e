"""One server, from a lone writer's old data folder to a team and its erasure. In this order."""

import re

import duckdb
import pytest

from foreword.store import schema
from foreword.store.snapshots import TEAM_TABLES
from tests.support.accounts import Browser, member
from tests.support.server import Server, eventually
from tests.support.sharing import job, offered_terms, shared, vote

TEAM_CODE = r"foreword\.(sharing|web\.team|store\.(shares|term_votes|opinions))|\.recommending"


@pytest.fixture(scope="module")
def server(tmp_path_factory, shelf):
    data = tmp_path_factory.mktemp("team") / "data"
    data.mkdir()
    with duckdb.connect(data / "foreword.duckdb") as db:
        schema.migrate(db, schema.MIGRATIONS[:4])
        db.execute(
            """INSERT INTO projects VALUES ('p', 'owner', 'Old', true, now());
            INSERT INTO collections VALUES
                ('g', 'owner', 'p', NULL, 'glossary', 'Old.csv', '["en", "fr"]', 1, 1, now());
            INSERT INTO collection_texts VALUES ('g', 0, 'en', 'fee', NULL, '', false),
                ('g', 0, 'fr', 'frais', NULL, '', false)"""
        )
    settings = {"FOREWORD_ERASE_AFTER_SECONDS": "0.2", "PYTHONPROFILEIMPORTTIME": "1"}
    with Server(data, shelf.root, **settings) as running:
        yield running


@pytest.fixture(scope="module")
def owner(server):
    return Browser(server, server.link)


def test_a_lone_writer_s_folder_migrates_and_shows_no_trace_of_a_team(server, owner):
    with job(owner, "A fee.") as client:
        assert offered_terms(client) == ["frais"]
    paths = ["/", "/collections/g", f"/documents/{client.document}", f"/documents/{owner.draft()}"]
    paths += ["/sql/schema", "/account"]

    def traces():
        pages = (owner.get(path).raise_for_status().text for path in paths)
        return [
            bool(re.search(r"/team|/api/shares|/api/attachments|term_votes", it)) for it in pages
        ]

    assert (set(traces()), owner.get("/team").status_code) == ({False}, 404)
    assert "foreword.web.home" in server.terminal()
    assert not re.search(TEAM_CODE, server.terminal())
    member(server)
    assert (set(traces()), owner.get("/team").status_code) == ({True}, 200)
    assert re.search(TEAM_CODE, server.terminal())


def test_recommendations_follow_taste_and_tone_and_each_sees_only_their_own(server, owner):
    def preset(name):
        return owner.ask("POST", "/api/shares", name=name, document_kind="writing")["id"]

    things = {name: preset(name) for name in ("a", "b", "c", "d", "niche", "hit", "dull", "fine")}
    few, many = (5, 5, 1, 1, 5, 2), (1, 1, 5, 5, 1, 5)
    people = [member(server) for _ in range(6)]
    asker, tastes = people[0], [few[:4], few, few, many, many, many]
    for person, taste in zip(people, tastes, strict=True):
        for name, stars in zip(things, taste, strict=False):
            person.ask("PUT", f"/api/shares/{things[name]}/rating", stars=stars)
    said = [(people[1], "dull", "Useless, and full of errors"), (people[1], "fine", "Very helpful")]
    for person, name, text in [*said, (owner, "dull", "Excellent, great and perfect")]:
        person.ask("POST", f"/api/shares/{things[name]}/comments", text=text)
    found = asker.ask("GET", "/api/recommendations")
    order = [each["name"] for each in found["recommended"]]
    assert (order[0], len(order)) == ("niche", 4)
    assert order.index("fine") < order.index("dull")
    assert "2 colleagues with ratings like yours" in found["recommended"][0]["reason"]
    assert min(found["recommended"], key=lambda it: it["popular_place"])["name"] == "hit"
    accuracy = {each["method"]: each["accuracy"] for each in found["standings"]}
    assert accuracy["recommender"] > accuracy["popularity"]

    asker.ask("POST", "/api/attachments", share=things["niche"])
    people[1].ask("POST", "/api/attachments", share=things["hit"])
    [row] = asker.sql(
        """SELECT array(SELECT name FROM share_recommendations AS advice
                JOIN shares ON id = share_id ORDER BY place),
            array(SELECT owner FROM share_recommendations
                UNION SELECT owner FROM share_attachments),
            array(SELECT sentiment > 0.5 FROM share_comments ORDER BY created_at),
            (SELECT count(*) FROM share_ratings), (SELECT count(*) FROM recommender_standings),
            array(SELECT name FROM team_members)"""
    )
    assert row[:-1] == [order[1:], [asker.id], [False, True, None], 34, 4]
    assert sorted(row[-1]) == sorted(person.name for person in (owner, *people))
    assert people[1].sql(f"FROM share_recommendations WHERE owner = '{asker.id}'") == []


def test_removing_a_member_and_unsharing_erase_the_bytes(server, owner):
    leaver, *others = [member(server) for _ in range(3)]
    share = owner.ask("POST", "/api/shares", name="Old", description="Xylo", collection="g")
    theirs = shared(leaver, "en,fr\nQuokka,Quokka")
    vote(others[0], theirs, "Numbat", "Numbat")
    for person in (leaver, *others):
        vote(person, share, "levy", "Wombat", note="Dingo" if person is leaver else "")
    vote(leaver, share, "Bilby", "Bilby")
    leaver.ask("POST", f"/api/shares/{share['id']}/comments", text="Echidna")
    others[0].ask("POST", f"/api/shares/{share['id']}/comments", text="Galah")
    state = """SELECT array(SELECT (source, state, note)::VARCHAR FROM term_states ORDER BY term),
        (SELECT count(*) FROM term_votes),
        array(SELECT DISTINCT round(weight, 2) FROM term_weights)"""
    states = ["(Bilby, proposed, '')", "(levy, validated, Dingo)", "(Numbat, proposed, '')"]
    assert owner.sql(state) == [[states, 5, [0.74]]]
    words = ["Quokka", "Numbat", "Bilby", "Echidna", "Dingo", leaver.name]
    assert all(map(server.holds, words))

    owner.ask("DELETE", f"/api/people/{leaver.id}")
    assert owner.sql(state) == [[["(levy, proposed, '')"], 2, [0.74]]]
    eventually(lambda: not any(map(server.holds, words)))
    words = ["Wombat", "Galah", "Xylo"]
    assert all(map(server.holds, words))
    for each in owner.ask("GET", "/api/shares"):
        owner.ask("DELETE", f"/api/shares/{each['id']}")
    assert owner.sql(" UNION ".join(f"SELECT 1 FROM {table}" for table in TEAM_TABLES)) == []
    eventually(lambda: not any(map(server.holds, words)))
    assert server.holds("frais")
