"""The analyses as pure functions, on rounds worked out by hand or with a planted truth."""

from random import Random

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import ttest_1samp

from foreword_studies.rating.results import differences
from foreword_studies.rating.results.few_groups import Spread, allowing_for
from foreword_studies.rating.results.material import Answer
from foreword_studies.rating.results.telling.verdicts import _grade
from foreword_studies.rating.scheme import NO_ERROR, Criterion, Mark
from foreword_studies.statistics.inference import Estimate
from tests.support.results import analysed, as_pairs, material_of, planted, said


def test_an_item_with_many_raters_weighs_no_more_than_another():
    answers = [said("R1", 1, 5), *(said(f"R{n}", 2, 1) for n in range(9))]
    found = analysed("scores", material_of("scales", [{"system": "a"}] * 2, answers))
    [system] = found["system_scores"]
    assert (system.score, system.items, system.ratings) == (3, 2, 10)


def test_a_pair_with_many_raters_weighs_no_more_than_another():
    answers = [said("R1", 1, "first", other_item=2)]
    answers += [said(f"R{n}", 4, "first", other_item=3) for n in range(9)]
    items = [{"system": name} for name in "abab"]
    found = analysed("strengths", material_of("pairwise", items, answers))["system_strengths"]
    assert {(it.system, round(it.strength, 6), it.wins) for it in found} == {
        ("a", 0, 1),
        ("b", 0, 9),
    }


def test_a_pair_reads_the_same_whichever_text_was_shown_first():
    answers = [said("R1", 1, "first", other_item=2), said("R2", 2, "second", other_item=1)]
    answers.append(said("R1", 2, "second", other_item=1, purpose="repeat", counts=False))
    material = material_of("pairwise", [{}] * 2, answers)
    [votes] = analysed("labels", material)["item_votes"]
    assert (votes.item, votes.other_item, votes.labels, votes.counts) == (1, 2, ["first"], [2])
    first, _ = analysed("agreement", material)["rater_reliability"]
    assert (first.answers, first.counted, first.repeats, first.self_agreement) == (2, 1, 1, 1)


def test_further_raters_for_hard_items_do_not_bias_the_main_alpha():
    """Raters are right 8 times in 10, which is an alpha of 0.36."""
    random, answers = Random(1), []
    for item in range(1, 3001):
        labels = [(item + (random.random() > 0.8)) % 2 for _ in range(5)]
        given = labels[: 2 if labels[0] == labels[1] else 5]
        answers += [said(f"R{n}", item, label) for n, label in enumerate(given)]
    main, every = analysed("agreement", material_of("categories", [{}] * 3000, answers))[
        "round_agreement"
    ]
    assert (main.basis, main.is_main, main.ratings, every.is_main) == ("first", True, 6000, False)
    assert main.low < 0.36 < main.high
    assert not every.low < 0.36 < every.high


def test_the_weighted_vote_follows_the_rater_who_knew_the_known_answers():
    answers = [said("good", 1, "yes"), said("bad", 1, "no"), said("worse", 1, "no")]
    for rater in ("good", "bad", "worse"):
        answers += [said(rater, 2, "?", purpose="known", counts=False, correct=rater == "good")] * 9
    found = analysed("labels", material_of("categories", [{}] * 2, answers))["item_labels"]
    labels = {it.method: it.label for it in found}
    assert (labels["majority"], labels["weighted"], {it.item for it in found}) == ("no", "yes", {1})


def test_a_tie_is_named_and_a_rater_who_swaps_two_labels_is_seen_to():
    answers = [
        said(rater, item, "xy"[(item + (rater == "swapper")) % 2])
        for item in range(1, 21)
        for rater in ("one", "two", "three", "swapper")
    ]
    answers += [said("one", 21, "x"), said("two", 21, "y")]
    found = analysed("labels", material_of("categories", [{}] * 21, answers))
    [tied] = [it for it in found["item_labels"] if it.method == "majority" and hasattr(it, "ties")]
    assert (tied.item, tied.ties) == (21, ["x", "y"])
    swaps = {(it.truth, it.label) for it in found["rater_confusions"] if it.rater == "swapper"}
    assert swaps == {("x", "y"), ("y", "x")}
    assert min(found["rater_abilities"], key=lambda it: it.ability).rater == "swapper"


def test_facts_are_voted_on_singly_and_scored_as_shares():
    def checked(rater, *verdicts):
        return Answer(rater, 1, tuple(Mark(str(n), it) for n, it in enumerate(verdicts, 1)))

    answers = [checked("R1", "supported", "missing"), checked("R2", "supported", "contradicted")]
    material = material_of("facts", [{}], answers)
    scores = {it.criterion: it.score for it in analysed("scores", material)["item_scores"]}
    assert scores == {"supported": 0.5, "contradicted": 0.25}
    assert {it.fact: it.margin for it in analysed("labels", material)["item_votes"]} == {1: 1, 2: 0}


def test_a_systems_categories_of_error_add_up_to_its_penalty():
    errors = (Mark("Accuracy/Omission", "major"), Mark("Fluency/Punctuation", "minor"))
    clean = (Mark(NO_ERROR, NO_ERROR),)
    answers = [Answer("R1", 1, errors), Answer("R2", 1, clean), Answer("R1", 2, errors[:1])]
    found = analysed("scores", material_of("mqm", [{"system": "a"}] * 2, answers))
    assert [it.penalty for it in found["mqm_categories"]] == pytest.approx([3.75, 0.025])
    assert found["system_scores"][0].score == pytest.approx(3.775)


@pytest.mark.parametrize("task", ["scales", "categories", "pairwise", "mqm", "facts", "importance"])
def test_a_round_without_answers_has_no_results(task):
    material = material_of(task, [{"system": "a"}, {"system": "b"}], [])
    for module in ("agreement", "scores", "strengths", "labels", "differences"):
        assert not analysed(module, material)


@pytest.mark.parametrize("effect", [0, 1])
def test_the_mixed_model_recovers_a_planted_effect_or_its_absence(effect):
    material = material_of("scales", *planted(0, effect, authors=16))
    [found] = analysed("differences", material)["system_differences"]
    assert found.low < effect < found.high
    assert (found.holm_p < 0.05) == bool(effect)
    assert all(f"(1 | {group})" in found.formula for group in ("author", "rater", "text"))
    assert found.system == "b" or not effect


def test_pairs_show_a_planted_effect():
    material = material_of("pairwise", *as_pairs(*planted(0, 1.5, authors=16)))
    [found] = analysed("differences", material)["system_differences"]
    assert (found.system, found.other_system, found.low > 0) == ("b", "a", True)


@pytest.mark.parametrize("task", ["scales", "pairwise"])
@pytest.mark.parametrize(("sources", "is_clear"), [(("s0", "s1"), False), ((), True)])
def test_what_only_some_of_a_few_sources_favour_is_no_clear_difference(task, sources, is_clear):
    items, answers = planted(0, 0, 24, 4, is_within=False)

    def favoured(answer):
        item = items[answer.item - 1]
        gain = 3 * (item["system"] == "b" and item["family"] in (sources or item["family"]))
        return said(answer.rater, answer.item, int(answer.marks[0].label) + gain)

    made = items, list(map(favoured, answers))
    material = material_of(task, *(as_pairs(*made) if task == "pairwise" else made))
    [found] = analysed("differences", material)["system_differences"]
    assert (found.few, found.own_p < 0.05) == ("4 sources", True)
    assert (found.holm_p < 0.05, found.low > 0) == (is_clear, is_clear)


def test_where_a_few_raters_are_all_the_doubt_the_test_is_students_over_them():
    leads = np.array([0.2, 0.9, 0.5])
    found = allowing_for(Estimate(leads.mean(), 0, 50, 0, 0, 0, 0), [Spread("rater", leads)])
    expected = ttest_1samp(leads, 0)
    assert [found[it] for it in ("p", "low", "high")] == pytest.approx(
        [expected.pvalue, *expected.confidence_interval()]
    )


def test_two_systems_keep_their_order_in_all_criteria_and_a_single_source_is_named():
    items, answers = planted(0, 2, authors=24, sources=1)
    both = [
        replace(it, marks=(Mark("ease", str(8 - int(it.marks[0].label))), *it.marks))
        for it in answers
    ]
    material = material_of("scales", items, both)
    criteria = (Criterion("quality"), Criterion("ease"))
    material.round = replace(material.round, scheme=replace(material.scheme, criteria=criteria))
    quality, ease = analysed("differences", material)["system_differences"]
    assert {(it.system, it.other_system, it.sole) for it in (quality, ease)} == {
        ("b", "a", "source")
    }
    assert ease.low < ease.difference < ease.high < 0 < quality.low


def test_very_many_ratings_are_averaged_by_text_and_still_show_the_effect(monkeypatch):
    monkeypatch.setattr(differences, "MOST_ROWS", 100)
    [found] = analysed("differences", material_of("scales", *planted(0, 1)))["system_differences"]
    assert 0 < found.low < 1 < found.high
    assert "rater" not in found.formula


def test_nothing_is_claimed_of_few_people_or_where_each_system_has_its_own_rater(monkeypatch):
    monkeypatch.setattr(differences, "MOST_ROWS", 10)
    items, answers = planted(0, 2, authors=4)
    few = [item | {"participant_id": item["author"]} for item in items]
    apart = [said(items[it.item - 1]["system"], it.item, it.marks[0].label) for it in answers]
    for material, reason in (((few, answers), "needs 6 people"), ((items, apart), "the rater")):
        [found] = analysed("differences", material_of("scales", *material))["system_differences"]
        assert reason in found.doubt
        assert not hasattr(found, "p")


@pytest.mark.parametrize(("items", "tone"), [(4, "caution"), (40, "claim")])
def test_perfect_agreement_on_a_few_items_is_not_called_reliable(items, tone):
    assert _grade({"alpha": 1.0, "low": 1.0, "items": items})[1] == tone
