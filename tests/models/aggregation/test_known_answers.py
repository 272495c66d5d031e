"""The published and computed figures of the shared ratings."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from foreword_models.aggregation import mqm
from foreword_models.aggregation.alpha import alpha
from foreword_models.aggregation.bradley_terry import bradley_terry
from foreword_models.aggregation.dawid_skene import dawid_skene
from foreword_models.aggregation.methods import aggregate
from foreword_studies.rating.label_files import read_errors, read_labels, read_pairs, read_truth
from tests.support.text_files import shared_files

TED = {
    "ref": 0.91,
    "Facebook-AI": 1.06,
    "Online-W": 1.12,
    "VolcTrans-AT": 1.24,
    "metricsystem3": 1.44,
    "VolcTrans-GLAT": 1.49,
    "HuaweiTSC": 1.50,
    "metricsystem1": 1.63,
    "metricsystem2": 1.69,
    "metricsystem5": 1.72,
    "UEdin": 1.77,
    "metricsystem4": 1.78,
    "eTranslation": 1.96,
    "Nemo": 2.14,
}


def shared(name):
    return shared_files(f"ratings/{name}.csv")[0].read_bytes()


def votes_of(name):
    return read_labels(shared(name)).votes


def rows_of(name):
    return [line.split(",") for line in shared(name).decode().splitlines()[1:]]


@pytest.mark.parametrize(
    ("method", "right"), [("majority", 82), ("soft", 82), ("dawid-skene", 97), ("glad", 78)]
)
def test_bluebirds(method, right):
    found = aggregate(votes_of("bluebirds/labels"), method).answers()
    assert len(found.items() & read_truth(shared("bluebirds/truth")).items()) == right


def test_trust_stays_equal_where_there_are_two_classes():
    assert len(set(aggregate(votes_of("bluebirds/labels"), "plantnet").weight)) == 1


def test_anaesthesia():
    found = dawid_skene(votes_of("anaesthesia/labels"), smoothing=0)
    assert found.prior == approx([0.400, 0.422, 0.112, 0.067], abs=5e-4)
    assert found.log_likelihood == approx(-192.891, abs=5e-4)
    classes = "142222132243121111222222112111131224233111212"
    for answers in found.answers(), dawid_skene(found.votes).answers():
        assert "".join(answers[str(n)] for n in range(1, 46)) == classes
    shares = {(item, label): share for item, label, share in found.shares()}
    doubtful = [shares["35", "2"], shares["38", "3"], shares["7", "1"]]
    assert doubtful == approx([0.948, 0.979, 0.981], abs=5e-4)


@pytest.mark.parametrize(
    ("name", "level", "expected"),
    [
        ("krippendorff/four_observers", "nominal", 0.743421),
        ("krippendorff/four_observers", "ordinal", 0.815388),
        ("krippendorff/four_observers", "interval", 0.849107),
        ("krippendorff/four_observers", "ratio", 0.797403),
        ("krippendorff/three_coders", "nominal", 0.691358),
        ("krippendorff/three_coders", "interval", 0.810845),
        ("bluebirds/labels", "nominal", 0.125501),
    ],
)
def test_alpha(name, level, expected):
    assert alpha(votes_of(name), level, resamples=0).value == approx(expected, abs=1e-6)


def test_the_ted_systems_score_as_published():
    scores = mqm.system_scores(mqm.penalties(read_errors(shared("mqm/ted_ende_errors"))), 0)
    assert [each.system for each in scores] == list(TED)
    assert [each.score.value for each in scores] == approx(list(TED.values()), abs=0.01)
    assert {each.segments for each in scores} == {529}


def test_three_raters_of_wmt23():
    rated = mqm.penalties(read_errors(shared("mqm/wmt23_ende_3raters_errors")))
    given = {tuple(row[:3]): float(row[3]) for row in rows_of("mqm/wmt23_ende_3raters_scores")}
    assert {each[:3]: each.penalty for each in rated} == approx(given)
    assert mqm.agreement(rated, resamples=0).value == approx(0.5385, abs=5e-5)
    assert mqm.agreement(rated, True, resamples=0).value == approx(0.6345, abs=5e-5)
    raters = {each.rater for each in rated}
    means = [np.mean([each.penalty for each in rated if each.rater == who]) for who in raters]
    assert (min(means), max(means)) == approx((2.61, 9.64), abs=0.005)
    best, *_, worst = mqm.system_scores(rated, 0)
    assert (best.system, worst.system) == ("ONLINE-W", "NLLB_MBR_BLEU")
    assert (best.score.value, worst.score.value) == approx((2.719, 10.384), abs=5e-4)


@pytest.mark.parametrize(("name", "expected"), [("olympic", 0.925774), ("meeting", 0.815535)])
def test_bradley_terry_ranks_as_choix_does(name, expected):
    ranked = bradley_terry(*read_pairs(shared(f"crowdea/{name}_pairs"))[:3])
    rated = {item: rest for item, *rest in rows_of(f"crowdea/{name}_viewpoint_ratings")}
    gains, discount = np.array([rated[each.item] for each in ranked], float), np.log2(range(2, 7))
    ndcg = (1 / discount) @ gains[:5] / ((1 / discount) @ -np.sort(-gains, axis=0)[:5])
    assert ndcg.mean() == approx(expected, abs=1e-6)
