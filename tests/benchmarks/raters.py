"""What a rater waits for."""

import shutil
import statistics

import click
import psutil

from tests.benchmarks.runs import scratch_server
from tests.support.raters import Rater
from tests.support.rating import add_round

SENTENCE = "The rain fell on the town all night, and nobody’s dog slept. "
CASES = [
    ("scales", 2, "43"),
    ("pairwise", 2, "12"),
    ("mqm", 2, "111"),
    ("pairwise", 320, "12"),
    ("mqm", 320, "111"),
]
"""The task, the sentences in a text, and the keys that answer it."""
TURN = """async (keys) => {
    const press = (key) => document.activeElement.dispatchEvent(
        new KeyboardEvent("keydown", { key, bubbles: true }));
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    for (const key of keys) press(key);
    await painted();
    const began = performance.now();
    await new Promise((done) => {
        new MutationObserver(done).observe(document.querySelector("main"),
            { attributeFilter: ["data-turn"] });
        press("Enter");
    });
    await painted();
    return performance.now() - began;
}"""


@click.command()
@click.option("--turns", default=20)
def raters(turns):
    """From Enter until the next item is painted, and the CPU that a whole turn takes."""
    from playwright.sync_api import sync_playwright

    with scratch_server() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        process = psutil.Process(server.process.pid)
        for task, sentences, keys in CASES:
            items = [
                {"source": f"{n} {SENTENCE * sentences}", "text": f"{n} {text * sentences}"}
                for n in range(turns + 2)
                for text in (SENTENCE, SENTENCE.replace("rain", "snow"))
            ]
            page = browser.new_page()
            page.goto(server.url + Rater(server, add_round(server, task, items).link).read().link)
            page.evaluate(TURN, keys)
            tools = page.context.new_cdp_session(page)
            tools.send("Performance.enable")
            before = _seconds_used(process, tools)
            waits = [page.evaluate(TURN, keys) for _ in range(turns)]
            used = zip(before, _seconds_used(process, tools), strict=True)
            served, drawn = (1000 * (now - then) / turns for then, now in used)
            print(
                f"{task}, {len(items[0]['text']):,} characters:",
                f"waits {statistics.median(waits):.0f} ms (median);",
                f"CPU {served:.0f} ms in the server and {drawn:.0f} ms in the page",
            )
            page.close()


def _seconds_used(process, tools):
    metrics = {it["name"]: it["value"] for it in tools.send("Performance.getMetrics")["metrics"]}
    return sum(process.cpu_times()[:2]), metrics["ThreadTime"]
