from itertools import permutations

import numpy as np
import pytest

from foreword_models.aggregation import mqm
from foreword_models.aggregation.alpha import alpha
from foreword_models.aggregation.bradley_terry import bradley_terry
from foreword_models.aggregation.errors import AggregationError
from foreword_models.aggregation.methods import LEVELS
from foreword_models.aggregation.votes import Votes
from tests.support.crowds import contests


def votes_of(units):
    return Votes.of((str(i), str(j), str(v)) for i, u in enumerate(units) for j, v in enumerate(u))


def by_definition(units, level):
    units = [unit for unit in units if len(unit) > 1]
    values = [value for unit in units for value in unit]

    def distance(c, k):
        between = sum(min(c, k) <= value <= max(c, k) for value in values)
        return {
            "nominal": c != k,
            "ordinal": between - (values.count(c) + values.count(k)) / 2,
            "interval": c - k,
            "ratio": (c - k) / (c + k or 1),
        }[level] ** 2

    def spread(unit):
        return sum(distance(*pair) for pair in permutations(unit, 2)) / (len(unit) - 1)

    return 1 - sum(map(spread, units)) / spread(values)


def noisy(random, items):
    """Half of the variance is the item's, so interval alpha is one half."""
    return (random.normal(size=(items, 1)) + random.normal(size=(items, 3))).round(1)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seed", range(5))
def test_alpha_is_as_defined(level, seed):
    random = np.random.default_rng(seed)
    units = [random.choice([0, 2, 3, 10], random.integers(1, 5)).tolist() for _ in range(10)]
    found = alpha(votes_of(units), level, resamples=0)
    assert found == (pytest.approx(by_definition(units, level)), None, None)


@pytest.mark.parametrize("units", [[], [[1], [2]], [[1, 1], [1, 1], [2]], [[1, 1.0]]])
def test_alpha_is_undefined_without_variation(units):
    assert alpha(votes_of(units), "interval") == (None, None, None)


def test_words_need_an_order():
    votes = votes_of([["bad", "fair"], ["good", "good"], ["bad", "bad"]])
    with pytest.raises(AggregationError, match="“bad” has none"):
        alpha(votes, "ordinal")
    ordered = alpha(votes, "ordinal", {"bad": 1, "fair": 2, "good": 3}, resamples=0)
    assert ordered.value == pytest.approx(by_definition([[1, 2], [3, 3], [1, 1]], "ordinal"))


def test_alphas_interval_covers_what_was_planted():
    random = np.random.default_rng(0)
    found = [alpha(votes_of(noisy(random, 100)), "interval", resamples=100) for _ in range(60)]
    assert 50 <= sum(low < 0.5 < high for _, low, high in found) < 60


@pytest.mark.parametrize("level", ["nominal", "ordinal"])
def test_drawing_alike_items_together_gives_the_same_interval(level):
    votes = votes_of([*noisy(np.random.default_rng(0), 600).round().astype(int), [1], [1]])
    together = alpha(votes, level)
    apart = alpha(votes, level, groups={item: item for item in votes.items})
    assert together.value == pytest.approx(apart.value)
    assert together == pytest.approx(apart, abs=0.008)
    assert together == alpha(votes, level)


def test_copies_within_a_group_do_not_narrow_the_interval():
    votes = votes_of(np.repeat(noisy(np.random.default_rng(0), 30), 9, axis=0))
    groups = {item: str(int(item) // 9) for item in votes.items}
    naive, grouped = (alpha(votes, "interval", None, 200, groups=each) for each in (None, groups))
    assert grouped.high - grouped.low > 2 * (naive.high - naive.low)


@pytest.mark.parametrize(
    ("category", "severity", "weight"),
    [
        ("Accuracy/Omission", "MAJOR", 5),
        ("Fluency/Grammar", "minor", 1),
        ("fluency / punctuation", "Minor", 0.1),
        ("Fluency/Punctuation", "Major", 5),
        ("Non-translation!", "Major", 25),
        ("Source issue", "Major", 0),
        ("Accuracy/Creative Reinterpretation", "Minor", 0),
        ("No-error", "No-error", 0),
        ("", "no error", 0),
    ],
)
def test_the_weight_of_an_error(category, severity, weight):
    assert mqm.weight(category, severity) == weight


def test_segments_weigh_equally_however_many_rated_them():
    rows = ["1 a major", "1 a minor", "1 b No-error", "2 a minor"]
    errors = [mqm.MarkedError("s", n, who, "Other", how) for n, who, how in map(str.split, rows)]
    [score] = mqm.system_scores(mqm.penalties(errors))
    assert score[:4] == ("s", 2, 3, (2, 1, 3))


def test_standardising_takes_out_a_harsh_rater():
    random, errors = np.random.default_rng(0), []
    for segment in range(200):
        for system, rate, harshly in ("good", 2, segment % 5 > 0), ("poor", 4, segment % 5 == 0):
            rater, severity = ("harsh", "major") if harshly else ("mild", "minor")
            marks = [("Other", severity)] * random.poisson(rate) or [("No-error", "No-error")]
            errors += [mqm.MarkedError(system, str(segment), rater, *mark) for mark in marks]
    poor, good = mqm.system_scores(mqm.penalties(errors), 200)
    assert (poor.system, good.system) == ("poor", "good")
    assert good.standardised.high < poor.standardised.low


def test_two_items_have_the_log_odds_of_their_points():
    a, b = bradley_terry([*"aabba"], [*"bbaab"], [False, False, False, True, True])
    assert a.strength == pytest.approx(np.log(3 / 2) / 2) == -b.strength
    assert a.se == pytest.approx((1 / 3 + 1 / 2) ** 0.5 / 2)
    assert a[3:] == (2, 1, 2, 1, False)
    weighed = bradley_terry([*"ab"], [*"ba"], weights=[3, 2])[0]
    assert weighed[1:5] == pytest.approx((a.strength, a.se, 1, 1))


@pytest.mark.parametrize("cells", [1_000_000, 1])
def test_planted_strengths_are_recovered_within_their_errors(cells, monkeypatch):
    monkeypatch.setattr("foreword_models.aggregation.bradley_terry.INVERTED_CELLS", cells)
    winners, losers, planted = contests(150, 10_000)
    found = bradley_terry(winners, losers)
    assert 0.85 < np.std([(each.strength - planted[each.item]) / each.se for each in found]) < 1.15
    assert found == bradley_terry(winners[::-1], losers[::-1])


def test_the_unbeaten_and_the_unconnected():
    found = bradley_terry([*"aaabcxxypq"], [*"bbccbyyxqp"])
    assert "".join(each.item for each in found) == "acbpqxy"
    assert [each.group for each in found] == [1, 1, 1, 2, 2, 3, 3]
    assert [each.shrunk for each in found] == [True] * 3 + [False] * 4
    assert 0.5 < found[0].se < found[0].strength < 2
    assert found[5][1:3] == pytest.approx(bradley_terry([*"xxy"], [*"yyx"])[0][1:3])
    assert bradley_terry([], []) == []


def test_a_long_ladder_keeps_its_order():
    names = [f"{n:03}" for n in range(60)]
    found = bradley_terry(names[:-1] * 50 + names[1:], names[1:] * 50 + names[:-1])
    assert np.diff([each.strength for each in found]) == pytest.approx(-np.log(50))
