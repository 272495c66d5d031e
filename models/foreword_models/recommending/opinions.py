"""What the recommender is given, and what it answers. This module is light to import."""

from typing import Literal, NamedTuple

from msgspec import Struct

WORST, BEST = 1, 5
MIDDLE = (WORST + BEST) / 2

Method = Literal["recommender", "no sentiment", "mean stars", "popularity"]
METHODS: tuple[Method, ...] = ("recommender", "no sentiment", "mean stars", "popularity")


class Stars(NamedTuple):
    """At most one for each member and thing."""

    member: str
    thing: str
    stars: int


class Comment(NamedTuple):
    member: str
    thing: str
    text: str


class Neighbour(Struct, frozen=True):
    member: str
    similarity: float
    stars: int


class Recommendation(Struct, frozen=True):
    thing: str
    score: float
    """From 0 to 1."""
    expected_stars: float
    basis: Literal["neighbours", "mean", "unrated"]
    neighbours: tuple[Neighbour, ...]
    """The colleagues behind `expected_stars`, the most alike first."""
    sentiment: float
    comments: int
    raters: int
    mean_stars: float | None
    popularity: int
    """How many gave it more than three stars."""

    def by(self, method: Method) -> float:
        """What the method ranks by."""
        return {
            "recommender": self.score,
            "no sentiment": self.expected_stars,
            "mean stars": MIDDLE if self.mean_stars is None else self.mean_stars,
            "popularity": self.popularity,
        }[method]

    def reasons(self) -> list[str]:
        """Sentences for a page. They name nobody."""
        said = []
        if self.neighbours:
            alike = _some(len(self.neighbours), "colleague")
            said.append(
                f"Going by {alike} with ratings like yours, "
                f"you would give it {self.expected_stars:.1f} stars."
            )
        if self.mean_stars is None:
            said.append("Nobody has rated it yet.")
        else:
            said.append(f"It averages {self.mean_stars:.1f} in {_some(self.raters, 'rating')}.")
        if self.comments:
            lean = self.sentiment - 0.5
            tone = "positive" if lean > 0.1 else "negative" if lean < -0.1 else "mixed or neutral"
            said.append(f"The tone of {_some(self.comments, 'comment')} is {tone}.")
        return said


class Standing(Struct, frozen=True):
    """How one method ordered ratings that were hidden from it."""

    method: Method
    members: int
    pairs: int
    right: float
    """The mean, over members, of the share of their pairs put in their order. Chance is 0.5."""
    gain: float
    """Over popularity."""
    low: float
    high: float
    """The gain's 95% interval."""


def _some(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
