"""Which items the answers so far leave uncertain. docs/rating.md measures what this saves."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import fsum

from foreword_models.aggregation import mqm
from foreword_models.aggregation.ambiguity import ambiguity
from foreword_models.aggregation.votes import Votes
from foreword_studies.rating.rounds.pool import Unit
from foreword_studies.rating.scheme import Mark, Scheme

Answers = Sequence[Sequence[Mark]]
SCALE_ERROR = 1 / 8
"""The standard error that settles a mean, as a share of the scale: half a point of five."""
MQM_ERROR = 2.5
"""So two raters settle a penalty unless they are more than a major error apart."""
AT_ONCE = 500
"""Units. Their votes must stay below the limit of `Votes`, and the GIL must get passed on."""


def in_doubt(scheme: Scheme, answers: Mapping[Unit, Answers]) -> set[Unit]:
    """An item is uncertain if any one of the questions about it is."""
    if scheme.task == "mqm":
        return {unit for unit, own in answers.items() if _is_loose(_penalties(own), MQM_ERROR)}
    if scheme.task == "scales":
        return {unit for unit, own in answers.items() if _has_loose_scale(scheme, own)}
    units = list(answers)
    batches = (units[start : start + AT_ONCE] for start in range(0, len(units), AT_ONCE))
    return {unit for batch in batches for unit in _contested(scheme, batch, answers)}


def _contested(
    scheme: Scheme, units: list[Unit], answers: Mapping[Unit, Answers]
) -> Iterator[Unit]:
    votes = Votes.of(
        (f"{place} {question}", "", label)
        for place, unit in enumerate(units)
        for question, label in _votes(scheme, answers[unit])
    )
    for found in ambiguity(votes) if len(votes) else ():
        lead, left = round(found.margin * found.votes), scheme.max_raters - found.votes
        if lead < scheme.lead and not 0 < left < lead:  # More raters could not overturn that.
            yield units[int(found.item.partition(" ")[0])]


def _votes(scheme: Scheme, answers: Answers) -> list[tuple[str, str]]:
    if scheme.task != "importance":
        return [(mark.criterion, mark.label) for answer in answers for mark in answer]
    marked = [{mark.start for mark in answer} for answer in answers]
    return [(str(word), str(word in own)) for word in set().union(*marked) for own in marked]


def _has_loose_scale(scheme: Scheme, answers: Answers) -> bool:
    points = defaultdict(list)
    for answer in answers:
        for mark in answer:
            points[mark.criterion].append(float(mark.label))
    return any(
        _is_loose(points[criterion.name], SCALE_ERROR * (len(criterion.options) - 1))
        for criterion in scheme.criteria
    )


def _penalties(answers: Answers) -> list[float]:
    return [fsum(mqm.weight(mark.criterion, mark.label) for mark in answer) for answer in answers]


def _is_loose(values: list[float], error: float) -> bool:
    """Whether their mean's standard error is larger. One value alone has none."""
    if (count := len(values)) < 2:
        return True
    mean = fsum(values) / count
    return fsum((value - mean) ** 2 for value in values) > error**2 * count * (count - 1) + 1e-9
