"""How far raters agree with each other, with known answers and with themselves."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from contextlib import suppress
from datetime import datetime
from statistics import fmean, median
from typing import Any

from foreword_models.aggregation.alpha import alpha
from foreword_models.aggregation.errors import AggregationError
from foreword_models.aggregation.methods import Level
from foreword_studies.rating.results.ballots import Ballot, ballots_of, labels_in, votes_of
from foreword_studies.rating.results.material import Answer, Material, Rows
from foreword_studies.rating.scheme import Task

LEVELS: dict[Task, tuple[Level, ...]] = {
    "scales": ("ordinal", "interval", "nominal", "ratio"),
    "mqm": ("interval",),
}
"""The first fits the task. The other tasks' labels are nominal."""


def analyse(material: Material) -> Rows:
    for criterion, ballots in ballots_of(material).items():
        for row in _alphas(material, ballots):
            yield "round_agreement", {"criterion": criterion, **row}
    by_rater = defaultdict(list)
    for answer in material.every_answer:
        by_rater[answer.rater].append(answer)
    for rater, answers in by_rater.items():
        yield "rater_reliability", {"rater": rater, **_reliability(material.scheme.task, answers)}


def _alphas(material: Material, ballots: list[Ballot]) -> Iterator[dict[str, Any]]:
    """Further raters go to the items on which the first disagreed, so to count them all would
    let those items weigh more. The main figure is from the ratings that every item gets."""
    scheme, levels = material.scheme, LEVELS.get(material.scheme.task, ("nominal",))
    bases = {"all": ballots}
    if scheme.max_raters > scheme.min_raters and all(each.answer.shown_at for each in ballots):
        first = _first(ballots, scheme.min_raters)
        if len(first) < len(ballots):
            bases = {"first": first, **bases}
    for place, (basis, chosen) in enumerate(bases.items()):
        votes, _ = votes_of(chosen)
        paired = votes.per_item[votes.per_item > 1]
        for level in levels[:1] if place else levels:
            with suppress(AggregationError):  # The ratio level refuses negative numbers.
                value, low, high = alpha(votes, level)
                yield {
                    "level": level,
                    "basis": basis,
                    "is_main": level == levels[0] and not place,
                    "alpha": value,
                    "low": low,
                    "high": high,
                    "items": len(paired),
                    "ratings": paired.sum(),
                }


def _first(ballots: list[Ballot], count: int) -> list[Ballot]:
    seen, first = Counter[Hashable](), []
    for ballot in sorted(ballots, key=lambda each: each.answer.shown_at or datetime.min):
        seen[ballot.unit] += 1
        if seen[ballot.unit] <= count:
            first.append(ballot)
    return first


def _reliability(task: Task, answers: list[Answer]) -> dict[str, Any]:
    times = [answer.seconds for answer in answers if answer.seconds is not None]
    known = [answer.correct for answer in answers if answer.correct is not None]
    repeats = [answer for answer in answers if answer.purpose == "repeat"]
    earlier = {
        frozenset((answer.item, answer.other_item)): answer
        for answer in (answers if repeats else ())
        if answer.purpose in ("rating", "known", "late")
    }
    alike = [
        _likeness(_said(task, answer), _said(task, before))
        for answer in repeats
        if (before := earlier.get(frozenset((answer.item, answer.other_item))))
    ]
    return {
        "answers": len(answers),
        "counted": sum(answer.counts for answer in answers),
        "seconds": median(times) if times else None,
        "known": len(known),
        "accuracy": fmean(known) if known else None,
        "repeats": len(alike),
        "self_agreement": fmean(alike) if alike else None,
    }


def _said(task: Task, answer: Answer) -> Counter[Hashable]:
    """An error's span is left aside, since nobody marks quite the same one twice."""
    return Counter(answer.marks if task == "importance" else labels_in(task, answer))


def _likeness(one: Counter[Hashable], other: Counter[Hashable]) -> float:
    marks = one.total() + other.total()
    return 2 * (one & other).total() / marks if marks else 1
