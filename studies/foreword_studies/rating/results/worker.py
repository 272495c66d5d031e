"""The child process that analyses. It answers each line, an analysis and a round, with rows."""

import sys
from collections import defaultdict
from importlib import import_module
from typing import Any

import msgspec

from foreword.errors import BadInputError
from foreword_models.aggregation.errors import AggregationError
from foreword_studies.rating.results.material import Material
from foreword_studies.store.analysed import PROBLEM


def run(module: str, material: Material) -> dict[str, Any]:
    """An analysis that refuses a round leaves its reason, so that other tables can be read."""
    tables = defaultdict(list)
    try:
        for table, row in import_module(f"foreword_studies.rating.{module}").analyse(material):
            tables[table].append(row | {"round_id": material.round.id})
    except (BadInputError, AggregationError) as error:
        return {PROBLEM: str(error)}
    return tables


def serve() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # A library may print.
    for line in sys.stdin.buffer:
        tables = run(*msgspec.json.decode(line, type=tuple[str, Material]))
        # What is left to the hook is NumPy's.
        answers.write(msgspec.json.encode(tables, enc_hook=lambda value: value.tolist()) + b"\n")
        answers.flush()


if __name__ == "__main__":
    serve()
