"""Simulated raters whom a label may sway, put through the real dealing, gaps and lessons."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from foreword_studies.rating.fairness import teaching, tutor
from foreword_studies.rating.fairness.gaps import gap_of
from foreword_studies.rating.fairness.lesson import Case, Judged
from foreword_studies.rating.fairness.matching import Candidate, deal
from foreword_studies.rating.fairness.setting import most_pairs
from foreword_studies.store.fairness_tables import LabelledText

LABELS = ("machine", "human")
LEARNING_RATE = 0.5
"""Not the one that the teacher assumes."""


class Sitting(NamedTuple):
    texts: list
    standings: dict
    case: Case

    def gap(self, phase="before"):
        texts = [text for text in self.texts if text.purpose == phase]
        return gap_of(LABELS, texts, self.standings)


class Crowd:
    """One round. Each text has a quality in log-odds, and two blind ratings to match it by."""

    def __init__(self, random, steps, texts=64):
        self.random, self.steps, self.leans = random, steps, Counter()
        self.quality = [random.gauss(0.3, 1) for _ in range(texts)]
        self.words = [random.randint(5, 40) for _ in range(texts)]
        self.blind = [(self.answer(q) + self.answer(q)) / 2 for q in self.quality]

    def answer(self, odds):
        chance = 1 / (1 + math.exp(-odds))
        return sum(self.random.random() < chance for _ in range(self.steps)) / self.steps

    def sit(self, weight):
        """`weight` is the log-odds of the first label over the second."""
        candidates = [
            Candidate(n, self.words[n], blind, lean=self.leans[n])
            for n, blind in enumerate(self.blind)
        ]
        texts, standings, judged = [], {}, []
        dealt = deal(candidates, most_pairs(self.steps), self.random)
        for place, (purpose, pair, n, side) in enumerate(dealt):
            self.leans[n] += 1 - 2 * side
            texts.append(LabelledText("round", "rater", place, purpose, pair, n, LABELS[side]))
            standings[n] = self.answer(self.quality[n] + weight * (0.5 - side))
            if purpose == "before":
                text = "word " * self.words[n]
                judged.append(Judged(n, text, side == 0, standings[n], self.blind[n]))
        return Sitting(texts, standings, Case(judged, self.steps))


def lean_removed(case, random):
    """The share of its label's weight that a learner loses to the lesson's examples.

    Then the same for as many drawn at random: from all the rater's texts, and from those on which
    the teacher corrects the lean. The learner starts as the student, and takes a step on each.
    """
    _, inputs = tutor.features(case)
    standings = np.array([each.standing for each in case.judged])
    student, teacher = teaching.student(inputs, standings), teaching.teacher(inputs, standings)
    fair = teaching.answers(teacher, inputs, case.steps)
    items = [each.item for each in case.judged]
    chosen = [items.index(example.item) for example in tutor.lesson_for(case).examples]
    corrected = tutor.corrections(student, inputs, standings, fair, case.steps).tolist()

    def removed(rows):
        learner = student
        for row in rows:
            [moved] = teaching.taught(learner, inputs[[row]], fair[[row]])
            learner = learner + LEARNING_RATE * (moved - learner)
        return 1 - learner[teaching.LABEL] / student[teaching.LABEL]

    drawn = (random.sample(rows, len(chosen)) for rows in (range(len(items)), corrected))
    return [removed(chosen), *map(removed, drawn)]
