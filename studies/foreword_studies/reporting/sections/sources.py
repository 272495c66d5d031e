"""The commands that repeat each model, and the SQL behind each number."""

import csv
import io
import shlex
from collections.abc import Iterator

from foreword.spreadsheets import to_csv
from foreword_studies.reporting.comparing import Analysis, Finding
from foreword_studies.reporting.evidence import Evidence
from foreword_studies.reporting.fitting import Settled
from foreword_studies.reporting.parts import Block, Code, Heading, Text


def blocks(evidence: Evidence, analysis: Analysis) -> Iterator[Block]:
    yield Text(
        "These are the queries that were run. Each gives the same on the study's SQL page, until "
        "somebody finishes, is excluded or withdraws. That page redacts nothing."
    )
    if analysis.fitted:
        yield Heading("Models")
        yield Text(
            "Save a model's query from below as NAME.sql, and run its two commands. They print "
            "differences on the model's own scale: one of logarithms, b, is 100 × (exp(b) − 1) per "
            "cent. They correct within one outcome only."
        )
    for finding, settled in analysis.fitted:
        outcome = finding.observed.outcome
        yield Code(f"fit-{outcome.name}", outcome.title, _commands(evidence, finding, settled))
    yield from queries(evidence)


def queries(evidence: Evidence) -> Iterator[Block]:
    yield Heading("Queries")
    for name, sql in evidence.queries.items():
        yield Code(f"sql-{name}", name, sql)


def _commands(evidence: Evidence, finding: Finding, settled: Settled) -> str:
    query, model = finding.observed.query, settled.model
    for name in ("condition", "task"):
        # In a CSV file, nothing else tells names such as 1 and 2 from amounts.
        if name in model.fixed and all(_is_number(row[name]) for row in finding.rows):
            model = model._replace(
                fixed=tuple(f"factor({name})" if term == name else term for term in model.fixed),
                random=tuple(
                    term.replace(f"+ {name}", f"+ factor({name})") for term in model.random
                ),
            )
    [[baseline]] = csv.reader(io.StringIO(to_csv([finding.conditions[:1]]).decode()))
    fit = [model.formula, "--reference", f"condition={baseline}", "--compare", "condition"]
    study = shlex.quote(evidence.name)
    return (
        f'foreword sql --study {study} --format csv "$(cat {query}.sql)" > {query}.csv\n'
        f"foreword fit {query}.csv {shlex.join(fit)}"
    )


def _is_number(name: str) -> bool:
    return not any(character.isalpha() for character in name.lower().replace("e", "", 1))
