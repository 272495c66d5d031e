"""Sources, raters or authors that are too few for a model to estimate how they vary.

The model takes them as given, so whatever they happen to favour would count as a difference. How
much the difference varies between them is therefore added to its doubt.
"""

from collections.abc import Iterator
from math import exp, hypot, log
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import stdtrit

from foreword_models.aggregation.arrays import Codes, Flags, Numbers, encode, ratio, sums
from foreword_models.aggregation.intervals import CONFIDENCE
from foreword_studies.design.checking.findings import series
from foreword_studies.rating.results.modelling import is_same
from foreword_studies.reporting.choosing import FEWEST_ITEMS, Columns
from foreword_studies.statistics.inference import Estimate

NOUNS = {"source": "source", "rater": "rater", "author": "author", "other_author": "author"}
NOUNS |= {"text": "text", "other_text": "text"}
LEAST_P = 1e-30


class Spread(NamedTuple):
    noun: str
    differences: Numbers
    """One for each source, say, in which both systems were rated."""


class FewGroups:
    """Of ratings with a `condition`, or else of preferences between two systems."""

    def __init__(self, columns: Columns) -> None:
        self._names: list[str] = []
        for name in filter(columns.__contains__, NOUNS):
            if len(set(columns[name])) < FEWEST_ITEMS and not any(
                len(set(columns[name])) > 1 and is_same(columns[name], columns[other])
                for other in self._names
            ):
                self._names.append(name)
        self._groups = [encode(columns[name])[1] for name in self._names]
        self._systems, self._system = encode(columns.get("condition", ()) if self._names else ())

    def spreads(self, scores: Numbers, *systems: str) -> Iterator[Spread]:
        for name, group in zip(self._names, self._groups, strict=True):
            if systems:
                one, other = (self._system == self._systems.index(it) for it in systems)
                differences = _means(group, scores, one) - _means(group, scores, other)
            else:
                differences = _means(group, scores, np.ones(len(scores), bool))
            yield Spread(NOUNS[name], differences[~np.isnan(differences)])


def allowing_for(found: Estimate, spreads: list[Spread]) -> dict[str, Any]:
    """Its interval and test, as columns. Each part of the margin has its own t (Banerjee 1961).

    Satterthwaite's pooled t is too bold here, since two or three values often agree by luck.
    """
    few = [(noun, each) for noun, each in spreads if len(each) > 1]
    sole = [noun for noun, each in spreads if len(each) == 1 and noun in ("source", "rater")]
    row = {"low": found.low, "high": found.high, "df": found.df, "p": found.p, "own_p": found.p}
    alone = {"sole": series(sole)} if sole else {}
    if not few:
        return row | alone
    parts = [(found.se, found.df)]
    parts += [(each.std(ddof=1) / len(each) ** 0.5, len(each) - 1) for _, each in few]

    def margin(p: float) -> float:
        return hypot(*(se * stdtrit(df, p / 2) for se, df in parts))

    size, reach = abs(found.estimate), margin(1 - CONFIDENCE)
    if margin(LEAST_P) <= size or margin(1) >= size:
        p = LEAST_P if margin(1) < size else 1
    else:
        p = exp(brentq(lambda power: margin(exp(power)) - size, log(LEAST_P), 0))
    named = series(dict.fromkeys(f"{len(each)} {noun}s" for noun, each in few))
    ends = {"low": found.estimate - reach, "high": found.estimate + reach}
    return row | alone | ends | {"df": None, "p": p, "few": named}


def _means(group: Codes, scores: Numbers, chosen: Flags) -> Numbers:
    return ratio(sums(group, scores * chosen), sums(group, chosen))
