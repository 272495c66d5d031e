"""How positive a comment is: logistic regression on TF-IDF, taught by its authors' own stars."""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import Stemmer
from scipy.sparse import csr_array
from scipy.special import expit

from foreword_models.logistic import Vector, fit_logistic
from foreword_models.words import WORD

_LISTS = tomllib.loads(Path(__file__).with_name("seed_words.toml").read_text("utf-8"))
IGNORED, NEGATORS, BREAKS = (
    set(_LISTS[name].split()) for name in ("ignored", "negators", "breaks")
)
CLAUSE_END = re.compile(r"[.,;:!?()\n\u2013\u2014]")
NEGATED_WORDS = 3
RIDGE = 0.1
"""Against the summed loss. A seed word alone then reads as 0.84, or as 0.16."""

Terms = Mapping[str, int]


def terms_of(text: str) -> Terms:
    """Stems and their counts. A negated one counts -1, so "not good" needs no example."""
    stemmer, terms = Stemmer.Stemmer("english", 0), Counter[str]()
    for clause in CLAUSE_END.split(text.casefold().replace("\u2019", "'")):
        negated = 0
        for word in WORD.findall(clause):
            if word in NEGATORS or word.endswith("n't"):
                negated = NEGATED_WORDS
            elif word in BREAKS:
                negated = 0
            elif word not in IGNORED and not (negated and word == "too"):
                terms[stemmer.stemWord(word)] += -1 if negated else 1
                negated = max(negated - 1, 0)
    return {term: count for term, count in terms.items() if count}


SEEDS = [
    (terms_of(word), name == "positive")
    for name in ("positive", "negative")
    for word in _LISTS[name].split()
]


class Sentiment:
    """It has no intercept, so a comment of unknown words reads as 0.5."""

    def __init__(self, labelled: Iterable[tuple[Terms, bool]]) -> None:
        own = list(labelled)
        comments = [terms for terms, _ in own + SEEDS]
        found_in = Counter(term for terms in comments for term in terms)
        self._columns = {term: column for column, term in enumerate(found_in)}
        self._rarity = [math.log((1 + len(comments)) / (1 + n)) + 1 for n in found_in.values()]
        # Most comments praise. Unbalanced, every common word would be learned as praise.
        sizes = Counter(is_positive for _, is_positive in own)
        shares = [(len(own) + 2) / (2 * sizes[is_positive] + 2) for _, is_positive in own]
        self._weights = fit_logistic(
            self._vectors(comments),
            np.array([is_positive for _, is_positive in own + SEEDS], float),
            RIDGE,
            np.array(shares + [1.0] * len(SEEDS)),
        )

    def __call__(self, comments: Sequence[Terms]) -> Vector:
        return np.asarray(expit(self._vectors(comments) @ self._weights))

    def _vectors(self, comments: Sequence[Terms]) -> csr_array:
        values: list[float] = []
        columns: list[int] = []
        starts = [0]
        for terms in comments:
            known = {self._columns[term]: n for term, n in terms.items() if term in self._columns}
            row = [count * self._rarity[column] for column, count in known.items()]
            length = math.hypot(*row)
            values += [value / length for value in row]
            columns += known
            starts.append(len(values))
        return csr_array((values, columns, starts), (len(comments), len(self._columns)), float)
