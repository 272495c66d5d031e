"""Whether a round's results find what was planted, and what a large round's page costs."""

import time
from collections import Counter
from random import Random

import click
import psutil

from foreword.spreadsheets import to_csv
from tests.benchmarks.runs import scratch_server
from tests.support.results import analysed, as_pairs, material_of, planted, upload

DESIGNS = {
    "within": ("scales", lambda seed, effect: planted(seed, effect)),
    "between": ("scales", lambda seed, effect: planted(seed, effect, 16, 6, is_within=False)),
    "four-sources": ("scales", lambda seed, effect: planted(seed, effect, 24, 4, is_within=False)),
    "two-sources": ("scales", lambda seed, effect: planted(seed, effect, 48, 2, is_within=False)),
    "four-raters": ("scales", lambda seed, effect: planted(seed, effect, raters=4)),
    "four-sources-pairs": (
        "pairwise",
        lambda seed, effect: as_pairs(*planted(seed, effect, 24, 4)),
    ),
    "pairs": ("pairwise", lambda seed, effect: as_pairs(*planted(seed, effect))),
}


@click.command()
@click.argument("designs", nargs=-1, type=click.Choice(list(DESIGNS)))
@click.option("--rounds", default=400)
@click.option("--effect", default=0.0, help="In points of a scale of 7.")
def rated_alarms(designs, rounds, effect):
    """Simulated rounds of 96 texts and 8 raters, with further raters for uncertain texts."""
    for name in designs or DESIGNS:
        (task, draw), counts = DESIGNS[name], Counter()
        for seed in range(rounds):
            material = material_of(task, *draw(seed, effect))
            [found] = analysed("differences", material)["system_differences"]
            if hasattr(found, "doubt"):
                counts["claim nothing"] += 1
                continue
            counts["claim a difference"] += found.holm_p < 0.05
            truth = effect if found.system == "b" else -effect
            if task == "scales":
                counts["have the truth in their interval"] += found.low <= truth <= found.high
        print(f"{name}, of {rounds}:", ", ".join(f"{n} {what}" for what, n in counts.items()))


@click.command()
@click.option("--labels", default=100_000)
@click.option("--kind", default="categories", type=click.Choice(["categories", "scales"]))
def results_page(labels, kind):
    """Five labels an item, from 500 raters who are right 7 times in 10."""
    random = Random(0)
    rows = [
        (item, rater, item % 5 if random.random() < 0.7 else random.randrange(5), "ab"[item % 2])
        for item in range(labels // 5)
        for rater in random.sample(range(500), 5)
    ]
    with scratch_server() as server:
        process = psutil.Process(server.process.pid)

        def timed(name, work):
            before, began = process.cpu_times(), time.perf_counter()
            result, wall = work(), time.perf_counter() - began
            time.sleep(0.5)  # A child's time counts once it has been waited for.
            spent = [now - then for now, then in zip(process.cpu_times(), before, strict=True)]
            own, children = sum(spent[:2]), sum(spent[2:4])
            print(
                f"{name}: {wall:.1f} s; CPU {own:.1f} s in the server, {children:.1f} s in children"
            )
            return result

        data = to_csv([("task", "worker", "label", "system"), *rows])
        made = timed("Upload", lambda: upload(server, data, kind=kind))
        for name, part in (
            ("First view", "answer"),
            ("Again", "answer"),
            ("Another method", "details"),
        ):
            address = f"{made.page}/{part}?method=glad"
            timed(name, lambda address=address: server.http.get(address).raise_for_status())
