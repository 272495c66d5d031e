"""Aggregation beside crowd-kit, on 100,000 labels with a planted truth."""

import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import click
import numpy as np

from foreword_studies.statistics.command import ONE_THREAD
from tests.benchmarks import crowdkit_peer
from tests.benchmarks.crowdkit_peer import columns_of, mapping_in
from tests.benchmarks.lmertest import timed
from tests.support.crowds import contests, crowd, write_rows

LABELS, EACH, KNOWN = 100_000, 5, 5000
ON_EACH = ["majority", "weighted", "known", "dawid-skene"]
SHAPES = {
    (2, 20): [*ON_EACH, "alpha", "glad"],
    (5, 200): [*ON_EACH, "alpha", "plantnet"],
    (20, 2000): [*ON_EACH, "alpha"],
    (500, 200): ["plantnet", "plantnet, peerannot"],
}
"""By classes and raters. crowd-kit's GLAD takes half a minute on the easiest, so that must do."""
RANKED = [20, 200, 2000]
ENOUGH_SECONDS = 0.5


def our_work(method, file):
    from foreword_models.aggregation import dawid_skene, glad, plantnet  # noqa: F401 (not timed)
    from foreword_models.aggregation.alpha import alpha
    from foreword_models.aggregation.bradley_terry import bradley_terry
    from foreword_models.aggregation.methods import aggregate
    from foreword_models.aggregation.votes import Votes

    name, given = method.split(",")[0], {}
    if name == "known":
        name, given = "weighted", {"truth": mapping_in(f"{file}.known")}
    elif name == "plantnet":
        given = {"authors": mapping_in(f"{file}.authors")}
    columns = columns_of(file)
    began = time.process_time()
    if name == "bradley-terry":
        found = {each.item: each.strength for each in bradley_terry(*columns)}
    elif name == "alpha":
        found = {"alpha": alpha(Votes(*columns), resamples=0).value}
    else:
        found = aggregate(Votes(*columns), name, **given).answers()
    return time.process_time() - began, 0, found


def quickest(run, repeats):
    runs = [run()]
    while len(runs) < repeats and runs[0][0] < ENOUGH_SECONDS:
        runs.append(run())
    return min(runs, key=lambda each: each[0])


def quality(method, found, planted, of_peer):
    if method == "alpha":
        return found["alpha"]
    if method != "bradley-terry":
        return np.mean([found.get(task) == label for task, label in planted.items()])
    strengths = np.array([found[item] for item in planted])
    logs = np.log(strengths.clip(1e-9)) if of_peer else strengths
    return np.corrcoef(logs, list(planted.values()))[0, 1]


def jobs(folder):
    for (classes, raters), methods in SHAPES.items():
        rows, truth, _, authors = crowd(LABELS // EACH, raters, classes, EACH)
        file = write_rows(folder / f"{classes}.csv", ("task", "worker", "label"), rows)
        write_rows(Path(f"{file}.known"), ("task", "label"), list(truth.items())[:KNOWN])
        write_rows(Path(f"{file}.authors"), ("task", "author"), authors.items())
        for method in methods:
            yield method, f"{classes} classes, {raters} raters", file, truth
    for items in RANKED:
        winners, losers, planted = contests(items, LABELS)
        rows = zip(winners, losers, strict=True)
        file = write_rows(folder / f"pairs-{items}.csv", ("winner", "loser"), rows)
        yield "bradley-terry", f"{items} items", file, planted


def compared(name, ours, theirs):
    return f"{name:48} {ours * 1000:6,.0f} ms {theirs * 1000:8,.0f} ms {theirs / ours:6.1f}x"


@click.command()
@click.argument("python", type=click.Path(exists=True, dir_okay=False))
@click.option("--only", multiple=True, help="A method, or `commands`.")
@click.option("--repeats", default=3, help="Of what is quick. The quickest counts.")
def aggregation(python, only, repeats):
    """PYTHON is that of an environment with the peers: see docs/aggregation.md. Times are CPU."""
    os.environ.update(ONE_THREAD, TQDM_DISABLE="1")
    # Without -P, the benchmarks beside the script would hide modules of the same names.
    script = [python, "-P", crowdkit_peer.__file__]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([*script, "serve"], **pipes) as peer,
    ):

        def their_work(method, file):
            print(json.dumps([method, str(file)]), file=peer.stdin, flush=True)
            return json.loads(peer.stdout.readline())

        click.echo("Foreword, the peer, the ratio, that with its DataFrame ready, both accuracies")
        for method, shape, file, planted in jobs(Path(folder)):
            if method in only or not only:
                ours, _, our_result = quickest(partial(our_work, method, file), repeats)
                theirs, shaping, their_result = quickest(partial(their_work, method, file), repeats)
                click.echo(
                    f"{compared(f'{method}, {shape}', ours, theirs)} "
                    f"{(theirs - shaping) / ours:6.1f}x  "
                    f"{quality(method, our_result, planted, False):.4f} "
                    f"{quality(method, their_result, planted, True):.4f}"
                )
        for method in ("majority", "dawid-skene") if "commands" in only or not only else ():
            file = Path(folder) / "5.csv"
            _, ours = timed(
                [sys.executable, "-m", "foreword", "aggregate", file, "--method", method]
            )
            click.echo(
                compared(f"whole command, {method}", ours, timed([*script, method, file])[1])
            )
