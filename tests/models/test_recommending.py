"""Neighbours, sentiment, and the comparison with popularity."""

from random import Random

import pytest

from foreword_models.recommending.comparing import compare
from foreword_models.recommending.opinions import Comment, Stars
from foreword_models.recommending.recommender import Recommender
from tests.support.teams import simulated_team

TABLE = {"ana": [5, 1, 3, 0], "ben": [5, 2, 0, 5], "cem": [1, 5, 0, 1], "dov": [4, 2, 4, 2]}
RATINGS = [
    Stars(member, thing, stars)
    for member, row in TABLE.items()
    for thing, stars in zip("abcd", row, strict=True)
    if stars
]


def test_the_score_is_the_formulas():
    # Centred: ana 2 -2 0 0, ben 1 -2 0 1, dov 1 -1 1 -1. Cem disagrees with her.
    ben, dov = 6 / (8 * 6) ** 0.5, 4 / (8 * 4) ** 0.5
    expected = 3 + (ben * 1 + dov * -1) / (ben + dov)
    [found] = Recommender(RATINGS).recommend("ana", "abcd")
    assert [each.member for each in found.neighbours] == ["ben", "dov"]
    assert found.expected_stars == pytest.approx(expected)
    assert found.score == pytest.approx(0.7 * (expected - 1) / 4 + 0.3 * 0.5)
    assert "2 colleagues" in found.reasons()[0]


def test_a_newcomer_gets_the_means_and_an_unrated_thing_the_middle():
    found = Recommender(RATINGS).recommend("new", "abz")
    assert [(each.thing, each.expected_stars, each.basis) for each in found] == [
        ("a", 3.75, "mean"),
        ("z", 3, "unrated"),
        ("b", 2.5, "mean"),
    ]
    assert Recommender([]).recommend("new", "a")[0].score == 0.5


FIRST_FIVE = [
    Comment("ana", "a", "This glossary is good for the contracts"),
    Comment("ben", "a", "This is what I use for the contracts"),
    Comment("ben", "d", "Covers every product name"),
    Comment("dov", "a", "It is very good"),
    Comment("dov", "c", "Great for manuals"),
]


@pytest.mark.parametrize(
    ("text", "is_positive"),
    [
        ("good", True),
        ("not good", False),
        ("This glossary is not very good", False),
        ("It isn\u2019t useful for the contracts", False),
        ("Not bad at all", True),
        ("not too bad", True),
        ("No errors, and fast", True),
        ("Not only accurate but thorough", True),
        ("Full of typos", False),
        ("I would never recommend it", False),
    ],
)
def test_a_team_with_five_comments_is_understood(text, is_positive):
    sentiments = Recommender(RATINGS, [*FIRST_FIVE, Comment("new", "b", text)]).sentiments
    assert (sentiments[-1] - 0.5) * (1 if is_positive else -1) > 0.1


def test_a_teams_own_words_are_learned_from_its_stars():
    said = [Comment("ana", "a", "sehr brauchbar"), Comment("ana", "b", "sehr veraltet")]
    asked = [Comment("new", "c", text) for text in ("brauchbar", "nicht brauchbar", "xyz", "")]
    *_, praised, negated, unknown, empty = Recommender(RATINGS, said + asked).sentiments
    assert praised > 0.7 > 0.3 > negated
    assert unknown == empty == 0.5


def test_writing_often_gives_no_more_say():
    once = [Comment("x", "d", "great"), Comment("y", "d", "awful")]
    scores = [
        Recommender(RATINGS, comments).recommend("ana", "d")[0].score
        for comments in (once, once + once[:1] * 9)
    ]
    assert scores[0] == pytest.approx(scores[1])


def test_planted_tastes_beat_popularity_on_hidden_ratings():
    ratings, comments = simulated_team(Random(1), members=45, things=40, tastes=1.5)
    standings = {each.method: each for each in compare(ratings, comments, shuffles=1)}
    assert standings["recommender"].low > 0
    assert standings["popularity"].gain == 0


def test_nothing_leaks_from_a_hidden_rating_or_its_comment():
    random = Random(2)
    ratings = [Stars(f"m{m}", f"t{t}", random.choice([1, 5])) for m in range(8) for t in range(40)]
    comments = [Comment(m, t, "great" if stars == 5 else "awful") for m, t, stars in ratings]
    assert all(abs(each.right - 0.5) < 0.1 for each in compare(ratings, comments, shuffles=1))


def test_too_few_ratings_are_not_compared():
    assert compare(RATINGS[:6]) == compare([]) == []
