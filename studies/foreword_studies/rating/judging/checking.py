"""Whether an answer fits its round's scheme and its item."""

from collections.abc import Mapping, Sequence

from foreword.errors import BadInputError
from foreword_models.words import WORD
from foreword_studies.rating.scheme import (
    NO_ERROR,
    PREFERENCES,
    SEVERITIES,
    VERDICTS,
    Criterion,
    Mark,
    Scheme,
)
from foreword_studies.store.rating_tables import Item

ERRORS = 500
"""In one text."""
LISTED = 12


def checked(scheme: Scheme, item: Item, marks: Sequence[Mark]) -> tuple[Mark, ...]:
    """The marks in one fixed order, so that equal answers compare equal."""
    if len(set(marks)) < len(marks):
        raise BadInputError("The answer has the same mark twice.")
    if scheme.task == "mqm":
        return _errors(scheme, item, marks)
    if scheme.task == "importance":
        return _words(item, marks)
    if scheme.task == "facts":
        return _choices(dict.fromkeys(_numbers(len(item.facts)), VERDICTS), marks, "fact")
    asked = {criterion.name: labels_of(scheme, criterion) for criterion in scheme.criteria}
    return _choices(asked, marks, "criterion")


def labels_of(scheme: Scheme, criterion: Criterion) -> tuple[str, ...]:
    if scheme.task == "pairwise":
        return PREFERENCES
    return _numbers(len(criterion.options)) if scheme.task == "scales" else criterion.options


def _choices(
    asked: Mapping[str, Sequence[str]], marks: Sequence[Mark], what: str
) -> tuple[Mark, ...]:
    given: dict[str, Mark] = {}
    for mark in marks:
        _check_among(mark.criterion, list(asked), f"a {what} here")
        _check_among(mark.label, asked[mark.criterion], f"an answer for {what} “{mark.criterion}”")
        if mark != Mark(mark.criterion, mark.label):
            raise BadInputError("In this task, a mark has no `side`, `start` or `end`.")
        if given.setdefault(mark.criterion, mark) is not mark:
            raise BadInputError(f"The {what} “{mark.criterion}” is answered twice.")
    for name in asked:
        if name not in given:
            raise BadInputError(f"The {what} “{name}” has no answer.")
    return tuple(given[name] for name in asked)


def _errors(scheme: Scheme, item: Item, marks: Sequence[Mark]) -> tuple[Mark, ...]:
    if list(marks) == [Mark(NO_ERROR, NO_ERROR)]:
        return tuple(marks)
    if not marks:
        raise BadInputError(f"Mark an error, or say that there is none with “{NO_ERROR}”.")
    if len(marks) > ERRORS:
        raise BadInputError(f"A text may have {ERRORS} marked errors.")
    categories = [criterion.name for criterion in scheme.criteria]
    for mark in marks:
        if mark.criterion == NO_ERROR:
            raise BadInputError(f"“{NO_ERROR}” stands alone, as criterion and label, with no span.")
        _check_among(mark.criterion, categories, "a category of error here")
        _check_among(mark.label, SEVERITIES, "a severity")
        if mark.side is None or mark.start is None or mark.end is None:
            raise BadInputError("An error needs its `side`, `start` and `end`.")
        length = len(item.source if mark.side == "source" else item.text)
        if not 0 <= mark.start < mark.end <= length:
            raise BadInputError(
                f"The span {mark.start} to {mark.end} is empty, or outside the {mark.side}, "
                f"which has {length} code points."
            )
    return tuple(sorted(marks, key=lambda m: (m.side, m.start, m.end, m.criterion, m.label)))


def _words(item: Item, marks: Sequence[Mark]) -> tuple[Mark, ...]:
    words = [Mark("word", word[0], "source", *word.span()) for word in WORD.finditer(item.source)]
    known, given = set(words), set(marks)
    for mark in marks:
        if mark not in known:
            raise BadInputError(
                f"“{mark.label[:100]}” at {mark.start} to {mark.end} is not a word of the source. "
                "A mark has the criterion `word`, the word as its label, and the side `source`."
            )
    return tuple(word for word in words if word in given)


def _check_among(given: str, allowed: Sequence[str], what: str) -> None:
    if given not in allowed:
        listed = ", ".join(allowed[:LISTED]) + (" and so on" if len(allowed) > LISTED else "")
        raise BadInputError(f"“{given[:100]}” is not {what}. Use one of: {listed}.")


def _numbers(count: int) -> tuple[str, ...]:
    return tuple(str(number) for number in range(1, count + 1))
