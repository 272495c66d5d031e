"""The loss, as points for an SVG."""

from collections.abc import Sequence
from typing import NamedTuple

from foreword_studies.training.progress import Point

WIDTH, HEIGHT = 600, 140
SMOOTHED_SHARE = 0.08


class Curve(NamedTuple):
    points: str
    first: float
    last: float
    low: float
    high: float


def curve_of(losses: Sequence[Point], steps: int) -> Curve | None:
    """A running mean, since one batch's loss says more about the batch than about the model."""
    if len(losses) < 2:
        return None
    reach = max(1, round(SMOOTHED_SHARE * len(losses)))
    windows = (losses[max(0, at - reach) : at + reach + 1] for at in range(len(losses)))
    means = [sum(point.loss for point in window) / len(window) for window in windows]
    low, high = min(means), max(means)
    places = (
        (
            WIDTH * point.step / max(steps, losses[-1].step),
            HEIGHT * (high - mean) / (high - low or 1),
        )
        for point, mean in zip(losses, means, strict=True)
    )
    return Curve(" ".join(f"{x:.1f},{y:.1f}" for x, y in places), means[0], means[-1], low, high)
