"""People's maps against the real T5's, and the figures that compare them."""

import numpy as np
import pytest
from scipy.stats import spearmanr

from foreword_models.catalog.card import Card
from foreword_models.engines.loading import load_engine
from foreword_models.errors import ModelError, TooMuchTextError
from foreword_models.prediction.reliance import reliance
from foreword_models.tags import tag_character
from foreword_studies.rating.importance.analysis import ceiling, spearman
from tests.support.analysed import falls_of, importance_tables
from tests.support.cues import CASES, marked, sway
from tests.support.models import T5

PROMPT = "translate English to French: "
SHOP = CASES[0]
THE, NOT, OPEN = (0, 3), SHOP.cue, (16, 20)


@pytest.fixture(scope="module")
def engine(shelf):
    return load_engine(shelf.folder(T5), Card.read(shelf.folder(T5)))


def measures(tables):
    return {row["measure"]: row for row in tables["importance_alignment"]}


def test_the_listed_sentences_are_those_whose_cue_the_model_ignores(engine):
    used, ignored = (
        CASES[:9],
        [
            case
            for case in CASES
            if "explained" in case.source or "Anna" in case.source or "boys" in case.source
        ],
    )
    assert min(sway(engine, case) for case in used) > 2
    assert max(abs(sway(engine, case)) for case in ignored) < 0.7
    cases, random = [*used, *ignored], np.random.default_rng(0)
    falls = [falls_of(engine, case) for case in cases]
    markings = [[marked(case, random) for _ in range(8)] for case in cases]
    rows = importance_tables(cases, markings, falls)["importance_items"]
    assert [row["overlooked"] for row in rows] == [True] * 3 + [False] * 9
    assert {cases[row["item"]] for row in rows[:3]} == set(ignored)

    assert measures(importance_tables(used, markings[:9], falls[:9]))["alignment"]["low"] > 0.3
    careless = [[marked(case, random, 0.2, 0.2) for _ in range(8)] for case in used]
    found = measures(importance_tables(used, careless, falls[:9]))
    assert found["correlation"]["low"] < 0
    assert found["alignment"]["value"] is None


def test_a_fall_is_what_scoring_one_source_at_a_time_gives(engine):
    path, start = engine.vocabulary.encode("Le magasin n'est"), 2
    assert engine.vocabulary.spell(path[start:]) == b" n'est"
    whole, without = (
        engine.score(PROMPT + source, [path], start)[0]
        for source in (SHOP.source, "The shop is open today.")
    )
    found = reliance(engine, PROMPT, SHOP.source, SHOP.text, SHOP.focus)
    assert found.log_probability == pytest.approx(whole, abs=0.15)
    assert found.falls[3] == pytest.approx(whole - without, abs=0.5)
    bold = f"The {tag_character('open', 1)}shop{tag_character('close', 1)} is not open today."
    assert reliance(engine, PROMPT, bold, SHOP.text, SHOP.focus) == found
    with pytest.raises(ModelError, match="holds nothing"):
        reliance(engine, PROMPT, SHOP.source, SHOP.text, (2, 3))
    with pytest.raises(TooMuchTextError, match="150 source words"):
        reliance(engine, PROMPT, "word " * 151, SHOP.text, SHOP.focus)


@pytest.mark.parametrize("seed", range(5))
def test_the_correlation_is_spearmans_with_ties(seed):
    one, other = np.random.default_rng(seed).integers(4, size=(2, 12))
    assert spearman(one, other) == pytest.approx(spearmanr(one, other).statistic)


def test_the_ceiling_is_the_agreement_of_two_halves():
    assert ceiling(np.array([[1.0, 0, 0]] * 5), 0) == 1
    assert ceiling(np.array([[1.0, 0, 0], [0, 1, 0]]), 0) == pytest.approx(-0.5)
    assert np.isnan(ceiling(np.array([[1.0, 0, 0]]), 0))


def test_constant_and_missing_maps_are_skipped():
    falls = [0, 0.1, 0.2, 5, 0.3, 0.4]
    markings = [[[NOT], [NOT]], [[], []], [[THE]], [], [[NOT], [NOT]], [[NOT, OPEN], [NOT]]]
    tables = importance_tables([SHOP] * 6, markings, [falls] * 4 + [[1] * 6, None])
    found = measures(tables)
    expected = spearmanr([0, 0, 0, 1, 0, 0], falls).statistic
    assert found["alignment"]["value"] == pytest.approx(expected)
    assert [(row["items"], row["skipped"]) for row in found.values()] == [(1, 3), (2, 2), (2, 2)]
    verdicts = {row["item"]: row["overlooked"] for row in tables["importance_items"]}
    assert verdicts == {0: False, 1: False, 2: None, 3: None, 4: False, 5: None}
    shares = [row["share"] for row in tables["importance_words"] if row["item"] == 5]
    assert shares == [0, 0, 0, 1, 0.5, 0]
