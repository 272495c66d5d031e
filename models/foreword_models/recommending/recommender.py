"""Neighbours on centred stars, blended with the comments' sentiment (after Goel 2022)."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import hypot
from statistics import fmean

from foreword_models.recommending.opinions import (
    BEST,
    MIDDLE,
    WORST,
    Comment,
    Method,
    Neighbour,
    Recommendation,
    Stars,
)
from foreword_models.recommending.sentiment import Sentiment, Terms, terms_of

MOST_NEIGHBOURS = 20
SENTIMENT_SHARE = 0.3
NEUTRAL = 0.5
UNLIKE = 1e-9
"""Rounding must not make neighbours of two people whose cosine is zero."""


class Recommender:
    def __init__(
        self,
        ratings: Iterable[Stars],
        comments: Sequence[Comment] = (),
        read: Callable[[str], Terms] = terms_of,
    ) -> None:
        self._given: dict[str, dict[str, int]] = defaultdict(dict)
        self._received: dict[str, dict[str, int]] = defaultdict(dict)
        for member, thing, stars in ratings:
            if not WORST <= stars <= BEST:
                raise ValueError(f"Stars go from {WORST} to {BEST}, and not to {stars}.")
            self._given[member][thing] = self._received[thing][member] = stars
        self._means = {member: fmean(given.values()) for member, given in self._given.items()}
        self._lengths = {
            member: hypot(*(stars - self._means[member] for stars in given.values()))
            for member, given in self._given.items()
        }
        self.sentiments = self._read(comments, read)
        """For each comment in the order given, the probability that it is positive."""
        self._tones: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for comment, sentiment in zip(comments, self.sentiments, strict=True):
            self._tones[comment.thing][comment.member].append(sentiment)

    def recommend(
        self, member: str, things: Iterable[str], method: Method = "recommender"
    ) -> list[Recommendation]:
        """Those of the things that the member has not rated, the best first."""
        alike, rated = self.similarities(member), self._given.get(member, {})
        found = [self._weigh(member, thing, alike) for thing in things if thing not in rated]
        return sorted(found, key=lambda each: (-each.by(method), -each.raters, each.thing))

    def similarities(self, member: str) -> dict[str, float]:
        """The cosine of centred stars, for each colleague for whom it is positive."""
        products: dict[str, float] = defaultdict(float)
        for thing, own in self._given.get(member, {}).items():
            for other, stars in self._received[thing].items():
                products[other] += (own - self._means[member]) * (stars - self._means[other])
        return {
            other: product / (self._lengths[member] * self._lengths[other])
            for other, product in products.items()
            if other != member and product > UNLIKE
        }

    def _weigh(self, member: str, thing: str, alike: dict[str, float]) -> Recommendation:
        received = self._received.get(thing, {})
        mean = fmean(received.values()) if received else None
        nearest = sorted((-alike[other], other) for other in received if other in alike)
        neighbours = tuple(
            Neighbour(other, alike[other], received[other])
            for _, other in nearest[:MOST_NEIGHBOURS]
        )
        expected = MIDDLE if mean is None else mean
        if neighbours:
            above = [each.stars - self._means[each.member] for each in neighbours]
            expected = self._means[member] + fmean(above, [each.similarity for each in neighbours])
            expected = min(max(expected, WORST), BEST)
        # Each author has one voice, however often they write.
        tones = list(self._tones.get(thing, {}).values())
        sentiment = fmean(map(fmean, tones)) if tones else NEUTRAL
        scaled = (expected - WORST) / (BEST - WORST)
        return Recommendation(
            thing=thing,
            score=(1 - SENTIMENT_SHARE) * scaled + SENTIMENT_SHARE * sentiment,
            expected_stars=expected,
            basis="neighbours" if neighbours else "mean" if received else "unrated",
            neighbours=neighbours,
            sentiment=sentiment,
            comments=sum(map(len, tones)),
            raters=len(received),
            mean_stars=mean,
            popularity=sum(stars > MIDDLE for stars in received.values()),
        )

    def _read(self, comments: Sequence[Comment], read: Callable[[str], Terms]) -> list[float]:
        if not comments:
            return []
        terms = [read(comment.text) for comment in comments]
        stars = [self._given.get(each.member, {}).get(each.thing, MIDDLE) for each in comments]
        labelled = [(t, s > MIDDLE) for t, s in zip(terms, stars, strict=True) if s != MIDDLE]
        return [float(chance) for chance in Sentiment(labelled)(terms)]
