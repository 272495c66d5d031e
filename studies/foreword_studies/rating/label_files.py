"""Files of labels, known answers, pairwise choices and MQM errors, as spreadsheets save them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from foreword.errors import BadInputError
from foreword_models.aggregation import mqm
from foreword_models.aggregation.errors import AggregationError
from foreword_models.aggregation.votes import VOTES, Votes
from foreword_studies.rating.label_columns import (
    Columns,
    lookalikes,
    names_of,
    numbers_in,
    read_columns,
    read_rows,
    require,
)

Named = Mapping[str, str] | None
"""The file's own name for a column, such as {"label": "score"}."""
EXTRAS = ("weight", "truth", "author")
_TIED = {"1": True, "true": True, "yes": True, "tie": True, "x": True}
_TIED |= {"": False, "0": False, "false": False, "no": False}
_SIDES = {"left": 0, "first": 0, "right": 1, "second": 1, "tie": 2, "equal": 2, "draw": 2}


class LabelFile(NamedTuple):
    votes: Votes
    weights: dict[str, float] | None
    truth: dict[str, str] | None
    authors: dict[str, str] | None
    notes: list[str]


class PairFile(NamedTuple):
    winners: Sequence[str]
    losers: Sequence[str]
    tied: Sequence[bool]
    workers: Sequence[str] | None


def read_labels(
    data: bytes,
    *,
    extras: Collection[str] = EXTRAS,
    named: Named = None,
    missing: Collection[str] = (),
    wide: bool = False,
) -> LabelFile:
    """From `task,worker,label`, or if `wide` from a row for each task and a column for each worker.

    Only an empty label is no label, and those in `missing`.
    """
    if wide:
        given = _unpivoted(data, named)
    else:
        given, header = read_columns(data, ("task", "worker", "label", *extras), named)
        require(given, header, "task", "worker", "label")
    nothing, found = {"", *missing}, given
    if not nothing.isdisjoint(given.cells["label"]):
        found = given.where(label not in nothing for label in given.cells["label"])
    if not found.lines:
        raise BadInputError("The file has a header, and no labels below it.")
    votes = Votes.from_columns(found.filled("task"), found.filled("worker"), found.cells["label"])
    notes = list(_notes(votes, len(given.lines) - len(found.lines)))
    truth, authors = (
        given.one_for_each("task", role) or None if role in given.cells else None
        for role in ("truth", "author")
    )
    return LabelFile(votes, _weights(given), truth, authors, notes)


def read_truth(data: bytes) -> dict[str, str]:
    """From `task,label` or `task,truth`."""
    found, header = read_columns(data, ("task", "truth", "label"))
    role = "truth" if "truth" in found.cells else "label"
    require(found, header, "task", role)
    return found.one_for_each("task", role)


def read_pairs(data: bytes, *, named: Named = None) -> PairFile:
    """From `winner,loser` and perhaps `tie`, or from `left,right,label`."""
    roles = ("winner", "loser", "tie", "left", "right", "label", "worker")
    found, header = read_columns(data, roles, named)
    if {"left", "right", "label"} <= found.cells.keys() and "loser" not in found.cells:
        found = found.where(found.cells["label"])
        winners, losers, tied = _chosen(found)
    else:
        require(found, header, "winner", "loser")
        winners, losers = list(found.filled("winner")), list(found.filled("loser"))
        tied = [False] * len(winners)
        for row, cell in enumerate(found.cells.get("tie", ())):
            if cell.casefold() not in _TIED:
                raise found.refusal(row, f"“{cell}” under tie should be true, false or empty")
            tied[row] = _TIED[cell.casefold()]
    if not winners:
        raise BadInputError("The file has a header, and no comparisons below it.")
    return PairFile(winners, losers, tied, found.cells.get("worker"))


def read_errors(data: bytes, *, named: Named = None) -> list[mqm.MarkedError]:
    """From `system,segment,rater,category,severity`, with `doc` if segments are counted in each."""
    roles = ("system", "segment", "worker", "category", "severity")
    found, header = read_columns(data, (*roles, "doc"), named)
    require(found, header, *roles)
    # In WMT's files, these rows are checks on the rater.
    found = found.where(each.casefold() != "hotw-test" for each in found.cells["severity"])
    if not found.lines:
        raise BadInputError("The file has a header, and no ratings below it.")
    segments, categories = found.filled("segment"), found.cells["category"]
    places = list(zip(found.cells.get("doc", segments), segments, strict=True))
    if len(set(places)) > len(set(segments)):
        segments = [f"{doc}/{segment}" for doc, segment in places]
    for row, kind in enumerate(zip(categories, found.cells["severity"], strict=True)):
        try:
            mqm.weight(*kind)
        except AggregationError as error:
            raise found.refusal(row, str(error).removesuffix(".")) from None
    columns = found.filled("system"), segments, found.filled("worker")
    return list(map(mqm.MarkedError, *columns, categories, found.cells["severity"]))


def _unpivoted(data: bytes, named: Named) -> Columns:
    names = [(named or {}).get("task", "task"), *names_of("task")]
    header, body = read_rows(data, names)
    folded = [cell.casefold() for cell in header]
    key = next((folded.index(name) for name in map(str.casefold, names) if name in folded), None)
    if key is None:
        raise BadInputError(f"The file needs a column called {names[0]}, and one for each worker.")
    workers = [(place, name) for place, name in enumerate(header) if name and place != key]
    lines: list[int] = []
    cells: dict[str, list[str]] = {"task": [], "worker": [], "label": []}
    for line, row in body:
        given = [(name, row[place]) for place, name in workers if row[place]]
        lines += [line] * len(given)
        cells["task"] += [row[key]] * len(given)
        cells["worker"] += [name for name, _ in given]
        cells["label"] += [label for _, label in given]
        if len(lines) > VOTES:
            raise BadInputError(f"A file may have {VOTES:,} labels.")
    return Columns(lines, cells)


def _weights(found: Columns) -> dict[str, float] | None:
    if not any(cells := found.cells.get("weight", ())):
        return None
    values = numbers_in(cells)
    for row, cell in enumerate(cells):
        if cell and values.get(cell, -1) < 0:
            raise found.refusal(row, f"the weight “{cell}” is not plainly a number of 0 or more")
    return {worker: values[cell] for worker, cell in found.one_for_each("worker", "weight").items()}


def _chosen(found: Columns) -> tuple[list[str], list[str], list[bool]]:
    winners, losers, tied = [], [], []
    rows = zip(found.filled("left"), found.filled("right"), found.cells["label"], strict=True)
    for row, (*sides, label) in enumerate(rows):
        side = sides.index(label) if label in sides else _SIDES.get(label.casefold())
        if side is None:
            raise found.refusal(row, f"“{label}” should name the winner, or be left, right or tie")
        winners.append(sides[side % 2])
        losers.append(sides[1 - side % 2])
        tied.append(side == 2)
    return winners, losers, tied


def _notes(votes: Votes, unlabelled: int) -> Iterator[str]:
    if unlabelled:
        yield f"Left out for having no label: {unlabelled:,}."
    asked = np.sort(votes.item * len(votes.raters) + votes.rater)
    if repeats := np.count_nonzero(np.diff(asked) == 0):
        yield f"Labels from a worker who had labelled that task already: {repeats:,}. Each counts."
    for kind, names in ("labels", votes.labels), ("workers", votes.raters), ("tasks", votes.items):
        yield from lookalikes(kind, names)
