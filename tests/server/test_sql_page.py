"""What the SQL page asks of the server: the schema, downloads and saved queries."""

import json

from lxml import html

from foreword.meanings import meaning
from foreword.store.snapshots import TEAM_TABLES
from tests.support.accounts import member
from tests.support.studies import add_study


def test_the_schema_explains_all_that_can_have_rows_in_its_database(server):
    member(server)
    everyday, study = (
        {
            entry.get("data-name"): entry
            for entry in html.fromstring(server.http.get(path).text).xpath("//details")
        }
        for path in ("/sql/schema", f"/sql/schema?study={add_study(server)}")
    )
    assert {"events", "pauses", "text_measures"} <= everyday.keys() & study.keys()
    assert everyday.keys() - study.keys() == set(TEAM_TABLES)
    topics = {
        "participants": "The study",
        "condition_measures": "The study",
        "judgements": "Rating rounds",
        "item_labels": "Results of rating",
        "codebook": "Coding",
    }
    assert topics.keys().isdisjoint(everyday)
    assert {name: study[name].xpath("preceding::h2")[-1].text for name in topics} == topics
    entries = (everyday | study).values()
    unexplained = [
        (entry.get("data-name"), part.get("data-name"))
        for entry in entries
        for part in (entry.xpath(".//li") or [entry])
        if not part.find("p").text_content()
    ]
    assert unexplained == []


def test_a_meaning_comes_from_a_row_from_another_table_or_from_the_shared_ones():
    assert meaning("events").of("t") == "The client's monotonic clock, in ms"
    assert meaning("events").of("document_id") == "The document: `id` in `documents`"
    assert (
        meaning("counted_participants").of("reason") == meaning("participants").of("reason") != ""
    )
    assert meaning("events").of("nothing") == ""


def test_a_download_has_more_rows_than_the_page_and_a_late_mistake_gives_no_file(server):
    def download(query, format):
        return server.http.post("/api/sql/download", json={"query": query, "format": format})

    whole = json.loads(download("FROM range(12000)", "json").content)
    assert (whole["rows"], whole["truncated"]) == ([[n] for n in range(12000)], False)
    failed = download("SELECT if(range < 5000, 1, error('too late')) FROM range(9000)", "parquet")
    assert failed.status_code == 400
    assert "too late" in failed.json()["detail"]


def test_saved_queries_are_a_persons_own_or_a_studys(server):
    person, study = member(server, "experimenter"), add_study(server)

    def save(http, query, **more):
        return http.post("/api/queries", json={"name": "Mine", "query": query, **more})

    def saved(http, **where):
        return [each["query"] for each in http.get("/api/queries", params=where).json()]

    id = save(person, "FROM events").json()["id"]
    assert "already" in save(person, "FROM answers").json()["detail"]
    assert save(person, "FROM beliefs", replace=True).json()["id"] == id
    assert save(person, " ", replace=True).status_code == 400
    save(server.http, "FROM participants", study=study)
    assert saved(person) == ["FROM beliefs"]
    assert saved(server.http, study=study) == ["FROM participants"]
    assert {"FROM beliefs", "FROM participants"}.isdisjoint(saved(server.http))
    assert person.delete(f"/api/queries/{id}").status_code == 204
    assert saved(person) == []
