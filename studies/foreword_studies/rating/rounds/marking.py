"""Whether an answer is the known one."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import structs

from foreword_studies.rating.scheme import NO_ERROR, Mark, Scheme

FINE_SCALE = 5
"""On a scale of so many points or more, the point next to the known one is right too."""
_MIRRORED = {"first": "second", "second": "first"}


def mirrored(marks: Sequence[Mark]) -> tuple[Mark, ...]:
    """The same preferences, had the pair been shown the other way round."""
    return tuple(structs.replace(it, label=_MIRRORED.get(it.label, it.label)) for it in marks)


def is_correct(scheme: Scheme, known: Sequence[Mark], given: Sequence[Mark]) -> bool:
    if scheme.task == "mqm":
        return _finds_errors(known, given)
    if scheme.task == "importance":
        wanted, marked = ({mark.start for mark in marks} for marks in (known, given))
        return 4 * len(wanted & marked) >= len(wanted) + len(marked)  # An F1 of a half.
    accepted = defaultdict(set)
    for mark in known:
        accepted[mark.criterion].add(mark.label)
    for criterion in scheme.criteria if scheme.task == "scales" else ():
        points = accepted.get(criterion.name, set())
        if len(points) == 1 and len(criterion.options) >= FINE_SCALE:
            points |= {str(int(point) + step) for point in points for step in (-1, 1)}
    labels = {mark.criterion: mark.label for mark in given}
    return all(labels.get(criterion) in right for criterion, right in accepted.items())


def _finds_errors(known: Sequence[Mark], given: Sequence[Mark]) -> bool:
    """Raters differ on categories and on minor errors, so those are not held against them."""
    errors, found = ([it for it in marks if it.criterion != NO_ERROR] for marks in (known, given))
    if not errors:
        return not any(mark.label == "major" for mark in found)
    needed = [error for error in errors if error.label == "major"]
    hits = [any(_touch(error, mark) for mark in found) for error in needed or errors]
    return all(hits) if needed else any(hits)


def _touch(one: Mark, other: Mark) -> bool:
    if one.start is None or one.end is None or other.start is None or other.end is None:
        return one.start is None or one.criterion == other.criterion
    return one.side == other.side and one.start < other.end and other.start < one.end
