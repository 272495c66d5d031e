import pytest

from tests.support.client import Client
from tests.support.models import SMOLLM, T5

TRANSLATION = {"kind": "translation", "source_lang": "en", "target_lang": "fr", "source": ["Hi"]}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "kind"),
        ({"kind": "poem"}, "poem"),
        ({"kind": "writing", "source": ["Hi"]}, "no source"),
        ({"kind": "writing", "assist": {"scope": "page"}}, "scope"),
        ({"kind": "writing", "assist": {"mood": "off"}}, "mood"),
        ({"kind": "writing", "assist": {"model": "/etc"}}, "model"),
        ({"kind": "writing", "assist": {"model": "語" * 96}}, "model"),
        ({"kind": "writing", "assist": {"model": T5}}, "cannot help with writing"),
        (TRANSLATION | {"assist": {"model": SMOLLM}}, "cannot translate en-fr"),
        (TRANSLATION | {"target_lang": "ja", "assist": {"model": T5}}, "cannot translate en-ja"),
        (TRANSLATION | {"target_lang": None}, "target_lang"),
        (TRANSLATION | {"source_lang": "English language"}, "source_lang"),
        (TRANSLATION | {"source": []}, "empty"),
        (TRANSLATION | {"source": "Hi"}, "source"),
        (TRANSLATION | {"source": ["a"] * 100_001}, "100,000 segments"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(server, body, cause):
    before = len(server.http.get("/api/documents").json())
    response = server.http.post("/api/documents", json=body)
    assert 400 <= response.status_code < 500
    assert cause in response.json()["detail"]
    assert len(server.http.get("/api/documents").json()) == before


@pytest.mark.parametrize(
    "body", [b"", b"\xff", b'{"kind": "writing", "title": "\\ud83d"}', b"[" * 10**5]
)
def test_a_body_that_is_not_json_is_refused(server, body):
    assert server.http.post("/api/documents", content=body).status_code == 400


def test_a_document_is_renamed_exported_and_deleted(server):
    document = server.create(["One.", "Two."], pair=("en-GB", "fr_CA"), mode="off")
    path = f"/api/documents/{document}"
    with Client(server, document) as client:
        client.edit(0, "Un é😀.")
        client.acknowledged()
    server.http.patch(path, json={"title": 'a/"b"\r\né'}).raise_for_status()
    export = server.http.get(f"{path}/export")
    assert export.text == "Un é😀.\nTwo.\n"
    assert export.headers["content-disposition"].endswith("''a__b___%C3%A9.fr_CA.txt")
    server.http.delete(path).raise_for_status()
    assert server.http.get(path).status_code == 404


def test_a_project_is_named_or_created_and_lists_only_its_own(server):
    title = "<script>alert(1)</script>"
    body = {"kind": "writing", "project": "Client A", "title": title, "assist": {"mode": "off"}}
    ids = {server.http.post("/api/documents", json=body).json()["id"] for _ in range(2)}
    listed = server.http.get("/api/documents").json()
    [project] = {document["project_id"] for document in listed if document["id"] in ids}
    page = server.http.get(f"/projects/{project}").text
    assert "&lt;script&gt;alert(1)" in page
    assert title not in page
    assert "alert(1)" not in server.http.get("/").text
    assert "still has documents" in server.http.delete(f"/projects/{project}").json()["detail"]


def test_a_draft_downloads_as_a_word_file_that_reads_back(server):
    draft = server.create(text="One <b> & é😀.\n\n  Two\x01.", mode="off")
    word = server.http.get(f"/api/documents/{draft}/export?format=docx")
    assert word.headers["content-disposition"].endswith(".docx")
    job = server.imported("a.docx", word.content, source_lang="en", target_lang="fr")
    assert [each["source"] for each in server.segments(job)] == ["One <b> & é😀.", "Two\ufffd."]

    job = server.imported("a.md", "One.", source_lang="en", target_lang="fr")
    assert server.http.get(f"/api/documents/{job}/export?format=docx").status_code == 400


def test_a_draft_without_a_title_is_listed_by_its_first_words(server):
    draft = server.create(text="Gossamer <i> threads", mode="off")
    server.http.patch(f"/api/documents/{draft}", json={"title": "Untitled"}).raise_for_status()
    assert "Gossamer &lt;i&gt; threads" in server.http.get("/").text
