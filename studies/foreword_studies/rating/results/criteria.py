"""The criteria of the tasks whose schemes name none, and which way a score points."""

from typing import Any

from foreword_studies.rating.scheme import Task

PENALTY, STANDARDISED = "penalty", "standardised penalty"
FACTS, SUPPORTED, CONTRADICTED = "facts", "supported", "contradicted"


def is_lower_better(task: Task, criterion: str) -> bool:
    return task == "mqm" or (task, criterion) == ("facts", CONTRADICTED)


def turned(row: dict[str, Any]) -> dict[str, Any]:
    """A row of `system_differences`, with its other system first."""
    sides = {"system": row["other_system"], "other_system": row["system"]}
    if row.get("difference") is None:
        return row | sides
    return (
        row | sides | {"difference": -row["difference"], "low": -row["high"], "high": -row["low"]}
    )


def better_first(task: Task, row: dict[str, Any]) -> dict[str, Any]:
    sign = -1 if is_lower_better(task, row["criterion"]) else 1
    return turned(row) if sign * (row.get("difference") or 0) < 0 else row
