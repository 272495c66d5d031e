"""Each feature through each of its interfaces, on a small input and on ten times the usual."""

import shutil

import click

from tests.benchmarks.features import everyday, research
from tests.benchmarks.features.stopwatch import Stopwatch, table
from tests.benchmarks.runs import scratch_server

PARTS = {
    "translating": everyday.translating,
    "writing": everyday.writing,
    "studies": research.studies,
    "ratings": research.ratings,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def features(parts):
    """Prints the table of docs/timings.md. Each time is a first use, unless its row says not."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in parts or PARTS:
            runs = []
            for is_large in (False, True):
                with scratch_server() as server, browser.new_context() as context:
                    PARTS[name](watch := Stopwatch(server, context.new_page()), is_large)
                runs.append(watch.seconds)
            click.echo(f"\n{table(name, *runs)}")
