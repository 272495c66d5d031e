"""Runs in the peers' own environment.

With `serve`, it answers each line of [METHOD, FILE] with its CPU seconds, the part of them that
went on making a DataFrame, and its result. With METHOD FILE, it is what a user would write.
"""

import csv
import json
import sys
import time
import types
import warnings
from itertools import chain
from pathlib import Path


def columns_of(file):
    """Read afresh for each run, as Python keeps the hash of a string that it has looked up."""
    with Path(file).open(encoding="utf-8", newline="") as lines:
        rows = csv.reader(lines)
        width, cells = len(next(rows)), list(chain.from_iterable(rows))
    return [cells[place::width] for place in range(width)]


def mapping_in(file):
    return dict(zip(*columns_of(file), strict=True))


def crowd_kit(method, table, known=None):
    if method == "alpha":
        return pd.Series({"alpha": alpha_krippendorff(table)})
    if method == "known":
        return kit.GoldMajorityVote().fit_predict(table, pd.Series(known))
    return {
        "majority": kit.MajorityVote(),
        "weighted": kit.Wawa(),
        "plantnet": kit.Wawa(),
        "dawid-skene": kit.DawidSkene(),
        "glad": kit.GLAD(),
        "bradley-terry": kit.BradleyTerry(n_iter=100),
    }[method].fit_predict(table)


def peerannot(file):
    """It is handed whole numbers, for nothing."""
    import peerannot

    # The package's own start would import PyTorch, which this model does not need.
    sys.modules["peerannot.models"] = package = types.ModuleType("peerannot.models")
    package.__path__ = [str(Path(peerannot.__file__).with_name("models"))]
    from peerannot.models.aggregation.plantnet import PlantNet

    rows, answers = [[int(c[1:]) for c in row] for row in zip(*columns_of(file), strict=True)], {}
    for task, worker, label in sorted(rows):
        answers.setdefault(task, {})[worker] = label
    authors = [worker[1:] for worker in mapping_in(f"{file}.authors").values()]
    _, workers, labels = (max(column) + 1 for column in zip(*rows, strict=True))
    began = time.process_time()
    model = PlantNet(answers, labels, authors=authors, n_workers=workers)
    model.run()
    found = {f"t{task}": f"l{label:.0f}" for task, label in enumerate(model.labels_hat)}
    return time.process_time() - began, 0, found


def timed(method, file):
    if method == "plantnet, peerannot":
        return peerannot(file)
    columns, known = columns_of(file), method == "known" and mapping_in(f"{file}.known")
    names = ("task", "worker", "label")
    if method == "bradley-terry":
        names, columns = ("left", "right", "label"), [*columns, columns[0]]
    began = time.process_time()
    table = pd.DataFrame(dict(zip(names, columns, strict=True)))
    shaping = time.process_time() - began
    found = crowd_kit(method, table, known)
    return time.process_time() - began, shaping, found.to_dict()


if __name__ == "__main__":
    import pandas as pd
    from crowdkit import aggregation as kit

    warnings.simplefilter("ignore")
    if sys.argv[1] == "serve":
        from crowdkit.metrics.data import alpha_krippendorff

        for line in sys.stdin:
            print(json.dumps(timed(*json.loads(line))), flush=True)
    else:
        crowd_kit(sys.argv[1], pd.read_csv(sys.argv[2])).to_csv(sys.stdout)
