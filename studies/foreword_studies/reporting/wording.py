"""Numbers as a paper prints them."""

import math

from foreword_studies.reporting.outcomes import PERCENT, Outcome

ALPHA = 0.05
UNKNOWN = "–"


def number(value: float | None, signed: bool = False, like: float | None = None) -> str:
    """With the decimals that give it, or else `like`, three significant digits."""
    if value is None or not math.isfinite(value):
        return UNKNOWN
    size = abs(value if like is None else like)
    decimals = min(4, max(0, 2 - math.floor(math.log10(size)))) if size > 1e-9 else 0
    return f"{value:{'+' * signed}z,.{decimals}f}".replace("-", "−")


def mean_and_sd(mean: float, sd: float | None) -> str:
    like = max(abs(mean), sd or 0)
    return f"{number(mean, like=like)} ({number(sd, like=like)})"


def probability(p: float) -> str:
    """One just under .05 is not printed as .050."""
    if p < 0.001:
        return "< .001"
    return f"{min(p, 0.049) if p < 0.05 else p:.3f}".removeprefix("0")


def p_is(p: float) -> str:
    return f"p {'= ' * (p >= 0.001)}{probability(p)}".replace(" ", "\N{NO-BREAK SPACE}")


def titled(outcome: Outcome) -> str:
    return outcome.title + f" ({outcome.unit})" * bool(outcome.unit)


def in_readers_units(outcome: Outcome, difference: float) -> float:
    """A difference of logarithms is a change in per cent."""
    return 100 * math.expm1(min(difference, 100)) if outcome.is_logged else difference


def unit_of_effect(outcome: Outcome) -> str:
    if outcome.is_logged:
        return PERCENT
    return " points" if outcome.unit == PERCENT else f" {outcome.unit}".rstrip()


def effect(outcome: Outcome, estimate: float, low: float, high: float) -> tuple[str, str]:
    """The estimate, and its interval."""
    values = [in_readers_units(outcome, each) for each in (estimate, low, high)]
    like = max(10 if outcome.is_logged else 0, *map(abs, values))
    middle, first, last = (number(each, True, like) for each in values)
    unit = unit_of_effect(outcome)
    return middle + unit, f"{first}{PERCENT * outcome.is_logged} to {last}{unit}"
