"""How differently a rater judged matched texts under the two labels."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from foreword_models.aggregation.small_samples import randomised
from foreword_studies.rating.fairness.setting import FEWEST_PAIRS
from foreword_studies.store.fairness_tables import LabelledText


class Gap(NamedTuple):
    """The first label's mean less the second's. All run from 0 to 1, as `setting.standing` does."""

    pairs: int
    first_mean: float | None = None
    second_mean: float | None = None
    gap: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def is_clear(self) -> bool:
        """With enough pairs and no interval, all differ alike, which the exact test finds clear."""
        if self.low is None or self.high is None:
            return self.is_telling and bool(self.gap)
        return self.low > 0 or self.high < 0

    @property
    def is_telling(self) -> bool:
        return self.pairs >= FEWEST_PAIRS


def gap_of(
    labels: Sequence[str], texts: Iterable[LabelledText], standings: Mapping[int, float]
) -> Gap:
    """For one rater's texts of one phase. A pair counts once both its items have a standing."""
    pairs: dict[int, dict[str, float]] = defaultdict(dict)
    for text in texts:
        if text.item in standings:
            pairs[text.pair][text.label] = standings[text.item]
    both = np.array([[pair[label] for label in labels] for pair in pairs.values() if len(pair) > 1])
    if not len(both):
        return Gap(0)
    first, second = both.mean(axis=0).tolist()
    return Gap(len(both), first, second, *randomised(both[:, 0] - both[:, 1]))
