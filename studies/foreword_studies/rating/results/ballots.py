"""Every task's answers as labels or as numbers, so that one method serves them all."""

from collections import defaultdict
from collections.abc import Iterator
from math import fsum
from typing import NamedTuple

from foreword_models.aggregation import mqm
from foreword_models.aggregation.votes import Votes
from foreword_studies.rating.results.criteria import (
    CONTRADICTED,
    FACTS,
    PENALTY,
    STANDARDISED,
    SUPPORTED,
)
from foreword_studies.rating.results.material import Answer, Material, once
from foreword_studies.rating.scheme import Task

SCORED_CATEGORIES = 8
_SWAPPED = {"first": "second", "second": "first", "tie": "tie"}
_LEAD = {"first": 1.0, "second": -1.0, "tie": 0.0}


class Unit(NamedTuple):
    """What a label is given to. Of a pair, `item` has the lower number."""

    item: int
    other_item: int | None = None
    fact: int | None = None


class Ballot(NamedTuple):
    unit: Unit
    answer: Answer
    label: str


class Scored(NamedTuple):
    """One score for each answer."""

    answers: list[Answer]
    scores: list[float]

    def add(self, answer: Answer, score: float) -> None:
        self.answers.append(answer)
        self.scores.append(score)


def labels_in(task: Task, answer: Answer) -> Iterator[tuple[str, Unit, str]]:
    """Criterion, unit and label. A pair reads the same whichever text was shown first."""
    item, other = answer.item, answer.other_item
    for mark in answer.marks:
        if task == "facts":
            yield FACTS, Unit(item, None, int(mark.criterion)), mark.label
        elif other is not None and other < item:
            yield mark.criterion, Unit(other, item), _SWAPPED[mark.label]
        else:
            yield mark.criterion, Unit(item, other), mark.label


@once
def ballots_of(material: Material) -> dict[str, list[Ballot]]:
    """By criterion. In MQM, a rater's label for a text is its penalty."""
    task, found = material.scheme.task, defaultdict(list)
    if task == "mqm":
        return {
            criterion: [
                Ballot(Unit(answer.item), answer, repr(score))
                for answer, score in zip(*it, strict=True)
            ]
            for criterion, it in scores_of(material).items()
        }
    for answer in material.answers if task != "importance" else ():
        for criterion, unit, label in labels_in(task, answer):
            found[criterion].append(Ballot(unit, answer, label))
    return found


def votes_of(ballots: list[Ballot]) -> tuple[Votes, dict[str, Unit]]:
    """With the unit that each of the votes' items stands for."""
    names = {unit: str(n) for n, unit in enumerate(sorted({each.unit for each in ballots}))}
    units, raters = [names[it.unit] for it in ballots], [it.answer.rater for it in ballots]
    votes = Votes(units, raters, [it.label for it in ballots])
    return votes, {name: unit for unit, name in names.items()}


@once
def scores_of(material: Material) -> dict[str, Scored]:
    """By criterion."""
    task, found = material.scheme.task, defaultdict[str, Scored](lambda: Scored([], []))
    if task == "mqm":
        return _penalties(material.answers)
    if task == "categories":
        return _shares(material)
    for answer in material.answers:
        if task == "facts" and answer.marks:
            for verdict in (SUPPORTED, CONTRADICTED):
                share = fsum(mark.label == verdict for mark in answer.marks) / len(answer.marks)
                found[verdict].add(answer, share)
        elif task in ("scales", "pairwise"):
            for mark in answer.marks:
                score = float(mark.label) if task == "scales" else _LEAD[mark.label]
                found[mark.criterion].add(answer, score)
    return found


def _penalties(answers: list[Answer]) -> dict[str, Scored]:
    errors = (
        mqm.MarkedError("", str(place), answer.rater, mark.criterion, mark.label)
        for place, answer in enumerate(answers)
        for mark in answer.marks
    )
    if not (rated := list(mqm.penalties(errors)) if answers else []):
        return {}
    given = [answers[int(each.segment)] for each in rated]
    return {
        PENALTY: Scored(given, [each.penalty for each in rated]),
        STANDARDISED: Scored(given, [each.standardised for each in rated]),
    }


def _shares(material: Material) -> dict[str, Scored]:
    """Whether each category was chosen, where they are few and there are systems to tell apart."""
    found = {}
    if any(item.system for item in material.items):
        for criterion, ballots in ballots_of(material).items():
            if len(labels := sorted({each.label for each in ballots})) <= SCORED_CATEGORIES:
                answers = [each.answer for each in ballots]
                # Of two, the one's share says all about the other's.
                for label in labels[1:] if len(labels) == 2 else labels:
                    chosen = [float(each.label == label) for each in ballots]
                    found[f"{criterion}: {label}"] = Scored(answers, chosen)
    return found
