"""Which model maps an importance round, and what is kept of it."""

from tests.support.models import T5
from tests.support.rating import add_round
from tests.support.studies import Guest, add_study

FRENCH = {"source_lang": "en", "target_lang": "fr"}
SHOP = {"source": "The shop is not open.", "text": "Le magasin [[n'est]] pas ouvert."}


def ask(server, made, **body):
    return server.http.post(f"{made.api}/importance/model", json=body or None)


def test_the_default_model_maps_each_item_once_and_a_long_one_says_why_not(server):
    long = {"source": "word " * 151, "text": "Un [[mot]]."}
    made = add_round(server, "importance", [SHOP, long], order=FRENCH)
    first = ask(server, made).raise_for_status().json()
    [used] = first["models"]
    assert (first["added"], used["model"], used["is_pinned"]) == (2, T5, False)
    assert ask(server, made, model=T5).json() == first | {"added": 0}
    assert "does not translate" in ask(server, made, model="nobody/nothing").json()["detail"]
    query = "SELECT arg_max(word, fall), count(fall), count(share) FROM importance_words"
    assert server.sql(query, made.study) == [["not", 5, 0]]
    page = server.http.get(f"{made.page}/importance").raise_for_status().text
    assert "up to 150 source words" in page
    assert f"{T5}@{used['revision'][:12]}" in page
    assert server.http.get(f"{made.page}/viewpoints").status_code == 400


def test_a_pair_without_a_model_says_so(server):
    made = add_round(server, "importance", [SHOP], order=FRENCH | {"target_lang": "xx"})
    assert "No model translates en to xx" in ask(server, made).json()["detail"]
    page = server.http.get(f"{made.page}/importance").text
    assert ("No model translates en to xx" in page, "Try again" in page) == (True, True)


def test_a_studys_items_get_its_pinned_model_and_go_with_their_author(server):
    task = {"source": "The shop is not open.", **FRENCH}
    conditions = {"a": {"mode": "on-demand", "model": T5}, "b": {"mode": "off"}}
    study = add_study(server, design={"kind": "between"}, conditions=conditions, tasks={"t": task})
    guests = [Guest(server, study).consent() for _ in range(2)]
    for guest in guests:
        guest.write("Le magasin est fermé.")
    order = {"outputs": {"unfinished": True}, "focus_words": ["fermé"]}
    made = add_round(server, "importance", study=study, order=order)
    [used] = ask(server, made).raise_for_status().json()["models"]
    assert (used["model"], used["is_pinned"], used["items"]) == (T5, True, 2)
    query = """SELECT (SELECT list(participant_id) FROM model_reliance), count(fall)
        FROM importance_words"""
    assert server.sql(query, study)[0][1] == 10
    server.http.delete(f"/api/studies/{study}/participants/{guests[0].id}").raise_for_status()
    assert server.sql(query, study) == [[[guests[1].id], 5]]
