"""The child process that analyses. It answers each line, an analysis and a round, with rows."""

from collections import defaultdict
from importlib import import_module
from typing import Any

from foreword.errors import BadInputError
from foreword_models.aggregation.errors import AggregationError
from foreword_studies.rating.results.material import Material
from foreword_studies.workers import PROBLEM, serve


def run(module: str, material: Material) -> dict[str, Any]:
    """An analysis that refuses a round leaves its reason, so that other tables can be read."""
    tables = defaultdict(list)
    try:
        for table, row in import_module(f"foreword_studies.rating.{module}").analyse(material):
            tables[table].append(row)
    except (BadInputError, AggregationError) as error:
        return {PROBLEM: str(error)}
    return tables


def main() -> None:
    """A line without a round is about the same one as the last."""
    latest: list[Material] = []

    def work(job: tuple[str, Material | None]) -> dict[str, Any]:
        module, material = job
        if material:
            latest[:] = [material]
        return run(module, latest[0])

    serve(tuple[str, Material | None], work)


if __name__ == "__main__":
    main()
