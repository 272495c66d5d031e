"""MQM scores from marked errors (Freitag et al. 2021). Lower is better."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from foreword_models.aggregation.alpha import alpha
from foreword_models.aggregation.arrays import encode, ratio, sums
from foreword_models.aggregation.errors import AggregationError
from foreword_models.aggregation.intervals import RESAMPLES, Estimate, mean
from foreword_models.aggregation.votes import Votes

SEVERITIES = {"critical": 25.0, "major": 5.0, "minor": 1.0, "neutral": 0.0, "noerror": 0.0}
NON_TRANSLATION = 25.0
MINOR_PUNCTUATION = 0.1
BLAMELESS = ("noerror", "sourceissue", "sourceerror", "creativereinterpretation")


class MarkedError(NamedTuple):
    """A translation without errors has one, whose severity is "No-error"."""

    system: str
    segment: str
    rater: str
    category: str
    severity: str


class Penalty(NamedTuple):
    system: str
    segment: str
    rater: str
    penalty: float
    standardised: float
    """In standard deviations from the mean of this rater's penalties."""


class SystemScore(NamedTuple):
    system: str
    segments: int
    ratings: int
    score: Estimate
    standardised: Estimate


@lru_cache(1024)
def weight(category: str, severity: str) -> float:
    """Case, spaces and punctuation do not matter in either."""
    kinds, level = [_plain(part) for part in category.split("/")], _plain(severity)
    if "nontranslation" in (*kinds, level):
        return NON_TRANSLATION
    if any(kind in BLAMELESS for kind in kinds):
        return 0.0
    if level not in SEVERITIES:
        raise AggregationError(
            f"“{severity}” is no severity. Use Critical, Major, Minor, Neutral or No-error."
        )
    return MINOR_PUNCTUATION if level == "minor" and "punctuation" in kinds else SEVERITIES[level]


def penalties(errors: Iterable[MarkedError]) -> list[Penalty]:
    """One for each rater of each translation, by system, segment and rater."""
    weights: defaultdict[tuple[str, str, str], list[float]] = defaultdict(list)
    for system, segment, rater, category, severity in errors:
        weights[system, segment, rater].append(weight(category, severity))
    keys = sorted(weights)
    penalty = np.array([round(math.fsum(weights[key]), 9) for key in keys])
    _, who = encode([key[2] for key in keys])
    counts = np.bincount(who)
    away = (penalty - (sums(who, penalty) / counts)[who]).round(12)
    spread = np.sqrt(ratio(sums(who, away**2), counts - 1, 0))
    rows = zip(keys, penalty.tolist(), ratio(away, spread[who], 0).tolist(), strict=True)
    return [Penalty(*key, raw, standardised) for key, raw, standardised in rows]


def system_scores(
    rated: Iterable[Penalty], resamples: int = RESAMPLES, seed: int = 0
) -> list[SystemScore]:
    """The best first. Raters are averaged and then segments, over which the intervals are."""
    by_system: defaultdict[str, list[Penalty]] = defaultdict(list)
    for each in sorted(rated):
        by_system[each.system].append(each)
    scores = []
    for system, own in by_system.items():
        names, segment = encode([each.segment for each in own])
        raw, standardised = (
            mean(sums(segment, column) / np.bincount(segment), resamples, seed)
            for column in np.array([each[3:] for each in own]).T
        )
        scores.append(SystemScore(system, len(names), len(own), raw, standardised))
    return sorted(scores, key=lambda each: each.score.value or 0)


def agreement(
    rated: Sequence[Penalty], standardised: bool = False, resamples: int = RESAMPLES
) -> Estimate:
    """Interval alpha between the raters of each translation."""
    place = 4 if standardised else 3
    votes = Votes.of((repr(each[:2]), each.rater, repr(each[place])) for each in rated)
    return alpha(votes, "interval", resamples=resamples)


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
