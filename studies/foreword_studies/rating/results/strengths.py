"""Bradley-Terry strengths of the texts, and of the systems that made them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from foreword_models.aggregation.bradley_terry import bradley_terry
from foreword_studies.rating.results.ballots import Ballot, ballots_of
from foreword_studies.rating.results.material import Material, Rows


def analyse(material: Material) -> Rows:
    numbers = {item.item: str(item.item) for item in material.items}
    systems = {item.item: item.system for item in material.items if item.system}
    for criterion, ballots in ballots_of(material).items():
        for name, row in _fit(ballots, numbers, pairs_weigh_equally=False):
            yield "item_strengths", row | {"criterion": criterion, "item": int(name)}
        for name, row in _fit(ballots, systems, pairs_weigh_equally=True):
            yield "system_strengths", row | {"criterion": criterion, "system": name}


def _fit(
    ballots: list[Ballot], names: Mapping[Any, str], pairs_weigh_equally: bool
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Close pairs get further raters, whose votes would otherwise draw the systems together."""
    votes = Counter(each.unit for each in ballots)
    winners, losers, tied, weights = [], [], [], []
    for unit, _, label in ballots:
        one, other = names.get(unit.item), names.get(unit.other_item)
        if one and other and one != other:
            winners.append(other if label == "second" else one)
            losers.append(one if label == "second" else other)
            tied.append(label == "tie")
            weights.append(1 / votes[unit])
    for each in bradley_terry(winners, losers, tied, weights if pairs_weigh_equally else None):
        yield each.item, each._asdict() | {"league": each.group}
