"""The view's rows, as the plan page and the report both show them."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

QUERY = "SELECT pillar, statement, status, evidence, remedy FROM considers ORDER BY position"


class Point(NamedTuple):
    pillar: str
    statement: str
    status: str
    evidence: str
    remedy: str | None


def by_pillar(points: Sequence[Point]) -> dict[str, list[Point]]:
    return {pillar: list(own) for pillar, own in groupby(points, lambda point: point.pillar)}


def summary(points: Sequence[Point]) -> str:
    counts = Counter(point.status for point in points)
    return (
        f"Of {len(points)} points for a sound human evaluation, met: {counts['met']}; "
        f"not met: {counts['not met']}; cannot be known: {counts['cannot be known']}."
    )
