"""Minority views survive on the shortlist, and none is invented."""

import numpy as np
import pytest

from tests.support.analysed import viewpoint_tables
from tests.support.tastes import choices, one_taste, two_tastes


@pytest.mark.parametrize("seed", range(3))
def test_the_minoritys_best_survives_where_bradley_terry_drops_it(seed):
    tables = viewpoint_tables(choices(two_tastes(12, 24, 6, seed), seed))
    majority, minority, *rest = tables["shortlists"]
    assert (majority["item"], majority["raters"]) == (0, 24)
    assert (minority["item"], minority["raters"]) == (11, 6)
    assert minority["strength_rank"] > len(tables["shortlists"]) == 5
    assert not any("viewpoint" in row for row in rest)
    holders = {row["rater"] for row in tables["viewpoint_raters"] if row["viewpoint"] == 2}
    assert holders == {f"R{n}" for n in range(24, 30)}


@pytest.mark.parametrize(
    "worth",
    [
        np.tile(np.arange(8) * 100.0, (20, 1)),
        np.zeros((20, 8)),
        one_taste(8, 20, 0),
        one_taste(8, 20, 1, careless=6),
        one_taste(5, 30, 2, careless=6),
    ],
    ids=["unanimous", "all at random", "some surer", "some careless", "few items"],
)
def test_raters_who_share_a_taste_hold_one_viewpoint(worth):
    tables = viewpoint_tables(choices(worth, 0))
    [viewpoint] = tables["viewpoints"]
    assert viewpoint["raters"] == len(worth)
    ranks = sorted(row["strength_rank"] for row in tables["viewpoint_items"])
    assert [row["strength_rank"] for row in tables["shortlists"]] == ranks[: len(ranks) // 2]


def test_three_tastes_keep_three_items():
    tastes = 2 * np.array([[4, 2, -3, 0, -1, -2], [1, 4, 1, -1, -2, -1], [-3, 2, 4, -2, -1, 0]])
    tables = viewpoint_tables(choices(np.repeat(tastes, [14, 10, 7], axis=0), 0))
    assert [row["item"] for row in tables["shortlists"]] == [0, 1, 2]


@pytest.mark.parametrize(
    ("votes", "ties", "why"),
    [
        (
            choices(two_tastes(6, 4, 2, 0), 0),
            [],
            "needs 180 votes that are no ties, and there are 90",
        ),
        (choices(two_tastes(30, 2, 1, 0), 0), [], "at least 4 raters, and 3"),
        ([(0, 1, n) for n in range(99)], [], "3 to 500 items"),
        ([(0, 1, 0), (2, 3, 0)], [], "2 groups"),
        ([], [(0, 1, 0), (1, 2, 1)], "Ask for 57 raters of each pair"),
    ],
)
def test_bradley_terry_stands_in_and_says_why(votes, ties, why):
    tables = viewpoint_tables(votes, ties)
    [summary] = tables["viewpoint_maps"]
    assert summary["method"] == "bradley-terry"
    assert why in summary["reason"]
    assert tables["shortlists"][0]["strength_rank"] == 1
    assert not tables["viewpoints"]


def test_each_family_has_its_own_map_and_an_item_with_only_ties_is_on_it():
    votes = choices(two_tastes(4, 24, 8, 0), 0)
    tables = viewpoint_tables([*votes, (6, 5, 0)], [(4, 1, 0)], lambda item: "ab"[item > 4])
    summaries = [(row["family"], row["items"], row["method"]) for row in tables["viewpoint_maps"]]
    assert summaries == [("a", 5, "crowdea"), ("b", 2, "bradley-terry")]
    assert [row["item"] for row in tables["shortlists"] if row["map"] == 2] == [6]
