"""The recommender against popularity, on a team's own ratings, each hidden in turn."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from random import Random

import numpy as np

from foreword_models.aggregation.small_samples import student
from foreword_models.recommending.opinions import METHODS, Comment, Standing, Stars
from foreword_models.recommending.recommender import Recommender
from foreword_models.recommending.sentiment import terms_of

FOLDS = 4
FEWEST_MEMBERS = 3


def compare(
    ratings: Sequence[Stars], comments: Sequence[Comment] = (), shuffles: int = 3
) -> list[Standing]:
    """A standing for each method. There are none until three members have pairs to order."""
    read, random = cache(terms_of), Random(0)
    credit: dict[str, dict[tuple[str, str], list[list[float]]]] = defaultdict(dict)
    for hidden in (fold for _ in range(shuffles) for fold in _folds(ratings, random)):
        # A hidden rating's comment would give it away.
        recommender = Recommender(
            [each for each in ratings if each.thing not in hidden.get(each.member, ())],
            [each for each in comments if each.thing not in hidden.get(each.member, ())],
            read,
        )
        for member, stars in hidden.items():
            ranked = recommender.recommend(member, stars)
            ranked.sort(key=lambda each: stars[each.thing])
            scores = {each.thing: [round(each.by(m), 9) for m in METHODS] for each in ranked}
            for worse, better in combinations(scores, 2):
                if stars[worse] < stars[better]:
                    both = zip(scores[worse], scores[better], strict=True)
                    earned = [0.5 if low == high else float(low < high) for low, high in both]
                    credit[member].setdefault((worse, better), []).append(earned)
    if len(credit) < FEWEST_MEMBERS:
        return []
    right = np.array(
        [np.mean([e for tries in own.values() for e in tries], axis=0) for own in credit.values()]
    )
    gains = right - right[:, [METHODS.index("popularity")]]
    members, pairs = len(credit), sum(map(len, credit.values()))
    standings = []
    for method, shares, gained in zip(METHODS, right.T, gains.T, strict=True):
        gain, low, high = (each or 0.0 for each in student(gained))
        standings.append(Standing(method, members, pairs, float(shares.mean()), gain, low, high))
    return standings


def _folds(ratings: Sequence[Stars], random: Random) -> Iterator[dict[str, dict[str, int]]]:
    """Each member's ratings are dealt two at a time, so that even a few make a pair."""
    by_member: dict[str, list[Stars]] = defaultdict(list)
    for rating in sorted(ratings):
        by_member[rating.member].append(rating)
    folds: list[dict[str, dict[str, int]]] = [defaultdict(dict) for _ in range(FOLDS)]
    for member, own in by_member.items():
        first = random.randrange(FOLDS)
        for place, rating in enumerate(random.sample(own, len(own))):
            folds[(first + place // 2) % FOLDS][member][rating.thing] = rating.stars
    return (dict(fold) for fold in folds if fold)
