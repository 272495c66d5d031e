"""How each task's numbers are printed."""

from foreword_studies.rating.scheme import Task
from foreword_studies.reporting.wording import UNKNOWN, number

_SHARES = ("facts", "categories")


def percent(share: float | None) -> str:
    return UNKNOWN if share is None else f"{share:.0%}"


def fixed(value: float | None, decimals: int = 2) -> str:
    return number(value, like=10 ** (2 - decimals))


def in_units(task: Task, value: float) -> float:
    return 100 * value if task in _SHARES else value


def score(task: Task, value: float | None) -> str:
    return UNKNOWN if value is None else fixed(in_units(task, value), 1 if task in _SHARES else 2)


def between(low: str, high: str) -> str:
    return UNKNOWN if UNKNOWN in (low, high) else f"{low} to {high}"


def axis(task: Task) -> str:
    if task == "mqm":
        return "Penalty for a text; lower is better"
    return (
        f"Per cent of {'facts' if task == 'facts' else 'votes'}"
        if task in _SHARES
        else "Mean point"
    )


def difference(task: Task, *ends: float) -> tuple[str, str]:
    """An estimate and its interval. For pairs, as the share of votes won, with ties halved."""
    if task == "pairwise":
        middle, low, high = (percent(min(1, max(0, (1 + each) / 2))) for each in ends)
    else:
        like = 10 if task in _SHARES else 1
        middle, low, high = (number(in_units(task, each), True, like) for each in ends)
    return middle, between(low, high)


def unit_of_difference(task: Task) -> str:
    return "percentage points" if task in _SHARES else "points"


def titled(task: Task, criterion: str) -> str:
    named = {"mqm": f"MQM {criterion}", "facts": f"Facts {criterion}".removesuffix(" facts")}
    return named.get(task, criterion[:1].upper() + criterion[1:])
