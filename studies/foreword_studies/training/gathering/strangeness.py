"""Whose translations have words that their sources do not call for.

An expert's word may be unlikely too. But the source makes it likelier than it is without, or they
use it for one source word again and again.
"""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from statistics import median

from foreword_models.learning.pieces import key
from foreword_models.words import WORD
from foreword_studies.training.gathering.judge import LONGEST, Judge
from foreword_studies.training.gathering.passages import Passage
from foreword_studies.training.gathering.weighing import Doubt, trust_at

SAMPLE, FEWEST, IN_ALL = 40, 10, 1000
"""Texts that the model reads: of each person, at least, and of all people if that allows."""
SHORTEST_WORD = 5
UNLIKELY = -8.0
"""A log-probability: one in 3,000."""
HABIT_TEXTS, HABIT_DICE = 3, 0.5
GOODWILL_WORDS = 40
TOLERATED, DAMNING = 0.06, 0.18
"""Shares of a person's longer words, beyond the share that is usual for the others."""


def doubt_wording(texts: list[Passage], judge: Judge) -> Iterator[tuple[str, Doubt]]:
    """Against the others, since a weak model finds everybody strange."""
    theirs = defaultdict(list)
    for text in texts:
        if max(len(text.source), len(text.text)) <= LONGEST:
            theirs[text.paper.owner].append(text)
    if len(theirs) < 2:
        return
    habits, size = _Habits(texts), max(FEWEST, min(SAMPLE, IN_ALL // len(theirs)))
    counts = {}
    for person, own in theirs.items():
        verdicts = [
            given < min(UNLIKELY, alone) and not habits.explain(word, text.source)
            for text in Random(0).sample(own, min(size, len(own)))
            for word, given, alone in judge.word_scores(text.source, text.text)
            if len(word) >= SHORTEST_WORD
        ]
        counts[person] = sum(verdicts), len(verdicts)
    for person, (strange, words) in counts.items():
        usual = median(n / max(1, of) for other, (n, of) in counts.items() if other != person)
        excess = (strange - usual * words) / (words + GOODWILL_WORDS)
        if (trust := trust_at(excess, TOLERATED, DAMNING)) < 1:
            reason = (
                f"In a sample, {strange / words:.0%} of their longer words had no visible tie to "
                f"the source, against {usual:.0%} of the others'."
            )
            yield person, Doubt(trust, reason)


class _Habits:
    def __init__(self, texts: list[Passage]) -> None:
        self._sources: defaultdict[str, set[int]] = defaultdict(set)
        self._targets: defaultdict[str, set[int]] = defaultdict(set)
        for number, text in enumerate(texts):
            for index, side in ((self._sources, text.source), (self._targets, text.text)):
                for word in _keys(side):
                    index[word].add(number)

    def explain(self, word: str, source: str) -> bool:
        """Whether it goes with one of the source's words throughout the texts."""
        pairs = ((self._targets[t], self._sources[s]) for t in _keys(word) for s in _keys(source))
        return any(
            len(one & other) >= max(HABIT_TEXTS, HABIT_DICE * (len(one) + len(other)) / 2)
            for one, other in pairs
        )


def _keys(text: str) -> set[str]:
    return set(map(key, WORD.findall(text)))
