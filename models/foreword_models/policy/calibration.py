"""From a model's confidence in a word to the probability that the person wants it."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Calibration:
    """A logistic regression on the log-odds."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, confidence: float) -> float:
        return 1 / (1 + math.exp(-self.slope * log_odds(confidence) - self.intercept))


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))
