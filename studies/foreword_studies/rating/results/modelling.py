"""The mixed model that a round's ratings call for. Like a study's, it never looks at the scores."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from foreword_studies.reporting.choosing import (
    FEWEST_ITEMS,
    Columns,
    Model,
    NoModel,
    estimable,
    has_slope,
    recurs,
)

FEWEST_TEXTS = 5
CROSSED = ("author", "source", "rater")


def for_scores(columns: Columns) -> Model | NoModel:
    """`condition` and `text`, and any of CROSSED."""
    conditions = columns["condition"]
    texts = Counter(name for name, _ in set(zip(conditions, columns["text"], strict=True)))
    name, size = min(texts.items(), key=lambda each: (each[1], each[0]))
    if size < FEWEST_TEXTS:
        return NoModel(f"Each system needs {FEWEST_TEXTS} rated texts, and “{name}” has {size}.")
    groups, few = {"text": columns["text"]}, []
    for name in filter(columns.__contains__, CROSSED):
        if len(set(columns[name])) < FEWEST_ITEMS:
            few.append(name)
            continue
        groups[name] = columns[name]
        if has_slope(columns[name], conditions):
            groups[f"{name}:condition"] = list(zip(columns[name], conditions, strict=True))
    fixed, confounded, _ = estimable(columns, few)
    confounded += tuple(name for name in groups if is_same(groups[name], conditions))
    if hidden := [name for name in confounded if name != "author"]:
        return NoModel(f"The system changes only with the {hidden[0]}, so either may be the cause.")
    groups = {name: values for name, values in groups.items() if name not in confounded}
    return Model("score", ("condition", *fixed), _random(groups))


def for_pairs(columns: Columns) -> Model | NoModel:
    """Of two systems. Each row says which of two texts was preferred, and the rest are groups."""
    if (pairs := len(set(columns["pair"]))) < FEWEST_TEXTS:
        return NoModel(f"Two systems must meet in {FEWEST_TEXTS} pairs, and these met in {pairs}.")
    groups = {name: each for name, each in columns.items() if len(set(each)) >= FEWEST_ITEMS}
    return Model("score", ("1",), _random(groups))


def _random(groups: Columns) -> tuple[str, ...]:
    """Two that divide the rows alike cannot be told apart, so the first stands for both."""
    kept: dict[str, Sequence[Any]] = {}
    for name, values in groups.items():
        if recurs(values) and not any(is_same(values, other) for other in kept.values()):
            kept[name] = values
    return tuple(f"(1 | {name})" for name in kept)


def is_same(one: Sequence[Any], other: Sequence[Any]) -> bool:
    return len(set(one)) == len(set(other)) == len(set(zip(one, other, strict=True)))
