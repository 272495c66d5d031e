"""Means by item and by system. Each item weighs the same, however many raters it had."""

from collections import Counter, defaultdict
from math import fsum
from statistics import fmean
from typing import Any

import numpy as np

from foreword_models.aggregation import mqm
from foreword_models.aggregation.arrays import encode
from foreword_models.aggregation.intervals import Estimate, bootstrap
from foreword_studies.rating.results.ballots import scores_of
from foreword_studies.rating.results.material import Answer, Material, Rows
from foreword_studies.rating.scheme import NO_ERROR
from foreword_studies.store.rating_tables import Item

FEWEST_AUTHORS = 5
SYSTEMS_WITH_INTERVALS = 200
ALIKE = 20
"""Where a mean comes up this often on average, it is quicker to draw how often each comes."""


def analyse(material: Material) -> Rows:
    for criterion, scored in scores_of(material).items():
        by_item = defaultdict(list)
        for answer, score in zip(*scored, strict=True):
            by_item[answer.item].append(score)
        if material.scheme.task != "categories":  # Those would only repeat `ratings`, many times.
            yield from (
                ("judgement_scores", _row(criterion, *it)) for it in zip(*scored, strict=True)
            )
        if material.scheme.task != "pairwise":
            for table, row in _means(material, by_item):
                yield table, {"criterion": criterion, **row}
    if material.scheme.task == "mqm":
        yield from _categories(material)


def _row(criterion: str, answer: Answer, score: float) -> dict[str, Any]:
    turn = {"rater": answer.rater, "turn": answer.turn, "other_item": answer.other_item}
    return {"criterion": criterion, "item": answer.item, "score": score, **turn}


def _means(material: Material, by_item: dict[int, list[float]]) -> Rows:
    by_system, mean = defaultdict(list), {it: fsum(own) / len(own) for it, own in by_item.items()}
    for item, scores in by_item.items():
        by_system[material.item[item].system].append(material.item[item])
        yield "item_scores", {"item": item, "ratings": len(scores), "score": mean[item]}
    for system, items in by_system.items():
        means = [mean[item.item] for item in items]
        is_one_of_few = len(by_system) <= SYSTEMS_WITH_INTERVALS
        score, low, high = _mean(items, means) if is_one_of_few else Estimate(fmean(means))
        sizes = {"items": len(items), "ratings": sum(len(by_item[item.item]) for item in items)}
        yield "system_scores", {"system": system, "score": score, "low": low, "high": high, **sizes}


def _mean(items: list[Item], means: list[float]) -> Estimate:
    """One person's texts are alike, so authors are drawn where there are enough of them."""
    authors, author = encode([item.participant_id or item.author or "" for item in items])
    unit = author if len(authors) >= FEWEST_AUTHORS else np.arange(len(items))
    totals, sizes = np.bincount(unit, means), np.bincount(unit).astype(float)
    kinds, copies = np.unique(totals + 1j * sizes, return_counts=True)
    if len(kinds) * ALIKE < len(sizes):
        totals, sizes = kinds.real, kinds.imag
    else:
        copies = np.ones(len(sizes), np.int64)
    return bootstrap(lambda drawn: (drawn * totals).sum() / (drawn * sizes).sum(), copies)


def _categories(material: Material) -> Rows:
    """A system's categories add up to its score."""
    ratings = Counter(answer.item for answer in material.answers)
    texts = Counter(material.item[item].system for item in ratings)
    shares = defaultdict(list)
    for answer in material.answers:
        system = material.item[answer.item].system
        for mark in answer.marks:
            if NO_ERROR not in (mark.criterion, mark.label):
                weight = mqm.weight(mark.criterion, mark.label)
                shares[system, mark.criterion].append(weight / ratings[answer.item] / texts[system])
    for (system, category), own in shares.items():
        row = {"system": system, "category": category, "errors": len(own), "penalty": sum(own)}
        yield "mqm_categories", row
