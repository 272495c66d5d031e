"""People's maps, their agreement with the model's, and what the model overlooked."""

from collections import defaultdict
from typing import Any

import numpy as np
from scipy.stats import rankdata

from foreword_models.aggregation.arrays import Numbers
from foreword_models.aggregation.intervals import Estimate, bootstrap, mean
from foreword_models.words import WORD
from foreword_studies.rating.importance import DECISIVE_SHARE, LEAST_FALL
from foreword_studies.rating.results.material import Answer, Material, Rows
from foreword_studies.store.maps import ModelMap

SPLITS = 100


def spearman(one: Numbers, other: Numbers) -> Numbers:
    """Along the last axis. NaN where either map is constant."""
    a, b = (rankdata(each, axis=-1) - (each.shape[-1] + 1) / 2 for each in (one, other))
    with np.errstate(invalid="ignore"):
        return np.asarray((a * b).sum(-1) / np.sqrt((a * a).sum(-1) * (b * b).sum(-1)))


def ceiling(marks: Numbers, seed: int) -> float:
    """The mean correlation of two random halves of the raters, who each have a row of marks."""
    raters = len(marks)
    halves = np.tile(np.arange(raters) % 2, (SPLITS, 1))
    halves = np.random.default_rng(seed).permuted(halves, axis=1)
    found = spearman(halves @ marks, (1 - halves) @ marks)
    return np.nan if np.isnan(found).all() else float(np.nanmean(found))


def analyse(material: Material) -> Rows:
    answers: dict[int, list[Answer]] = defaultdict(list)
    for answer in material.answers:
        answers[answer.item].append(answer)
    models = {each.item: each for each in material.records(ModelMap) if each.falls}
    sentences = []
    for item in material.items:
        words = list(WORD.finditer(item.source))
        if item.role != "rating" or item.focus is None or not words:
            continue
        marks = _marks([word.span() for word in words], answers[item.item])
        shares = marks.mean(axis=0) if len(marks) else np.full(len(words), np.nan)
        decisive = (shares > DECISIVE_SHARE) & (len(marks) > 1)
        model = models.get(item.item)
        falls = np.array(model.falls) if model else np.full(len(words), np.nan)
        overlooked = decisive & (falls < LEAST_FALL)
        is_judged = model is not None and len(marks) > 1
        for n, word in enumerate(words):
            place = {"item": item.item, "start_offset": word.start(), "end_offset": word.end()}
            maps = {"word": word[0], "share": shares[n], "fall": falls[n], "decisive": decisive[n]}
            yield (
                "importance_words",
                place | maps | {"overlooked": overlooked[n] if is_judged else None},
            )
        row: dict[str, Any] = {
            "item": item.item,
            "raters": len(marks),
            "model": model and model.signature,
            "correlation": float(spearman(shares, falls)),
            "ceiling": ceiling(marks, item.item),
            "overlooked": overlooked.any() if is_judged else None,
        }
        urgency = shares[overlooked].max(initial=0)
        sentences.append(((-urgency, np.nan_to_num(row["correlation"], nan=2), -len(marks)), row))
    rows = [row for _, row in sorted(sentences, key=lambda each: each[0])]
    yield from (("importance_items", row | {"place": n}) for n, row in enumerate(rows, 1))
    for signature in sorted({row["model"] for row in rows} - {None}):
        yield from _summary(signature, [r for r in rows if r["model"] == signature and r["raters"]])


def _marks(spans: list[tuple[int, int]], answers: list[Answer]) -> Numbers:
    """A row for each rater, with 1 for each word that they marked."""
    starts, ends = np.array(spans).T
    marks = np.zeros((len(answers), len(spans)))
    for row, answer in zip(marks, answers, strict=True):
        for mark in answer.marks:
            row[(starts < (mark.end or 0)) & (ends > (mark.start or 0))] = 1
    return marks


def _summary(model: str, rows: list[dict[str, Any]]) -> Rows:
    """The ratio takes only sentences that have both figures, and resamples the two together."""
    correlations, ceilings = (
        np.array([row[k] for row in rows]) for k in ("correlation", "ceiling")
    )
    has_own, has_ceiling = ~np.isnan(correlations), ~np.isnan(ceilings)
    both = has_own & has_ceiling

    def ratio(drawn: Numbers) -> float:
        agreement = drawn @ ceilings[both]
        return float(drawn @ correlations[both] / agreement) if agreement > 1e-9 else np.nan

    human = mean(ceilings[has_ceiling])
    # A share of an agreement that may be nil means nothing.
    agree = human.low is None or human.low > 0
    for measure, used, estimate in (
        ("alignment", both, bootstrap(ratio, int(both.sum())) if agree else Estimate(None)),
        ("correlation", has_own, mean(correlations[has_own])),
        ("ceiling", has_ceiling, human),
    ):
        counts = {"items": used.sum(), "skipped": (~used).sum()}
        yield (
            "importance_alignment",
            {"model": model, "measure": measure, **counts, **estimate._asdict()},
        )
