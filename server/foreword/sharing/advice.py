"""Recommending to one member. It loads SciPy and may take seconds, so a child process does it."""

import sys
from typing import NamedTuple

import msgspec

from foreword_models.processes import lower_priority
from foreword_models.recommending.opinions import Comment, Standing, Stars


class Question(NamedTuple):
    member: str
    unused: list[str]
    ratings: list[Stars]
    comments: dict[str, Comment]
    compares: bool
    """The comparison is the same for all members, so only the first to ask waits for it."""


class Recommended(NamedTuple):
    share_id: str
    place: int
    popular_place: int
    score: float
    expected_stars: float
    sentiment: float
    popularity: int
    reason: str


class Advice(NamedTuple):
    recommended: list[Recommended]
    sentiments: dict[str, float]
    standings: list[Standing] | None


def advise(asked: Question) -> Advice:
    from foreword_models.recommending.comparing import compare
    from foreword_models.recommending.recommender import Recommender

    comments = list(asked.comments.values())
    recommender = Recommender(asked.ratings, comments)
    popular = recommender.recommend(asked.member, asked.unused, "popularity")
    places = {each.thing: place for place, each in enumerate(popular, 1)}
    recommended = [
        Recommended(
            it.thing,
            place,
            places[it.thing],
            it.score,
            float(it.expected_stars),
            it.sentiment,
            it.popularity,
            " ".join(it.reasons()),
        )
        for place, it in enumerate(recommender.recommend(asked.member, asked.unused), 1)
    ]
    sentiments = dict(zip(asked.comments, recommender.sentiments, strict=True))
    standings = compare(asked.ratings, comments) if asked.compares else None
    return Advice(recommended, sentiments, standings)


if __name__ == "__main__":
    lower_priority()
    question = msgspec.json.decode(sys.stdin.buffer.read(), type=Question)
    sys.stdout.buffer.write(msgspec.json.encode(advise(question)))
