"""What aggregation finds, as tables to print or download."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np

from foreword import spreadsheets
from foreword.formats import delimited
from foreword_models.aggregation import mqm
from foreword_models.aggregation.alpha import alpha
from foreword_models.aggregation.ambiguity import ambiguity
from foreword_models.aggregation.consensus import Consensus
from foreword_models.aggregation.intervals import Estimate
from foreword_models.aggregation.methods import Level
from foreword_models.aggregation.raters import Confusion, Reliability, confusions, reliability
from foreword_models.aggregation.votes import Votes

SHARE_COLUMNS = 50
DECIMALS = 6
_DIGITS = re.compile(r"[0-9]+")
_HARMLESS = re.compile(r"[-+]+|[-+][0-9]+([.,][0-9]+)?")


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def as_csv(self) -> bytes:
        output = io.StringIO()
        cells = (_written(column) for column in zip(*self.rows, strict=True))
        csv.writer(output).writerows([_written(self.columns), *zip(*cells, strict=True)])
        return output.getvalue().encode()

    def as_json(self) -> bytes:
        return msgspec.json.encode({"columns": self.columns, "rows": self.rows}) + b"\n"


def labels(consensus: Consensus, soft: bool = False) -> Table:
    """If `soft`, with a column for each label's share, unless the labels are too many."""
    votes = consensus.votes
    more = {name: getattr(consensus, name) for name in ("difficulty", "confidence", "valid")}
    if soft and len(votes.labels) <= SHARE_COLUMNS:
        full = np.zeros((len(votes.labels), len(votes.items)))
        full[consensus.label, consensus.item] = consensus.share
        more |= {f"share_{label}": row for label, row in zip(votes.labels, full, strict=True)}
    added = {name: column.tolist() for name, column in more.items() if column is not None}
    rows = zip(consensus.verdicts(), *added.values(), strict=True)
    columns = ("task", "label", "share", "tied", "votes", *added)
    return Table(columns, _in_order((*verdict, *rest) for verdict, *rest in rows))


def shares(consensus: Consensus) -> Table:
    return Table(("task", "label", "share"), _in_order(consensus.shares()))


def raters(consensus: Consensus, truth: Mapping[str, str] | None = None) -> Table:
    return Table(("worker", *Reliability._fields[1:]), _in_order(reliability(consensus, truth)))


def rater_confusions(consensus: Consensus) -> Table:
    return Table(("worker", *Confusion._fields[1:]), _in_order(confusions(consensus)))


def ambiguous(consensus: Consensus) -> Table:
    answers = consensus.answers()
    rows = [(item, answers[item], *rest) for item, *rest in ambiguity(consensus.votes)]
    return Table(("task", "label", "votes", "entropy", "margin", "counts"), rows)


def agreement(votes: Votes, level: Level, values: Mapping[str, float] | None = None) -> Table:
    paired = votes.per_item[votes.per_item > 1]
    row = level, *alpha(votes, level, values), len(paired), int(paired.sum())
    return Table(("level", "alpha", "low", "high", "tasks", "votes"), [row])


def systems(rated: Sequence[mqm.Penalty]) -> Table:
    rows = [
        (each.system, *each.score, *each.standardised, each.segments, each.ratings)
        for each in mqm.system_scores(rated)
    ]
    standardised = ("standardised", "standardised_low", "standardised_high")
    return Table(("system", "score", "low", "high", *standardised, "segments", "ratings"), rows)


def penalties(rated: Sequence[mqm.Penalty]) -> Table:
    return Table(mqm.Penalty._fields, _in_order(rated, 2))


def penalty_agreement(rated: Sequence[mqm.Penalty]) -> Table:
    rows = [(name, *mqm.agreement(rated, name != "penalty")) for name in mqm.Penalty._fields[3:]]
    return Table(("of", "alpha", *Estimate._fields[1:]), rows)


def strengths(winners: Sequence[str], losers: Sequence[str], tied: Sequence[bool]) -> Table:
    from foreword_models.aggregation.bradley_terry import Strength, bradley_terry

    return Table(Strength._fields, bradley_terry(winners, losers, tied))


def remarks(consensus: Consensus, truth: Mapping[str, str] | None = None) -> Iterator[str]:
    if ties := int(consensus.tied.sum()):
        yield f"Tied tasks: {ties:,}. Each has the label that sorts first."
    if not consensus.settled:
        yield "The method had not settled at its last iteration, so close calls could still change."
    votes = consensus.votes
    if consensus.prior is not None and np.median(votes.per_rater) < len(votes.labels) ** 2:
        yield (
            f"Dawid-Skene fits {len(votes.labels) ** 2:,} numbers for each worker, and most gave "
            "fewer labels than that. GLAD or the weighted vote may well be more accurate."
        )
    if consensus.valid is not None and len(np.unique(np.asarray(consensus.weight))) == 1:
        yield "All workers have the same trust, so this is the majority. Trust needs many labels."
    if truth:
        answers = consensus.answers()
        right = [answers[task] == label for task, label in truth.items() if task in answers]
        yield f"The labels match {sum(right):,} of {len(right):,} known answers."


def _in_order(rows: Iterable[Sequence[Any]], names: int = 1) -> list[Sequence[Any]]:
    """By the names that they start with, where 2 comes before 10."""

    def padded(row: Sequence[Any]) -> str:
        return _DIGITS.sub(lambda digits: digits[0].zfill(20), "\0".join(row[:names]))

    return sorted(rows, key=padded)


def _written(column: Sequence[Any]) -> list[str]:
    if column and isinstance(column[0], dict):
        return list(map(spreadsheets.cell_text, column))
    return list(map({value: _cell(value) for value in set(column)}.__getitem__, column))


def _cell(value: Any) -> str:
    """As in a query's CSV, but a label such as -1 or ++ is no formula, and stays as it is."""
    if isinstance(value, float):
        return f"{round(value, DECIMALS) + 0:.12g}"
    if not isinstance(value, str):
        return spreadsheets.cell_text(value)
    could_run = spreadsheets.FORMULA.match(value) or delimited.FORMULA.match(value)
    return f"'{value}" if could_run and not _HARMLESS.fullmatch(value) else value
