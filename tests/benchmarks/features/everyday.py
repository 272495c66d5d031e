"""What translators and writers do."""

from itertools import cycle, islice

from foreword.spreadsheets import to_csv
from tests.benchmarks.jobs import files_of
from tests.benchmarks.memories import realistic_memory
from tests.benchmarks.texts import DATA
from tests.support.accounts import member
from tests.support.client import Client
from tests.support.models import SMOLLM
from tests.support.samples import EN_FR, tmx

EDITOR = ".cm-content"
SEED = 10
"""Nothing was tuned on what it draws."""


def translating(watch, is_large):
    segments, units, terms = (10_000, 200_000, 20_000) if is_large else (20, 200, 20)
    server, pairs = watch.server, realistic_memory(20_000 + segments + units, SEED)[20_000:]
    files = files_of(pairs[:segments])
    memory = watch.upload("Import a memory", "/memories/import", "a.tmx", tmx(pairs[segments:]))
    watch.page("Browse it", f"/collections/{memory['id']}")
    watch.page("Search it", f"/collections/{memory['id']}?q=hospital")
    watch.api("Export it", f"/memories/{memory['id']}/export")
    glossary = to_csv([("en", "fr"), *_terms(pairs, terms)])
    glossary = watch.upload("Import a glossary", "/glossaries/import", "a.csv", glossary)["id"]
    watch.api("Export it to Excel", f"/glossaries/{glossary}/export?format=xlsx")
    member(server).close()  # Somebody alone has no team.
    share = {"name": "Terms", "collection": glossary}
    share = watch.api("Share it", "/shares", "POST", json=share).json()["id"]
    watch.page("List its terms for voting", f"/team/{share}")
    watch.api("List its terms for voting", f"/shares/{share}/terms")
    watch.page("The team's page", "/team")

    word = watch.upload("Import a DOCX", "/documents/import", "a.docx", files["a.docx"], **EN_FR)
    job = f"/documents/{word['id']}"
    with watch.timing("First match", "API"), Client(server, word["id"]) as client:
        client.look_up("matches")
    watch.page("Open the job", job, EDITOR)
    watch.api("Open the job", job)
    watch.tab.goto("about:blank")
    with Client(server, word["id"]) as client:
        with watch.timing("Concordance", "API"):
            client.look_up("concordance", query="hospital")
        client.translate(1, "Bonjour.")
        client.acknowledged()
    watch.api("Count matches", f"{job}/analysis")
    watch.api("Export the job", f"{job}/export")
    watch.page("What to translate first", f"/training{job}/order")

    done = server.imported("b.xlf", files["translated.xlf"])
    project = server.http.get(f"/api/documents/{done}").json()["project_id"]
    watch.api("Check a finished job", f"/documents/{done}/checks")
    watch.api("Export what is confirmed", f"/projects/{project}/memory")
    watch.page("What was learned", f"/projects/{project}/learned")
    watch.page("Proposed rules", f"/training/projects/{project}/proposed-rules")
    watch.page("Training", f"/training/projects/{project}")
    watch.command("Export training data", "train", "--export", watch.folder / "examples")
    watch.api("Delete the job", job, "DELETE")


def _terms(pairs, count):
    found = {" ".join(a.split()[1:3]): " ".join(b.split()[1:3]) for a, b in pairs}
    return islice(((a, b) for a, b in found.items() if a and b), count)


def writing(watch, is_large):
    words, drafts, keys = (20_000, 500, 100_000) if is_large else (200, 3, 300)
    server, prose = watch.server, (DATA / "prose/story.txt").read_text("utf-8")
    text = " ".join(islice(cycle(prose.split(" ")), words))
    body = {"kind": "writing", "text": text, "assist": {"model": SMOLLM}}
    id = watch.api("Make a draft", "/documents", "POST", json=body).json()["id"]
    with watch.timing("First suggestion", "API"), Client(server, id) as client:
        client.answer(client.caret(len(text)))
    watch.page("Open it", f"/documents/{id}", EDITOR)
    watch.api("Open it", f"/documents/{id}")
    watch.api("Export it", f"/documents/{id}/export")
    for number in range(drafts):
        server.create(text=text[number * 50 :][:5000], mode="off")
    watch.page("List the drafts", "/")
    watch.api("List the drafts", "/documents")

    with Client(server, typed := server.create(mode="off")) as client:
        for place, key in enumerate(islice(cycle(prose), keys)):
            client.edit(place, key)
            if place % 100 == 99:
                client.acknowledged()
    watch.page("Replay", f"/documents/{typed}/replay", "#replay[data-count]")
    watch.api("Replay", f"/documents/{typed}/replay")
    watch.page("Query the log", "/sql")
    watch.sql("Query the log", "SELECT type, count(*) FROM events GROUP BY type")
    for name in ("policy", "models", "people", "account"):
        watch.page(name.title(), f"/{name}")
    watch.command("Models", "models", "list")
    watch.command("People", "people", "list")
    watch.command("`--help`", "--help")
