"""Versions of a model: whose text they get, who may use them, and their end."""

import json

import httpx
import pytest
from websockets import ConnectionClosed

from tests.support.accounts import member
from tests.support.client import Client
from tests.support.models import T5
from tests.support.samples import tmx
from tests.support.server import eventually
from tests.support.studies import Guest, add_study, study_file
from tests.support.trained import SOURCE, job, listed, new_project, train, training_server, use

OPTIONAL = {"text": "We study how people write.", "training": "optional"}


@pytest.fixture(scope="module")
def server(tmp_path_factory, shelf):
    folder = tmp_path_factory.mktemp("trained")
    with training_server(folder, shelf, FOREWORD_TRAINED_IN_MEMORY="2") as running:
        yield running


@pytest.fixture
def http(server):
    return server.http


def folder_of(server, version, study=None):
    return (server.data / "studies" / study if study else server.data) / "trained" / version["id"]


def loaded(http):
    return http.get("/test/loaded").json()


def speakers(server, document):
    """The models that the log names, in turn."""
    query = f"SELECT model FROM answers WHERE document_id = '{document}' AND text != '' ORDER BY id"
    names = [model.partition("@")[0] for (model,) in server.sql(query)]
    return [name for n, name in enumerate(names) if names[n - 1 : n] != [name]]


def ask(client):
    """After an edit, so that the last answer is not simply kept."""
    client.edit(0, "x")
    assert client.answer(client.edit(0, "", 1, cause="delete"))["text"]


def test_using_going_back_and_retiring_reach_an_open_document(server, http, shelf):
    project, document = new_project(http)
    first = train(http, project=project)
    newer = job(http, project).json()["id"]
    second = train(http, project=project)
    assert (first["documents"], second["documents"]) == ([document], [document, newer])
    with Client(server, document) as client:
        ask(client)
        for method, version in [("POST", first), ("POST", second), ("DELETE", second)]:
            use(http, version, method).raise_for_status()
            ask(client)
        use(http, second).raise_for_status()
        ask(client)
        assert listed(http, second)["used_in"] == [project]
        assert "will be retired" in http.get(f"/projects/{project}").text
        http.delete(f"/api/documents/{newer}").raise_for_status()
        eventually(lambda: loaded(http) == [first["name"]])
        ask(client)
        line = http.get(f"/documents/{document}/model").text
        assert "a document that it learned from was deleted" in line
        use(http, second, "DELETE").raise_for_status()
        assert "retired" not in http.get(f"/documents/{document}/model").text
        use(http, first, "DELETE").raise_for_status()
        ask(client)
    one, two = first["name"], second["name"]
    assert speakers(server, document) == [T5, one, two, one, two, one, T5]
    eventually(lambda: not folder_of(server, second).exists())
    assert [path.name for path in folder_of(server, first).iterdir()] == ["model"]
    assert listed(http, second)["figures"] == {"gain": 0.062}
    assert use(http, second).status_code == 400
    assert not [*shelf.root.rglob("*trained*")]


def test_a_document_that_names_a_retired_version_gets_its_base_and_is_told(server, http):
    version = train(http, project=new_project(http)[0])
    _, document = new_project(http, model=version["name"])
    assert "cannot translate en-de" in job(http, None, "de", model=version["name"]).text
    with Client(server, document) as client:
        ask(client)
        http.delete(f"/api/trained-models/{version['id']}").raise_for_status()
        assert not folder_of(server, version).exists()
        ask(client)
    assert speakers(server, document) == [version["name"], T5]
    assert "because it was deleted" in http.get(f"/documents/{document}").text
    assert "was retired" in job(http, None, model=version["name"]).text


def test_a_refused_version_keeps_its_figures_and_no_files(server, http):
    version = train(http, project=new_project(http)[0], end="refuse")
    found = listed(http, version)
    assert (found["state"], found["figures"], found["base"]) == ("refused", {"gain": 0.062}, T5)
    assert "did not pass" in use(http, version).text
    eventually(lambda: not folder_of(server, version).exists())


def test_a_projects_version_is_unknown_to_everybody_else(server):
    ann, other = member(server), member(server, "owner")
    version = train(ann, project=new_project(ann)[0])
    assert job(ann, None, model=version["name"]).status_code == 201
    assert ann.sql("SELECT name FROM trained_models") == [[version["name"]]]
    assert listed(other, version) is None
    assert (
        other.sql("SELECT name FROM trained_models UNION SELECT model FROM trained_sources") == []
    )
    unknown = job(other, None, model="trained/none").text.replace("trained/none", version["name"])
    assert job(other, None, model=version["name"]).text == unknown
    assert job(other, None, revision_model=version["name"]).status_code == 403
    assert use(other, version).status_code == use(other, version, "DELETE").status_code == 404
    assert other.delete(f"/api/trained-models/{version['id']}").status_code == 404
    assert version["id"] not in other.get("/models").text
    with Client(server, job(server.http, None).json()["id"]) as client:
        seq = client.send("assist", assist={"model": version["name"]})
        assert client.wait(type="error", seq=seq)["code"] == "forbidden"
    file = study_file(conditions={"a": {"mode": "off"}, "b": {"model": version["name"]}})
    assert "no trained model" in other.post("/api/studies", files={"file": ("s.toml", file)}).text
    server.http.delete(f"/api/people/{ann.id}").raise_for_status()
    eventually(lambda: not folder_of(server, version).exists())


def test_the_team_learns_only_from_what_is_given_and_only_for_as_long(server, http):
    ann, ben = member(server), member(server)
    (given, document), _ = new_project(ann), new_project(ann)
    job(ann, given, "de")
    assert train(http, team=True, end="refuse")["documents"] == []
    assert ben.put(f"/api/training-consents/{given}").status_code == 404
    ann.put(f"/api/training-consents/{given}").raise_for_status()
    ours, hers = train(http, team=True), train(ann, project=given, end="never")
    assert ours["documents"] == [document]
    use(ben, ours).raise_for_status()
    assert ben.delete(f"/api/trained-models/{ours['id']}").status_code == 403
    assert ben.sql("SELECT count(*) FROM trained_sources") == [[0]]
    file = study_file(conditions={"a": {"mode": "off"}, "b": {"model": ours["name"]}})
    assert "colleagues only" in http.post("/api/studies", files={"file": ("s.toml", file)}).text
    ann.delete(f"/api/training-consents/{given}").raise_for_status()
    assert not folder_of(server, ours).exists()
    assert "withdrew their consent" in listed(ben, ours)["retired_because"]
    assert listed(ann, hers)["state"] == "training"
    ann.put(f"/api/training-consents/{given}").raise_for_status()
    assert listed(ben, ours)["state"] == "retired"
    again = train(http, team=True, end="never")
    http.delete(f"/api/people/{ann.id}").raise_for_status()
    assert listed(ben, again)["state"] == "retired"


@pytest.mark.parametrize(
    "route",
    [
        "DELETE /api/documents/{document}",
        "DELETE /api/memories/{memory}",
        "DELETE /api/glossaries/{glossary}",
        "DELETE /collections/{glossary}/entries/0",
        "DELETE /api/rules/{rule}",
        "DELETE /projects/{project}/learned",
        "POST /projects/{project}/learned/erased",
    ],
)
def test_each_deletion_stops_a_run_and_erases_what_it_kept(server, http, route):
    (project, document), (elsewhere, _) = new_project(http), new_project(http)
    memory = server.imported("m.tmx", tmx([("Yes", "Oui")]), "memories", project=project)
    glossary = server.imported("g.csv", "en,fr\ncat,chat", "glossaries", project=project)
    server.imported("other.csv", "en,de\ncat,Katze", "glossaries", project=project)
    rule = http.post("/api/rules", json={"never": "donc", "project": project}).json()["id"]
    run = train(http, project=project, end="never", rules=[rule])
    bystander = train(http, project=elsewhere, end="never")
    assert run["collections"] == [memory, glossary]
    things = {"project": project, "document": document, "memory": memory, "glossary": glossary}
    method, path = route.format(rule=rule, **things).split()
    http.request(method, path, data={"text": "chat"}).raise_for_status()
    assert listed(http, run)["state"] == "retired"
    eventually(lambda: not folder_of(server, run).exists())
    assert listed(http, bystander)["state"] == "training"
    assert folder_of(server, bystander).exists()


def test_only_what_it_drew_on_or_inherited_retires_it(server, http):
    project, first = new_project(http)
    second, unused = (job(http, project).json()["id"] for _ in range(2))
    parent = train(http, project=project, drawing_on=[first])
    child = train(http, project=project, parent=parent["name"], drawing_on=[second], end="never")
    stranger = {"project": new_project(http)[0], "end": "never"}
    for wrong in ({"parent": parent["name"]}, {"drawing_on": [first]}):
        assert http.post("/test/train", json=stranger | wrong).status_code == 400
    http.delete(f"/api/documents/{unused}")
    assert [listed(http, each)["state"] for each in (parent, child)] == ["offered", "training"]
    http.delete(f"/api/documents/{first}")
    assert [listed(http, each)["state"] for each in (parent, child)] == ["retired", "retired"]
    http.delete(f"/api/documents/{second}")
    http.delete(f"/projects/{project}").raise_for_status()
    assert listed(http, parent) is None


def test_memory_and_the_number_of_versions_are_bounded(server, http):
    project, _ = new_project(http)
    names = [train(http, project=project)["name"] for _ in range(3)]
    documents = [job(http, project, model=name, scope="word").json()["id"] for name in names]
    clients = [Client(server, document) for document in documents]
    for client in (*clients, clients[0]):
        ask(client)
    eventually(lambda: loaded(http) == sorted([names[0], names[2]]))
    for client in clients:
        client.socket.close()
    for _ in range(7):
        train(http, project=project, end="never")
    assert "Delete one" in http.post("/test/train", json={"project": project}).text


def test_a_study_gives_the_text_of_those_who_chose_to_and_no_simulated_person(server, http):
    for training in ("no", "required"):
        unasked = add_study(server, consent=OPTIONAL | {"training": training})
        assert "optional" in http.post("/test/train", json={"study": unasked}).text
    study = add_study(server, consent=OPTIONAL)
    willing = Guest(server, study).consent("training").write("The river is wide.")
    Guest(server, study).consent().write("The river is mine.")
    simulated = Guest(server, study, **simulated_link(server, study)).consent("training")
    simulated.start().socket.close()
    real, rehearsed = (
        train(http, study=study, pair="", end="never", **more) for more in ({}, {"simulated": True})
    )
    assert (real["documents"], rehearsed["documents"]) == ([willing.document], [simulated.document])
    assert listed(member(server, "experimenter"), real) is None
    assert len(server.sql("FROM trained_models", study)) == 2
    assert willing.http.post(f"{willing.link}/withdraw").is_success
    assert not folder_of(server, real, study).exists()
    assert "withdrew" in listed(http, real)["retired_because"]
    assert listed(http, rehearsed)["state"] == "training"
    http.delete(f"/api/studies/{study}").raise_for_status()
    assert listed(http, rehearsed) is None
    assert not (server.data / "studies" / study).exists()


def test_a_participant_takes_back_only_the_consent_to_training(server, http):
    study = add_study(server, consent=OPTIONAL)
    texts = ["The river is wide.", "The river is deep.", "The river is mine."]
    fickle, _, _ = (
        Guest(server, study).consent(*purposes).write(text)
        for text, purposes in zip(texts, (["training"], ["training"], []), strict=True)
    )

    def gathered():
        lines = http.get("/api/training/data", params={"study": study}).raise_for_status().text
        return sorted(json.loads(line)["completion"] for line in lines.splitlines())

    assert gathered() == sorted(texts[:2])
    run, page = train(http, study=study, pair="", end="never"), f"{fickle.link}/withdraw"
    assert "Keep my text out" in fickle.http.get(page).text
    fickle.http.post(f"{page}/training").raise_for_status()
    assert not folder_of(server, run, study).exists()
    assert "withdrew their consent" in listed(http, run)["retired_because"]
    assert "trains no model on your text" in fickle.http.get(page).text
    fickle.write("The hill is steep.")
    assert gathered() == [texts[1]]
    query = f"SELECT status, agrees_to_training FROM participants WHERE id = '{fickle.id}'"
    assert server.sql(query, study) == [["finished", False]]


def simulated_link(server, study):
    [made] = server.http.post(
        f"/api/studies/{study}/invitations", json={"persona": "steady"}
    ).json()
    return {"invitation": made["link"].split("=")[1]}


def test_a_study_whose_model_is_retired_stops_and_says_so(server, http):
    project, source = new_project(http)
    version = train(http, project=project)
    task = {"source": SOURCE, "source_lang": "en", "target_lang": "fr"}
    conditions = {"a": {"model": version["name"], "scope": "word"}}
    study = add_study(
        server, conditions=conditions, tasks={"one": task}, design={"kind": "between"}
    )
    guest, late = Guest(server, study).consent(), Guest(server, study).consent()
    with guest.start() as client:
        ask(client)
        client.edit(0, "Merci")
        client.acknowledged()
        assert "That stops a study" in http.get(f"/projects/{project}").text
        http.delete(f"/api/documents/{source}").raise_for_status()
        with pytest.raises(ConnectionClosed):
            client.wait(type="never")
    assert guest.closing_code(guest.page()["socket"]) == 4005
    assert "had to stop" in late.send(width=1100, keyboard="true", latency_ms=5).text
    assert Guest(server, study).http.get(f"/join/{study}").status_code == 403
    assert "which was retired, because a document" in http.get(f"/studies/{study}").text
    query = "SELECT DISTINCT split_part(model, '@', 1) FROM answers WHERE model IS NOT NULL"
    assert server.sql(query, study) == [[version["name"]]]
    assert server.sql("SELECT text FROM segments", study) == [["Merci"]]
    eventually(lambda: version["name"] not in loaded(http))


def test_a_crash_after_the_deletion_leaves_no_model_and_others_outlast_it(server, http):
    (project, document), (kept_in, kept_job) = new_project(http), new_project(http)
    doomed, kept = train(http, project=project), train(http, project=kept_in)
    use(http, kept).raise_for_status()
    study = add_study(server, consent=OPTIONAL)
    run = train(http, study=study, end="never")
    tasks = {"one": {"source": SOURCE, "source_lang": "en", "target_lang": "fr"}}
    conditions = {"a": {"model": kept["name"]}}
    add_study(server, conditions=conditions, tasks=tasks, design={"kind": "between"})
    http.post("/test/crash")
    with pytest.raises(httpx.TransportError):
        http.delete(f"/api/documents/{document}")
    server.process.wait()
    assert folder_of(server, doomed).exists()
    server.environment["FOREWORD_TRAINED_DISK_MB"] = "1"
    server.start()
    assert not folder_of(server, doomed).exists()
    states = [listed(server.http, each)["state"] for each in (doomed, kept, run)]
    assert states == ["retired", "offered", "training"]
    assert "That stops a study" in server.http.get(f"/projects/{kept_in}").text
    with Client(server, kept_job) as client:
        ask(client)
    assert speakers(server, kept_job) == [kept["name"]]
    assert "fill the 1 MB" in server.http.post("/test/train", json={}).text
