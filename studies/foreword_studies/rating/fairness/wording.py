"""Standings and weights in a rater's own terms: points of their scale, or shares of a category."""

from typing import NamedTuple

from foreword_studies.rating.fairness.lesson import Feature
from foreword_studies.rating.fairness.setting import steps
from foreword_studies.rating.scheme import Scheme

NEGLIGIBLE = 0.04


class Units(NamedTuple):
    """Scales of unlike lengths are all put on the longest."""

    scheme: Scheme

    @property
    def is_scale(self) -> bool:
        return self.scheme.task == "scales"

    @property
    def measure(self) -> str:
        if self.is_scale:
            return f"Average rating, from 1 to {steps(self.scheme) + 1}"
        return f"Share judged “{self.scheme.criteria[0].options[0]}”"

    @property
    def name(self) -> str:
        return "points" if self.is_scale else "percentage points"

    def size(self, difference: float) -> float:
        return difference * (steps(self.scheme) if self.is_scale else 100)

    def mean(self, standing: float) -> str:
        return f"{1 + self.size(standing):.1f}" if self.is_scale else f"{standing:.0%}"

    def answer(self, standing: float) -> str:
        if self.is_scale:
            return self.mean(standing).removesuffix(".0")
        return self.scheme.criteria[0].options[0 if standing else 1]

    def difference(self, difference: float) -> str:
        return f"{self.size(difference):+z.{2 * self.is_scale}f}".replace("-", "−")

    def ends(self, low: float | None, high: float | None) -> list[str]:
        """Of an interval. There are none if they would print the same."""
        printed = [self.difference(end) for end in (low, high) if end is not None]
        return printed if len(set(printed)) > 1 else []

    def effect(self, shift: float) -> str:
        if abs(shift) < NEGLIGIBLE:
            return "Makes almost no difference"
        amount = f"{abs(self.size(shift)):.{int(self.is_scale)}f} {self.name}"
        return f"{'Raises' if shift > 0 else 'Lowers'} it by {amount}"

    def feature(self, feature: Feature) -> str:
        first, second = self.scheme.labels
        option = self.scheme.criteria[0].options[0]
        return {
            "label": f"The label is “{first}” and not “{second}”",
            "consensus": "Other raters, who saw no label, "
            + ("rated it highly" if self.is_scale else f"judged it “{option}”"),
            "length": "It is one of the longer texts",
            "spelling": "It has more spelling errors",
        }[feature]
