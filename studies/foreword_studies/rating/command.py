"""`foreword aggregate`"""

import csv
import gc
import os
import sys
from typing import TYPE_CHECKING, BinaryIO

import click

from foreword.errors import BadInputError
from foreword_models.aggregation.methods import LEVELS, METHODS, Level, Method
from foreword_studies.statistics.command import ONE_THREAD

if TYPE_CHECKING:
    from foreword_studies.rating.findings import Table
    from foreword_studies.rating.label_files import LabelFile

LABEL_TABLES = ("labels", "shares", "raters", "confusions", "ambiguous", "alpha")
TABLES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(METHODS, LABEL_TABLES),
    "mqm": ("systems", "penalties", "alpha"),
    "bradley-terry": ("strengths",),
}
ROLES = (
    *("task", "worker", "label", "weight", "truth", "author"),
    *("winner", "loser", "tie", "left", "right"),
    *("system", "segment", "doc", "category", "severity"),
)


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--method", type=click.Choice(TABLES, False), default="majority", show_default=True)
@click.option(
    "--show",
    type=click.Choice(dict.fromkeys(name for each in TABLES.values() for name in each)),
    metavar="TABLE",
    help=f"One of {', '.join(LABEL_TABLES)}. For mqm: {', '.join(TABLES['mqm'])}.",
)
@click.option("--truth", type=click.File("rb"), help="Known answers, as task,label.")
@click.option("--level", type=click.Choice(LEVELS), help="Of alpha. Default: nominal.")
@click.option("--order", metavar="A,B,C", help="For alpha, the labels from low to high.")
@click.option("--column", multiple=True, metavar="ROLE=NAME", help="Such as label=score.")
@click.option("--wide", is_flag=True, help="A row for each task, and a column for each worker.")
@click.option("--missing", multiple=True, metavar="TEXT", help="What stands for no label, as NA.")
@click.option("--format", "form", type=click.Choice(["csv", "json"]), default="csv")
def aggregate(
    file: BinaryIO,
    method: Method,
    show: str | None,
    truth: BinaryIO | None,
    level: Level | None,
    order: str | None,
    column: tuple[str, ...],
    wide: bool,
    missing: tuple[str, ...],
    form: str,
) -> None:
    """Combine people's ratings in a CSV, TSV or Excel file.

    FILE has the columns task, worker and label. For mqm it has system, segment, rater, category and
    severity, and for bradley-terry winner and loser.
    """
    os.environ.update(ONE_THREAD)
    gc.disable()  # The rows are many, and hold no cycles.
    from foreword_studies.rating import findings, label_files
    from foreword_studies.rating.label_columns import FILE_BYTES, lookalikes

    show = show or ("alpha" if level or order else TABLES[method][0])
    if show not in TABLES[method]:
        raise BadInputError(f"{method} can show {', '.join(TABLES[method])}, and not {show}.")
    named, data = _named(column), file.read(FILE_BYTES + 1)
    if method in METHODS:
        extras = {"weighted": ["weight"], "plantnet": ["author"]}.get(method, [])
        extras += ["truth"] * (not truth)
        given = label_files.read_labels(
            data, extras=extras, named=named, missing=missing, wide=wide
        )
        if truth:
            given = given._replace(truth=_known(truth.read(FILE_BYTES + 1), given))
        _note(*given.notes)
        table = _alpha(given, level, order) if show == "alpha" else _combined(given, method, show)
    elif truth or level or order or wide or missing:
        raise BadInputError(f"{method} takes no --truth, --level, --order, --wide or --missing.")
    elif show == "strengths":
        table = findings.strengths(*label_files.read_pairs(data, named=named)[:3])
        _note(*lookalikes("items", (row[0] for row in table.rows)))
        if any(row[-2] > 1 for row in table.rows):
            _note("No comparison links the groups, so strengths compare only within each.")
    else:
        from foreword_models.aggregation.mqm import penalties

        tables = findings.systems, findings.penalties, findings.penalty_agreement
        rated = penalties(label_files.read_errors(data, named=named))
        _note(*lookalikes("systems", dict.fromkeys(each.system for each in rated)))
        table = tables[TABLES[method].index(show)](rated)
    sys.stdout.buffer.write(table.as_json() if form == "json" else table.as_csv())
    gc.freeze()


def _combined(given: "LabelFile", method: Method, show: str) -> "Table":
    from foreword_models.aggregation import methods
    from foreword_studies.rating import findings

    votes, weights, truth, authors, _ = given
    found = methods.aggregate(votes, method, weights=weights, truth=truth, authors=authors)
    if method == "weighted" and not weights and not truth:
        _note(
            "With no --truth and no column weight, workers weigh as they agree with the majority."
        )
    if method == "soft" and show == "labels" and len(votes.labels) > findings.SHARE_COLUMNS:
        _note("The labels are too many for a column each. Add --show shares to list them.")
    _note(*findings.remarks(found, truth))
    match show:
        case "shares":
            return findings.shares(found)
        case "raters":
            return findings.raters(found, truth)
        case "confusions":
            return findings.rater_confusions(found)
        case "ambiguous":
            return findings.ambiguous(found)
    return findings.labels(found, soft=method == "soft")


def _alpha(given: "LabelFile", level: Level | None, order: str | None) -> "Table":
    from foreword_studies.rating import findings
    from foreword_studies.rating.label_columns import numbers_in

    if order:
        [scale] = csv.reader([order.replace("\n", " ")], skipinitialspace=True)
        values = {label.strip(): float(place) for place, label in enumerate(scale, 1)}
    else:
        values = numbers_in(given.votes.labels)
    table = findings.agreement(given.votes, level or ("ordinal" if order else "nominal"), values)
    if table.rows[0][1] is None:
        _note("Alpha is undefined: it needs tasks with two labels or more, and labels that vary.")
    return table


def _known(data: bytes, given: "LabelFile") -> dict[str, str]:
    from foreword_studies.rating.label_files import read_truth

    try:
        truth = read_truth(data)
    except BadInputError as error:
        raise BadInputError(f"In the known answers: {error}") from None
    if truth.keys().isdisjoint(given.votes.items):
        raise BadInputError("No task of the known answers is in the file. Spell them alike.")
    if set(truth.values()).isdisjoint(given.votes.labels):
        raise BadInputError("No label of the known answers is in the file. Spell them alike.")
    return truth


def _named(columns: tuple[str, ...]) -> dict[str, str]:
    named = {role: name for role, _, name in (each.partition("=") for each in columns)}
    named = {"worker" if role == "rater" else role: name for role, name in named.items()}
    if not all(role in ROLES and name for role, name in named.items()):
        hint = f"Write it as label=score. The roles are {', '.join(ROLES)}."
        raise click.BadParameter(hint, param_hint="--column")
    return named


def _note(*notes: str) -> None:
    for note in notes:
        click.echo(f"Note: {note}", err=True)
