"""Where fair guidance applies, and the one number that an answer comes to."""

from collections.abc import Sequence
from statistics import fmean

from foreword_studies.rating.scheme import Mark, Scheme

FEWEST_PAIRS = 6
"""In each phase. With five, not even a rater who always prefers one label could be told."""
TEXTS_FOR_A_PAIR = 4
"""Two before, and two after."""
FEWEST_TEXTS = FEWEST_PAIRS * TEXTS_FOR_A_PAIR
LABEL_CHARACTERS = 60


def objection(scheme: Scheme, texts: int) -> str | None:
    """Why a round with so many texts to rate cannot have the scheme's labels."""
    labels = scheme.labels
    if not labels:
        return None
    if len(labels) != 2 or len({label.strip().casefold() for label in labels} - {""}) != 2:
        return "Fair guidance needs two different labels, such as machine and human."
    if max(map(len, labels)) > LABEL_CHARACTERS:
        return f"A label for fair guidance may have {LABEL_CHARACTERS} characters."
    is_two_way = scheme.task == "categories" and len(scheme.criteria[0].options) == 2
    if scheme.task != "scales" and not is_two_way:
        return (
            "Fair guidance applies to scales, and to categories whose first question has two "
            "options. Leave its labels empty for this task."
        )
    if texts < FEWEST_TEXTS:
        return (
            f"Fair guidance needs {FEWEST_TEXTS} texts to rate, and this round has {texts}. "
            "Identical ones count once."
        )
    return None


def most_pairs(steps: int) -> int:
    """In each phase. A choice of two is quicker than a scale, and tells less."""
    return 32 if steps == 1 else 16


def labelled_turns(scheme: Scheme, texts: int) -> int:
    """The most that one rater gets."""
    pairs = min(texts // TEXTS_FOR_A_PAIR, most_pairs(steps(scheme))) if scheme.labels else 0
    return pairs * TEXTS_FOR_A_PAIR


def standing(scheme: Scheme, marks: Sequence[Mark]) -> float:
    """From 0 to 1: how far up the scales on average, or whether it is the first category."""
    given = {mark.criterion: mark.label for mark in marks}
    if scheme.task == "categories":
        first = scheme.criteria[0]
        return float(given[first.name] == first.options[0])
    return fmean((int(given[each.name]) - 1) / (len(each.options) - 1) for each in scheme.criteria)


def steps(scheme: Scheme) -> int:
    """Between the lowest answer and the highest, on the finest scale."""
    if scheme.task == "categories":
        return 1
    return max(len(each.options) for each in scheme.criteria) - 1
