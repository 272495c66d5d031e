"""From texts to themes, with no server."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from foreword_models.engines.embedder import Embedder, normalised
from foreword_studies.coding.drafting import grouping
from foreword_studies.coding.drafting.draft import draft
from foreword_studies.coding.drafting.linkage import cut, joins
from foreword_studies.store.coding.terms import terms_of
from tests.support.models import EMBEDDER, installed_models
from tests.support.themes import PLANTED, adjusted_rand, planted, themes_of


@pytest.fixture(scope="module")
def embedder():
    return Embedder(installed_models(EMBEDDER).folder(EMBEDDER))


def scattered(seed, count, dimensions=8):
    return normalised(np.random.default_rng(seed).normal(size=(count, dimensions)).astype("f"))


@pytest.mark.parametrize("seed", range(3))
def test_the_tree_is_scipys_average_linkage(seed):
    vectors = scattered(seed, 120)
    ours, theirs = joins(vectors), linkage(vectors, "average", "cosine")
    assert [1 - join.similarity for join in ours] == pytest.approx(theirs[:, 2], abs=1e-5)
    labels = fcluster(theirs, 7, "maxclust")
    expected = [np.flatnonzero(labels == label).tolist() for label in set(labels)]
    assert sorted(cut(120, ours[:-6])) == sorted(expected)


@settings(max_examples=40)
@given(st.lists(st.integers(0, 11), max_size=40), st.none() | st.integers(2, 5))
def test_no_row_is_in_two_places_however_many_are_equal(rows, wanted):
    themes = grouping.group(scattered(0, 12)[rows], wanted)
    placed = [row for theme in themes for row in theme.rows]
    assert len(placed) == len(set(placed))
    assert len(themes) <= (wanted or grouping.MOST_THEMES)
    for theme in themes:
        inside = [row for part in theme.subthemes for row in part]
        assert len(inside) == len(set(inside) & set(theme.rows))


def test_memory_stays_far_below_a_table_of_distances():
    vectors = scattered(0, 8000)
    tracemalloc.start()
    assert len(joins(vectors)) == 7999
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 8000**2 / 5


def test_planted_themes_are_found_among_fillers(embedder):
    truth = planted("held_out")
    made = draft([*truth, *PLANTED["fillers"][:16] * 20], embedder)
    assert set(made.places) == {*truth, *PLANTED["fillers"][:16]}
    assert {text for text, place in made.places.items() if place.apart == "filler"} == set(
        PLANTED["fillers"][:16]
    )
    assert adjusted_rand(list(truth.values()), themes_of(made, truth)) > 0.35
    for entry in made.entries:
        assert entry.terms
        assert not {"the", "and", "this", "that"} & entry.terms.keys()
        assert all(term in text.lower() for term, texts in entry.terms.items() for text in texts)


def test_a_remark_unlike_any_other_stands_alone(embedder):
    odd = "Basalt columns form as lava cools."
    made = draft([*PLANTED["tuning"]["grammar"], *PLANTED["tuning"]["fatigue"], odd], embedder)
    assert made.places[odd].apart == "alone"


@pytest.mark.parametrize(
    "texts", [["Um."], ["The font is tiny."], ["Too slow.", "Too slow.", "42"]]
)
def test_very_few_remarks_are_all_set_apart(embedder, texts):
    made = draft(texts, embedder)
    assert (made.entries, set(made.places)) == ([], set(texts))


def test_a_script_without_spaces_has_pairs_for_terms():
    assert terms_of("提案が遅い, so Slow") == {"提案", "案が", "が遅", "遅い", "slow"}


def test_a_subtheme_is_not_titled_as_its_theme_is(embedder, monkeypatch):
    texts = [f"Sluggish network latency, {word}." for word in ("sadly", "again", "today")]
    rows = list(range(len(texts)))
    monkeypatch.setattr(grouping, "group", lambda *_: [grouping.Theme(rows, [rows])])
    theme, subtheme = draft(texts, embedder).entries
    assert subtheme.terms
    assert subtheme.terms.keys().isdisjoint(theme.terms)
