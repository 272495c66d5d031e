"""Which segments teach the most for their words. Pure.

Greedy coverage with diminishing returns: each choice makes its wording worth less in the others.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from foreword_models.matching.tokens import tokens
from foreword_studies.training.teaching.telling_words import TellingWords, telling_words

DECAY = 0.4
"""What is left of a wording's worth each time that it has been translated."""
DOUBT_POWER = 0.5
SEGMENT_COST = 3
"""In words, for opening a segment. It keeps scraps from filling the list."""
SHORTLIST = 3
"""The model reads so many segments for each that is listed."""
NAMED_WORDS = 4

Doubts = Callable[[list[int]], Sequence[float]]
"""The model's doubt about the sources at these places."""
Feature = tuple[str, ...]


class Choice(NamedTuple):
    place: int
    """Among the open sources."""
    doubt: float | None
    teaches: list[tuple[str, int]]
    """Its most telling words, each with the number of other open segments that have it."""


def order(
    sources: Sequence[str], known: Iterable[str], language: str, count: int, doubts: Doubts | None
) -> list[Choice]:
    """`sources` are open, and `known` ones are confirmed. A repeated source counts once."""
    words, seen = telling_words(language), set[Feature]()
    taught, features = Counter[Feature](), dict[int, list[Feature]]()
    for place, source in [*((-1, each) for each in known), *enumerate(sources)]:
        stems, found = _features(source, words)
        if stems in seen:
            continue
        seen.add(stems)
        if place < 0:
            taught.update(found)
        elif found:
            features[place] = found
    spread = Counter(feature for found in features.values() for feature in found)

    def worth(feature: Feature, times: Counter[Feature]) -> float:
        return (spread[feature] - 1) * DECAY ** times[feature]

    def choices(doubt: dict[int, float | None]) -> Iterator[Choice]:
        times = taught.copy()
        rates = {
            place: (1 if each is None else each**DOUBT_POWER)
            / (word_count(sources[place]) + SEGMENT_COST)
            for place, each in doubt.items()
        }

        def entry(place: int) -> tuple[float, int]:
            return -rates[place] * sum(worth(each, times) for each in features[place]), place

        # Worth only falls, so one that is still the best when brought up to date is the best.
        heap = sorted(map(entry, doubt))
        while heap:
            stale = heapq.heappop(heap)
            if (fresh := entry(place := stale[1])) != stale:
                heapq.heappush(heap, fresh)
                continue
            named = {(words.stem(w.text),): w.text for w in words.content(sources[place])}
            best = sorted(named, key=lambda each: -worth(each, times))[:NAMED_WORDS]
            teaches = [(named[each], spread[each] - 1) for each in best if spread[each] > 1]
            yield Choice(place, doubt[place], teaches)
            times.update(features[place])

    typical = list(islice(choices(dict.fromkeys(features)), count * SHORTLIST if doubts else count))
    if doubts is None:
        return typical
    places = [choice.place for choice in typical]
    measured = doubts(places)
    return list(islice(choices(dict(zip(places, measured, strict=True))), count))


def word_count(text: str) -> int:
    return sum(token.text[0].isalnum() for token in tokens(text))


def _features(source: str, words: TellingWords) -> tuple[Feature, list[Feature]]:
    """All its stems; and its telling words, with the pairs that they make with their neighbours."""
    found = [
        (words.stem(token.text), words.carries_meaning(token.text))
        for token in tokens(source)
        if token.text[0].isalpha()
    ]
    features: list[Feature] = [(stem,) for stem, tells in found if tells]
    features += [(a[0], b[0]) for a, b in pairwise(found) if a[1] or b[1]]
    return tuple(stem for stem, _ in found), list(dict.fromkeys(features))
