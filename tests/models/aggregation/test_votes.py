import math
import random
import subprocess
import sys
import tracemalloc
from collections import Counter

import numpy as np
import pytest

from foreword_models.aggregation import arrays, dawid_skene, plantnet
from foreword_models.aggregation.ambiguity import ambiguity
from foreword_models.aggregation.errors import AggregationError
from foreword_models.aggregation.methods import METHODS, aggregate
from foreword_models.aggregation.raters import confusions, reliability
from foreword_models.aggregation.votes import Votes
from foreword_models.aggregation.voting import majority, weighted
from tests.support.crowds import crowd


def votes_of(**labels):
    """For each item, one letter from each rater. A full stop is no vote."""
    rows = [(i, f"r{n}", k) for i, given in labels.items() for n, k in enumerate(given) if k != "."]
    return Votes.of(rows)


def accuracy(consensus, truth):
    return len(consensus.answers().items() & truth.items()) / len(truth)


def correlation(values, votes, planted):
    return np.corrcoef(values, [planted[rater] for rater in votes.raters])[0, 1]


@pytest.mark.parametrize("longest", [0, 2, 8, 9, 24, 25])
@pytest.mark.parametrize("letters", ["ab", "aé\x7f猫😀\ud800\uffff", "a\0"])
def test_texts_are_encoded_in_the_order_of_code_points(letters, longest):
    draw = random.Random(longest)
    texts = ["".join(draw.choices(letters, k=draw.randint(0, longest))) for _ in range(2100)]
    names, codes = arrays.encode(texts)
    assert names == sorted(set(texts))
    assert [names[code] for code in codes] == texts


def test_texts_whose_hashes_collide_stay_apart(monkeypatch):
    monkeypatch.setattr(arrays, "_MIXER", np.uint64(0))
    assert arrays.encode(["aaaaaaaaX", "bbbbbbbbX"] * 1100)[0] == ["aaaaaaaaX", "bbbbbbbbX"]


def test_the_majority_counts_repeats_and_reports_ties():
    rows = [("x", "ann", "b"), ("x", "ann", "b"), ("x", "bo", "a"), ("y", "ann", "b")]
    found = majority(Votes.of([*rows, ("y", "bo", "a")]))
    assert found.verdicts() == [("x", "b", 2 / 3, False, 3), ("y", "a", 0.5, True, 2)]
    assert found.ties() == {"y": ["a", "b"]}
    assert list(found.shares())[:2] == [("x", "a", 1 / 3), ("x", "b", 2 / 3)]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("labels", [3, 80])
def test_the_order_of_rows_changes_no_digit(method, labels):
    rows, _, _, authors = crowd(60, 8, labels, each=3)
    one, other = (aggregate(Votes.of(each), method, authors=authors) for each in (rows, rows[::-1]))
    assert list(one.shares(0)) == list(other.shares(0))
    assert reliability(one) == reliability(other)
    assert np.bincount(one.item, one.share) == pytest.approx(1)


@pytest.mark.parametrize("method", METHODS)
def test_the_least_of_votes(method):
    nothing, one = (aggregate(votes, method) for votes in (votes_of(), votes_of(x="a")))
    assert nothing.verdicts() == reliability(nothing) == confusions(nothing) == []
    assert one.verdicts() == [("x", "a", 1, False, 1)]
    assert aggregate(votes_of(x="ba", y="ab"), method).ties() == {"x": ["a", "b"], "y": ["a", "b"]}


def test_weights_decide_and_rounding_does_not():
    votes = votes_of(x="bba", y="..c", z="ab.")
    assert weighted(votes, {"r0": 1, "r1": 1, "r2": 3}).answers()["x"] == "a"
    assert "x" in weighted(votes, {"r0": 0.1, "r1": 0.2, "r2": 0.3}).ties()
    assert weighted(votes, {"r0": 1, "r1": 2, "r2": 0}).answers() == {"x": "b", "y": "c", "z": "b"}
    for weights in {"r0": 1, "r1": 1}, {"r0": 1, "r1": 1, "r2": math.nan}:
        with pytest.raises(AggregationError, match="r2"):
            weighted(votes, weights)


def test_a_rater_with_no_known_answer_weighs_as_the_average():
    found = weighted(votes_of(k="ab.", m="aa.", x="ccc"), truth={"k": "a", "m": "a"})
    assert found.weight == pytest.approx([(2 + 4 / 3) / 4, (1 + 4 / 3) / 4, 2 / 3])


def test_each_method_finds_the_truth_more_often_than_the_majority():
    rows, truth, skill, _ = crowd(1500, 25, 5)
    votes = Votes.of(rows)
    floor = accuracy(majority(votes), truth) + 0.01
    assert accuracy(weighted(votes, truth=dict(list(truth.items())[:200])), truth) > floor
    for method, trait in ("weighted", 8), ("glad", 7), ("dawid-skene", 4):
        found = aggregate(votes, method)
        assert found.settled
        assert accuracy(found, truth) > floor
        assert correlation([each[trait] for each in reliability(found)], votes, skill) > 0.9


def test_dawid_skene_recovers_a_planted_confusion():
    rows, truth, *_ = crowd(900, 8, 3)
    rows += [(item, "lenient", "l2" if label == "l1" else label) for item, label in truth.items()]
    found = confusions(aggregate(Votes.of(rows), "dawid-skene"))
    habits = {each[1:3] for each in found if each.rater == "lenient" and each.share > 0.9}
    assert habits == {("l0", "l0"), ("l1", "l2"), ("l2", "l2")}


def test_dawid_skene_is_the_same_sparsely_where_each_item_has_every_label(monkeypatch):
    rows, truth, *_ = crowd(80, 6, 3)
    votes = Votes.of([*rows, *((item, "all", f"l{k}") for item in truth for k in range(3))])
    full = dawid_skene.dawid_skene(votes)
    monkeypatch.setattr(dawid_skene, "FULL_LABELS", 0)
    assert dawid_skene.dawid_skene(votes).share == pytest.approx(full.share)


def test_glad_tells_hard_items_from_weak_raters():
    draw = np.random.default_rng(0)
    ability, ease = draw.normal(1, 1, 30), draw.normal(0, 1, 150)
    right = draw.logistic(size=(150, 30)) < np.outer(np.exp(ease), ability)
    label = (np.arange(150)[:, None] + ~right * draw.integers(1, 3, right.shape)) % 3
    rows = [(f"{i:03}", f"{j:02}", str(k)) for (i, j), k in np.ndenumerate(label)]
    found = aggregate(Votes.of(rows), "glad")
    assert np.corrcoef(found.ability, ability)[0, 1] > 0.9
    assert np.corrcoef(-np.log(found.difficulty), ease)[0, 1] > 0.75


def test_three_newcomers_validate_and_two_do_not():
    found = plantnet.plantnet(votes_of(w="aa", x="aaa", y="aaab", z="aaabb"))
    assert found.valid.tolist() == [False, True, True, False]


@pytest.mark.parametrize(("authored", "valid"), [(7, False), (8, True)])
def test_one_person_validates_after_eight_labels_of_their_own(authored, valid):
    votes = votes_of(alone="!", **{f"t{n}": chr(97 + n) * 3 for n in range(authored)})
    found = plantnet.plantnet(votes, dict.fromkeys(votes.items, "r0"))
    assert found.valid[0] == valid
    assert found.known_labels.tolist() == [authored + valid, 1, 1]


def test_a_fixed_weight_stays():
    found = plantnet.plantnet(votes_of(x="baa"), fixed={"r0": 9})
    assert (found.answers(), found.weight[0], found.valid[0]) == ({"x": "b"}, 9, True)


def test_trust_finds_the_experts_among_many_labels():
    rows, truth, skill, authors = crowd(1500, 25, 600)
    found = plantnet.plantnet(votes := Votes.of(rows), authors)
    assert accuracy(found, truth) > accuracy(majority(votes), truth) + 0.01
    assert correlation(found.weight, votes, skill) > 0.85


@pytest.mark.parametrize("method", METHODS)
def test_free_text_takes_memory_in_proportion(method):
    votes = Votes.of((f"t{n // 3}", f"w{n % 997}", f"{n // 3} {n % 3 > 0}") for n in range(6000))
    aggregate(votes_of(x="ab"), method)
    tracemalloc.start()
    try:
        found = aggregate(votes, method)
        reliability(found)
        assert tracemalloc.get_traced_memory()[1] < 1000 * len(votes)
    finally:
        tracemalloc.stop()
    assert found.answers() == {f"t{n}": f"{n} True" for n in range(2000)}


def test_thousands_of_labels_for_one_item_are_refused():
    with pytest.raises(AggregationError, match="Merge labels"):
        aggregate(Votes.of(("x", str(n), str(n)) for n in range(4000)), "dawid-skene")


def test_a_raters_reliability():
    votes = votes_of(w="aaaab", x="aaaab", y="bbbaa", z="bbba.")
    honest, _, _, stuck, contrary = reliability(majority(votes), {"w": "a", "z": "unheard"})
    assert honest == ("r0", 4, 1, 10 / 15, 1, 2, 0.5, None, None)
    assert (stuck.agreement, stuck.informativeness) == (0.5, 0)
    assert (contrary.agreement, contrary.informativeness, contrary.accuracy) == (0, 1, 0)


def test_nobody_is_their_own_peer():
    [alone] = reliability(majority(Votes.of([("x", "ann", "a")] * 2)))
    assert (alone.peer_agreement, alone.informativeness) == (None, None)


def test_the_most_ambiguous_items_come_first():
    even, split, clear = ambiguity(votes_of(x="aaa", y="cbb", z="abc"))
    assert even == ("z", 3, 1, 0, Counter("abc"))
    assert split[2:4] == pytest.approx((0.57938, 1 / 3), abs=1e-5)
    assert list(split.counts.items()) == [("b", 2), ("c", 1)]
    assert clear == ("x", 3, 0, 1, {"a": 3})
    assert ambiguity(votes_of(x="ab"), options=4)[0].entropy == 0.5


def test_the_command_loads_no_numpy_at_first_and_trust_no_scipy():
    program = """if True:
        import sys, foreword_studies.rating.command
        assert "numpy" not in sys.modules
        import foreword_models.aggregation.plantnet, foreword_studies.rating.findings
        assert "scipy" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", program], check=True)
