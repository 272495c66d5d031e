"""The criteria of the tasks whose schemes name none, and which way a score points."""

from foreword_studies.rating.scheme import Task

PENALTY, STANDARDISED = "penalty", "standardised penalty"
FACTS, SUPPORTED, CONTRADICTED = "facts", "supported", "contradicted"


def is_lower_better(task: Task, criterion: str) -> bool:
    return task == "mqm" or (task, criterion) == ("facts", CONTRADICTED)
