"""Memories and glossaries, as a job meets them through its socket."""

import uuid
from unicodedata import normalize

import pytest

from tests.benchmarks.texts import DATA
from tests.support.client import Client
from tests.support.models import T5
from tests.support.samples import tmx, xliff
from tests.support.zips import unzipped, zipped

PAY = ("Payment is due within 30 days.", "Le règlement est exigible sous 30 jours.")


@pytest.fixture
def project():
    return str(uuid.uuid4())


def scores(client, segment=0):
    matches = client.look_up("matches", segment)["matches"]
    return [(match["score"], match["offer"]["text"]) for match in matches]


def test_an_exact_match_is_offered_whole_and_keeps_its_origin(server, project):
    utf16 = tmx([PAY]).replace('"1.0"?', '"1.0" encoding="UTF-16"?').encode("utf-16")
    assert server.upload("memories", "m.TMX", utf16, project=project).json()["entries"] == 1
    document = server.create([PAY[0]], ("en-GB", "fr-FR"), project=project, model=T5)
    with Client(server, document) as client:
        grey = client.answer(client.caret(0))
        assert (grey["text"], set(grey["origins"])) == (PAY[1], {"t"})
        assert client.answer(client.edit(0, "L"))["id"] == grey["id"]
        client.accept(1, PAY[1][1:], grey["id"])
        client.acknowledged()
    assert server.runs(document) == [("human", "L"), ("memory", PAY[1][1:])]


def test_a_changed_number_is_never_an_exact_match_and_is_marked(server, project):
    filler = "The parties agree on the terms that are set out in this schedule. " * 6
    server.imported("m.tmx", tmx([(filler + PAY[0], PAY[1])]), "memories", project=project)
    document = server.create([filler + PAY[0].replace("30", "90")], project=project, mode="off")
    with Client(server, document) as client:
        [match] = client.look_up("matches")["matches"]
        assert match["score"] == 99
        changes = [(kind, text.strip()) for kind, text in match["differences"] if kind != "same"]
        assert changes == [("removed", "30"), ("added", "90")]
        client.accept(0, PAY[1], match["offer"]["suggestion"])
        client.acknowledged()
    assert server.runs(document) == [("memory", PAY[1])]


def test_a_repetition_is_offered_while_it_is_confirmed_and_never_written(server, project):
    document = server.create([PAY[0]] * 3, ("en", "xx"), project=project)
    with Client(server, document) as client:
        assert scores(client, 1) == []
        client.edit(0, "Mine", segment=2)
        client.translate(0, PAY[1])
        assert client.answer(client.caret(0, segment=1))["text"] == PAY[1]
        assert (scores(client, 0), scores(client, 2)) == ([], [(100, PAY[1])])
        assert [segment["text"] for segment in server.segments(document)] == [PAY[1], "", "Mine"]
        client.edit(0, "!")
        assert scores(client, 1) == []


def test_one_client_s_text_never_reaches_another_s_job(server, project):
    server.imported("m.tmx", tmx([PAY]), "memories", project=project)
    server.imported("g.csv", "en,fr\npayment,versement\n", "glossaries", project=project)
    done = xliff(f'<source>{PAY[0]}</source><target state="final">Déjà fait.</target>')
    earlier = server.imported("a.xlf", done, project=project)

    def found(**options):
        with Client(server, server.create([PAY[0]], mode="off", **options)) as client:
            hits = client.look_up("concordance", query="PAYMENT")["hits"]
            assert [hit["target"] for hit in hits] == [text for _, text in scores(client)]
            return [hit["target"] for hit in hits], len(client.look_up("matches")["terms"])

    assert found(project=project) == (["Déjà fait.", PAY[1]], 1)
    assert found(project=f"{project} too") == found(project=project, pair=("en", "de")) == ([], 0)
    assert found(project=project, learn=False) == ([PAY[1]], 1)
    server.http.delete(f"/api/documents/{earlier}")
    assert found(project=project) == ([PAY[1]], 1)


def test_a_memory_serves_both_directions_and_another_region_is_not_exact(server, project):
    memory = tmx([("The train.", "O comboio.")], ("en", "pt-PT"))
    server.imported("m.tmx", memory, "memories", project=project)
    for source, pair, expected in [
        ("The train.", ("en", "pt-BR"), (99, "O comboio.")),
        ("The train.", ("en", "pt"), (100, "O comboio.")),
        ("The train.", ("eng", "por"), (100, "O comboio.")),
        ("O comboio.", ("pt", "en"), (100, "The train.")),
    ]:
        with Client(server, server.create([source], pair, project=project, mode="off")) as client:
            assert scores(client) == [expected]


def test_between_two_regions_of_a_language_only_the_right_direction_matches(server, project):
    pair = ("en-US", "en-GB")
    memory = tmx([("The color is gray.", "The colour is grey.")], pair)
    server.imported("m.tmx", memory, "memories", project=project)
    document = server.create(["The colour is grey!"], pair, project=project, mode="off")
    with Client(server, document) as client:
        assert [text for _, text in scores(client)] == ["The colour is grey."]


@pytest.mark.parametrize(("saved", "asked"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_accents_match_however_they_were_saved(server, project, saved, asked):
    memory = normalize(saved, tmx([PAY[::-1]], ("fr", "en")))
    server.imported("m.tmx", memory, "memories", project=project)
    document = server.create([normalize(asked, PAY[1])], ("fr", "en"), project=project)
    with Client(server, document) as client:
        assert scores(client) == [(100, PAY[0])]
        assert client.answer(client.caret(0))["text"] == PAY[0]
        assert client.look_up("concordance", query=normalize(asked, "règlement"))["hits"]


def test_another_plural_form_is_no_exact_match(server, project):
    header = 'msgid ""\nmsgstr "Language: ar\\nContent-Type: text/plain; charset=UTF-8\\n"\n\n'
    forms = "".join(f'msgstr[{n}] ""\n' for n in range(6))
    entry = f'msgid "One error"\nmsgid_plural "Some errors"\n{forms}\n'
    po = f'{header}{entry}msgctxt "again"\n{entry}'
    with Client(
        server, server.imported("a.po", po, project=project, assist={"mode": "off"})
    ) as client:
        client.translate(3, "أخطاء")
        client.translate(2, "خطأين")
        assert scores(client, 9) == [(100, "أخطاء"), (99, "خطأين")]
        assert [score for score, _ in scores(client, 4)] == [99, 99]


def test_a_job_is_counted_by_its_matches_and_repetitions(server, project):
    server.imported("m.tmx", tmx([PAY]), "memories", project=project)
    sources = [PAY[0], PAY[0].replace("30", "90"), "Brand new text.", "Brand new text.", PAY[0]]
    document = server.create([*sources, "Brand new text!"], project=project, mode="off")
    with Client(server, document) as client:
        client.translate(2, "Tout neuf.")
        client.acknowledged()
    bands = server.http.get(f"/api/documents/{document}/analysis").json()
    found = {band["name"]: (band["segments"], band["words"]) for band in bands if band["segments"]}
    assert found == {
        "Repetitions": (2, 9),
        "100%": (1, 6),
        "95% to 99%": (1, 6),
        "No match": (2, 6),
    }


@pytest.mark.skipif(not DATA.exists(), reason="shared/data is missing")
def test_a_package_s_memory_serves_that_job_alone(server, project):
    members = unzipped((DATA / "files/packages/ts2017-test01.sdlppx").read_bytes())
    members["Tm/tea.sdltm"] = (DATA / "files/packages/tea-party.sdltm").read_bytes()
    document = server.imported("p.sdlppx", zipped(members), project=project)
    [memory] = [m for m in server.http.get("/api/memories").json() if m["document_id"] == document]
    with Client(server, server.create(["Tea"], memory["languages"], project=project)) as client:
        assert client.look_up("concordance", query="a")["hits"] == []
    export = server.http.get(f"/api/documents/{document}/export")
    assert export.headers["content-disposition"].endswith("p.sdlrpx")
    server.http.delete(f"/api/documents/{document}")
    assert memory not in server.http.get("/api/memories").json()


def test_a_term_is_found_steers_and_is_checked(server, project):
    document = server.create(["The contracts end today."], project=project, model=T5, scope="word")
    with Client(server, document) as client:
        assert client.answer(client.edit(0, "Les "))["text"] == "contrats"
        term = {"source": "contract", "target": "pactes", "note": "House style"}
        server.http.post(f"/api/documents/{document}/terms", json=term).raise_for_status()
        [found] = client.look_up("matches")["terms"]
        assert (found["start"], found["end"], found["note"]) == (4, 13, "House style")
        client.edit(3, "", 4, cause="delete")
        assert client.answer(client.edit(3, " "))["text"] == "pactes"
        client.edit(4, "contrats finissent aujourd'hui.")
        [finding] = client.wait(type="found", seq=client.send("confirm", segment=0))["result"][
            "findings"
        ]
        assert "pactes" in finding["message"]
        assert server.http.get(f"/api/documents/{document}/checks").json()[0]["findings"] == [
            finding
        ]
        client.accept(4, "pactes ", found["offers"][0]["suggestion"])
        client.acknowledged()
    assert ("memory", "pactes ") in server.runs(document)


@pytest.mark.parametrize("format", ["tbx", "csv", "xlsx"])
def test_a_glossary_goes_out_and_comes_in_again(server, project, format):
    def terms(name, data):
        other = f"{project} {name}"
        glossary = server.imported(name, data, "glossaries", project=other)
        with Client(server, server.create(["A sum."], project=other, mode="off")) as client:
            return glossary, [t["offers"][0]["text"] for t in client.look_up("matches")["terms"]]

    glossary, found = terms("first.csv", "English;French\r\nsum;=SOMME\r\n")
    export = server.http.get(f"/api/glossaries/{glossary}/export?format={format}")
    assert terms(f"again.{format}", export.content)[1] == found == ["=SOMME"]


def test_a_memory_goes_out_and_comes_in_again(server, project):
    memory = server.imported("m.tmx", tmx([PAY, ("a < b", "a & b")]), "memories")
    export = server.http.get(f"/api/memories/{memory}/export")
    server.http.delete(f"/api/memories/{memory}")
    server.imported("again.tmx", export.content, "memories", project=project)
    with Client(server, server.create(["a < b"], project=project, mode="off")) as client:
        assert scores(client) == [(100, "a & b")]
