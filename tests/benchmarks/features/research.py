"""What experimenters and operators do."""

import random
from itertools import cycle, islice
from pathlib import Path

from foreword.spreadsheets import to_csv
from tests.benchmarks.big_log import multiply
from tests.benchmarks.texts import DATA
from tests.support.rating import add_round

EXAMPLE = Path(__file__).parents[3] / "studies/examples/post-edit-vs-interactive.toml"
REHEARSED = 4


def studies(watch, is_large):
    people, logs = (240, 300) if is_large else (REHEARSED, 3)
    server = watch.server
    watch.command("Check a study", "study", "check", EXAMPLE)
    study = watch.command("Add it", "study", "add", EXAMPLE).split()[-1]
    watch.command("Rehearse four people", "study", "simulate", study, "--participants", REHEARSED)
    [[events]] = server.sql("SELECT count(*) FROM events", study)
    server.stop()
    multiply(server.data / "studies" / study / "foreword.duckdb", events * people // REHEARSED)
    with watch.timing("Start the server", "Command"):
        server.start()

    here = f"/studies/{study}"
    watch.page("List the studies", "/studies")
    watch.command("List the studies", "study", "list")
    watch.page("Overview", here)
    watch.api("Overview", here)
    watch.page("Plan and data sheet", f"{here}/plan")
    watch.page("Watch", f"{here}/live")
    watch.api("List to approve", f"{here}/approvals")
    watch.command("List to approve", "study", "approvals", study)
    watch.sql("Query the events", "SELECT type, count(*) FROM events GROUP BY type", study)
    watch.sql("Query the measures", "FROM document_measures", study)
    watch.page("Report", f"{here}/report")
    watch.api("Report, again", f"{here}/report")
    watch.command("Report, again", "study", "report", study, "--out", watch.folder / "report")
    [[task, person]] = server.sql("SELECT id, owner FROM documents LIMIT 1", study)
    watch.page("Replay a task", f"{here}/replay/{task}", "#replay[data-count]")
    watch.page("Coding", f"{here}/coding")
    watch.page("Export", f"{here}/export")
    watch.api("Export", f"{here}/export")
    watch.command("Export", "study", "export", study, "--out", watch.folder / "export")
    with watch.timing("Make a round of its texts", "API"):
        round = add_round(server, study=study, order={"outputs": {}})
    watch.page("Open the round", round.page)
    watch.api("Erase a participant", f"{here}/participants/{person}", "DELETE")

    (folder := watch.folder / "logs").mkdir()
    for number, path in enumerate(islice(cycle(sorted(DATA.glob("logs/*/*.jsonl"))), logs)):
        (folder / f"{number}.jsonl").symlink_to(path)
    watch.command("Import logs", "study", "import", "logs", folder, "--format", "coauthor")
    watch.command("Back up", "backup", backup := watch.folder / "backup.zip")
    server.stop()
    watch.command("Restore", "restore", backup)


def ratings(watch, is_large):
    texts, chance = 6000 if is_large else 20, random.Random(10)
    raters = range(max(6, texts // 40))
    rows = [
        (text, rater, min(5, max(1, round(chance.gauss(2 + text % 3, 1)))), "ab"[text % 2])
        for text in range(texts)
        for rater in chance.sample(raters, 5)
    ]
    data = to_csv([("task", "worker", "label", "system"), *rows])
    (file := watch.folder / "labels.csv").write_bytes(data)
    made = watch.upload("Upload ratings", "/rating-uploads", file.name, data, kind="scales")
    watch.page("Results", made["page"])
    watch.api("Results", f"/{made['page'].strip('/')}/labels")
    watch.command("Majority vote", "aggregate", file)
    watch.command("Dawid-Skene", "aggregate", file, "--method", "dawid-skene")
    watch.command("Fit a mixed model", "fit", file, "label ~ system + (1|worker) + (1|task)")

    items = [
        {"text": f"Version {n % 2} of text {n // 2}.", "source": f"{n // 2}", "system": "ab"[n % 2]}
        for n in range(texts)
    ]
    with watch.timing("Make a round from a table", "API"):
        made = add_round(watch.server, items=items)
    watch.page("List its texts", f"{made.page}/items")
    watch.page("A rater's first page", made.link.removeprefix(watch.server.url))
