"""The child process that makes a lesson. It keeps nothing."""

import math
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from foreword.quality.spelling import speller_for
from foreword_models.logistic import Vector
from foreword_models.words import count_words
from foreword_studies.rating.fairness import teaching
from foreword_studies.rating.fairness.lesson import Case, Example, Feature, Lesson, Weight
from foreword_studies.rating.fairness.teaching import LABEL, Matrix
from foreword_studies.workers import serve

EXAMPLES = 5
FEWEST_KNOWN = 6


def lesson_for(case: Case) -> Lesson:
    names, inputs = features(case)
    standings = np.array([each.standing for each in case.judged])
    student, teacher = teaching.student(inputs, standings), teaching.teacher(inputs, standings)
    weights = [
        Weight(
            name,
            *(float(model[column]) for model in (student, teacher)),
            *(_shift(model, inputs, column) for model in (student, teacher)),
        )
        for column, name in enumerate(names, LABEL)
    ]
    fair = teaching.answers(teacher, inputs, case.steps)
    rows = corrections(student, inputs, standings, fair, case.steps)
    chosen = islice(teaching.examples(student, teacher, inputs[rows], fair[rows]), EXAMPLES)
    return Lesson(
        weights, [Example(case.judged[rows[n]].item, float(fair[rows[n]])) for n in chosen]
    )


def corrections(
    student: Vector, inputs: Matrix, standings: Vector, fair: Vector, steps: int
) -> NDArray[np.intp]:
    """The rows where the fair answer differs against the lean. Others would teach the lean."""
    lean = np.sign(inputs[:, LABEL] * student[LABEL])
    return np.flatnonzero((standings - fair) * lean * steps >= 0.5 - 1e-9)


def features(case: Case) -> tuple[list[Feature], Matrix]:
    """Each is scaled as the label is. One that does not vary, or is hardly known, is left out."""
    words = [max(count_words(each.text), 1) for each in case.judged]
    raw: dict[Feature, list[float | None]] = {
        "consensus": [each.consensus for each in case.judged],
        "length": [math.log(count) for count in words],
    }
    if case.language and (speller := speller_for(case.language, Path(case.dictionaries))):
        texts = zip(case.judged, words, strict=True)
        raw["spelling"] = [len(speller.misspelt(each.text)) / count for each, count in texts]
    columns: dict[Feature, Vector] = {
        "label": np.array([each.has_first_label - 0.5 for each in case.judged])
    }
    for name, listed in raw.items():
        values = np.array(listed, float)
        if np.isfinite(values).sum() >= FEWEST_KNOWN and (spread := np.nanstd(values)) > 1e-9:
            columns[name] = np.nan_to_num((values - np.nanmean(values)) / (2 * spread))
    return list(columns), np.column_stack([np.ones(len(words)), *columns.values()])


def _shift(weights: Vector, inputs: Matrix, column: int) -> float:
    rest, half = inputs @ weights - inputs[:, column] * weights[column], weights[column] / 2
    return float((expit(rest + half) - expit(rest - half)).mean())


if __name__ == "__main__":
    serve(Case, lambda case: {"lesson": lesson_for(case)})
