"""Each item's label under each method, and what the methods make of each rater."""

from collections.abc import Iterator, Mapping
from itertools import repeat
from math import sqrt
from typing import Any

from foreword_models.aggregation.ambiguity import ambiguity
from foreword_models.aggregation.consensus import Consensus
from foreword_models.aggregation.methods import METHODS, Method, aggregate
from foreword_models.aggregation.raters import confusions, reliability
from foreword_models.aggregation.votes import Votes
from foreword_studies.rating.judging.checking import labels_of
from foreword_studies.rating.results.ballots import Unit, ballots_of, labels_in, votes_of
from foreword_studies.rating.results.criteria import STANDARDISED
from foreword_studies.rating.results.material import Answer, Material, Rows
from foreword_studies.rating.scheme import VERDICTS, Scheme

Truths = Mapping[tuple[str, Unit], set[str]]


def analyse(material: Material) -> Rows:
    weights, truths, scheme = _weights(material), _truths(material), material.scheme
    for criterion, ballots in ballots_of(material).items():
        if (scheme.task, criterion) == ("mqm", STANDARDISED):
            continue
        votes, units = votes_of(ballots)
        keys = {name: {"criterion": criterion, **_given(unit)} for name, unit in units.items()}
        for each in ambiguity(votes, _options(scheme, criterion)):
            counts = {"labels": list(each.counts), "counts": list(each.counts.values())}
            spread = _spread(each.counts) if scheme.task in ("scales", "mqm") else None
            numbers = {"votes": each.votes, "entropy": each.entropy, "margin": each.margin}
            yield "item_votes", keys[each.item] | counts | numbers | {"spread": spread}
        if scheme.task == "mqm":  # Penalties are averaged, and not voted on.
            continue
        found = {method: aggregate(votes, method, weights=weights) for method in METHODS}
        right = {name: truths.get((criterion, unit)) for name, unit in units.items()}
        for method, consensus in found.items():
            rows = list(_verdicts(method, consensus, keys, right))
            yield from zip(repeat("item_labels"), rows)
            summary = _summary(consensus, found["majority"], rows)
            yield "label_methods", {"criterion": criterion, "method": method, **summary}
        for confusion in confusions(found["dawid-skene"]):
            yield "rater_confusions", {"criterion": criterion, **confusion._asdict()}
        for row in _abilities(found):
            yield "rater_abilities", {"criterion": criterion, **row}


def _options(scheme: Scheme, criterion: str) -> int:
    if scheme.task == "facts":
        return len(VERDICTS)
    return sum(len(labels_of(scheme, each)) for each in scheme.criteria if each.name == criterion)


def _summary(found: Consensus, majority: Consensus, rows: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "items": len(rows),
        "tied": found.tied.sum(),
        "unlike_majority": (found.winner != majority.winner).sum(),
        "known": sum("correct" in row for row in rows),
        "correct": sum(row.get("correct", False) for row in rows),
        "settled": found.settled,
    }


def _given(unit: Unit) -> dict[str, int]:
    return {name: value for name, value in unit._asdict().items() if value is not None}


def _weights(material: Material) -> dict[str, float] | None:
    """Each rater's accuracy on whatever had a known answer, if anything had."""
    raters = {answer.rater for answer in material.answers}
    answers = [answer for answer in material.every_answer if answer.rater in raters]
    if all(answer.correct is None for answer in answers):
        return None
    votes = Votes.of(
        ("other" if each.correct is None else "known", each.rater, str(each.correct))
        for each in answers
    )
    weight = aggregate(votes, "weighted", truth={"known": str(True)}).weight
    assert weight is not None
    return dict(zip(votes.raters, weight.tolist(), strict=True))


def _truths(material: Material) -> Truths:
    found: dict[tuple[str, Unit], set[str]] = {}
    for item in material.items:
        known = Answer("", item.item, item.answer or ())
        for criterion, unit, label in labels_in(material.scheme.task, known):
            found.setdefault((criterion, unit), set()).add(label)
    return found


def _verdicts(
    method: Method,
    consensus: Consensus,
    keys: Mapping[str, dict[str, Any]],
    right: Mapping[str, set[str] | None],
) -> Iterator[dict[str, Any]]:
    """Null columns are left out, since these are most of the rows that the server takes in."""
    ties = consensus.ties()
    extras = {
        name: values.tolist()
        for name, values in (("difficulty", consensus.difficulty), ("valid", consensus.valid))
        if values is not None
    }
    for place, verdict in enumerate(consensus.verdicts()):
        row = dict(keys[verdict.item], method=method, label=verdict.label, share=verdict.share)
        if verdict.tied:
            row["ties"] = ties[verdict.item]
        if accepted := right[verdict.item]:
            row["correct"] = verdict.label in accepted
        for name, values in extras.items():
            row[name] = values[place]
        yield row


def _spread(counts: Mapping[str, int]) -> float:
    """Entropy takes no account of how far apart a scale's points are."""
    total = sum(counts.values())
    mean = sum(float(label) * count for label, count in counts.items()) / total
    return sqrt(sum((float(label) - mean) ** 2 * count for label, count in counts.items()) / total)


def _abilities(found: Mapping[Method, Consensus]) -> Iterator[dict[str, Any]]:
    columns = (found["glad"].ability, found["weighted"].weight, found["plantnet"].weight)
    numbers = (repeat(None) if each is None else each.tolist() for each in columns)
    for each, ability, weight, trust in zip(
        reliability(found["dawid-skene"]), *numbers, strict=False
    ):
        yield each._asdict() | {"ability": ability, "weight": weight, "trust": trust}
