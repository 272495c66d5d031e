"""Matching, gaps and lessons, on simulated raters."""

from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest
from scipy.special import expit

from foreword_models.aggregation.small_samples import randomised
from foreword_studies.rating.fairness import teaching, tutor
from foreword_studies.rating.fairness.gaps import Gap
from foreword_studies.rating.fairness.lesson import Case, Judged
from foreword_studies.rating.fairness.matching import Candidate, deal
from foreword_studies.rating.fairness.setting import objection, standing
from foreword_studies.rating.fairness.wording import Units
from foreword_studies.rating.scheme import Criterion, Mark, Scheme
from tests.support.leaning import LABELS, Crowd, lean_removed

TWO, THREE = Criterion("Usable", options=("yes", "no")), Criterion("Tone", options=tuple("abc"))


@pytest.mark.parametrize(
    ("scheme", "texts", "said"),
    [
        (Scheme("mqm", (TWO,), labels=LABELS), 50, "applies to scales"),
        (Scheme("categories", (THREE, TWO), labels=LABELS), 50, "applies to scales"),
        (Scheme("scales", (THREE,), labels=("AI", "ai ")), 50, "two different"),
        (Scheme("scales", (THREE,), labels=("AI", " ")), 50, "two different"),
        (Scheme("scales", (THREE,), labels=LABELS), 23, "needs 24"),
    ],
)
def test_it_says_where_it_does_not_apply(scheme, texts, said):
    assert said in objection(scheme, texts)


def test_an_answer_comes_to_one_number():
    marks = [Mark("Tone", "2"), Mark("Usable", "2")]
    assert standing(Scheme("scales", (TWO, THREE)), marks) == 0.75
    assert standing(Scheme("categories", (TWO,)), [Mark("Usable", "yes")]) == 1


@pytest.mark.parametrize("seed", range(20))
def test_the_interval_excludes_zero_just_when_flipping_signs_does(seed):
    random = Random(seed)
    differences = np.array([random.choice([-1, 0, 1, 1, 2, 3]) / 3 for _ in range(6 + seed % 5)])
    sums = np.array(list(product((1, -1), repeat=len(differences)))) @ differences
    found = randomised(differences)
    assert (found.low > 0) == ((sums >= differences.sum() - 1e-9).mean() <= 0.025)
    assert randomised(-differences).high == -found.low
    assert randomised(differences[:5]).low is None


@pytest.mark.parametrize(
    ("pairs", "gap", "is_clear"), [(6, 1 / 3, True), (5, 1, False), (9, 0, False)]
)
def test_no_interval_is_without_width(pairs, gap, is_clear):
    differences = np.arange(pairs) / 10 + gap - np.arange(pairs) / 10
    assert randomised(differences)[1:] == (None, None)
    assert Gap(pairs, 0, 0, *randomised(differences)).is_clear == is_clear
    units = Units(Scheme("categories", (TWO,)))
    assert (units.ends(0.501, 0.504), units.ends(0.5, 0.6)) == ([], ["+50", "+60"])


def test_pairs_are_matched_and_a_second_rater_gets_the_other_labels():
    random = Random(0)
    candidates = [Candidate(n, 10, n // 2 / 20, is_seen=n >= 32) for n in range(40)]
    first = deal(candidates, 8, random)
    assert sorted(each.item for each in first) == list(range(32))
    assert [each.purpose for each in first] == ["before"] * 16 + ["after"] * 16
    assert set(Counter((it.purpose, it.pair, it.item // 2) for it in first).values()) == {2}
    assert set(Counter((it.purpose, it.pair, it.side) for it in first).values()) == {1}
    sides = {each.item: each.side for each in first}
    leaning = [it._replace(lean=1 - 2 * sides[it.item]) for it in candidates[:32]]
    assert all(each.side != sides[each.item] for each in deal(leaning, 8, random))
    assert deal(candidates[:23], 8, random) == []


def test_fair_raters_are_seldom_coached_and_swayed_ones_are():
    random = Random(0)
    crowds = [Crowd(random, 4) for _ in range(40)]
    assert np.mean([c.sit(0).gap().is_clear for c in crowds for _ in range(10)]) < 0.06
    assert np.mean([c.sit(-2).gap().is_clear for c in crowds]) > 0.85


def test_the_student_recovers_planted_weights_and_the_teacher_drops_only_the_label():
    random, planted = np.random.default_rng(0), np.array([0.3, -1.5, 1.0])
    inputs = np.column_stack([np.ones(8000), np.arange(8000) % 2 - 0.5, random.normal(size=8000)])
    given = (random.random(8000) < expit(inputs @ planted)).astype(float)
    assert teaching.student(inputs, given) == pytest.approx(planted, abs=0.12)
    assert teaching.teacher(inputs, given)[1:] == pytest.approx([0, 0.9], abs=0.15)


@pytest.mark.parametrize("steps", [1, 4])
def test_chosen_examples_teach_faster_than_random_ones(steps):
    random = Random(0)
    cases = [Crowd(random, steps).sit(-2).case for _ in range(20)]
    chosen, at_random, _ = np.mean([lean_removed(case, random) for case in cases], axis=0)
    assert chosen > 1.2 * at_random > 0


def test_a_rater_who_goes_by_the_label_alone_gets_a_lesson_with_nothing_else_in_it():
    judged = [Judged(n, "Same length", n % 2 == 0, float(n % 2)) for n in range(12)]
    lesson = tutor.lesson_for(Case(judged, 1))
    [weight] = lesson.weights
    assert (weight.feature, weight.student_shift < -0.8 < weight.teacher_shift) == ("label", True)
    assert abs(weight.teacher_shift) < 0.06
    assert lesson.examples
