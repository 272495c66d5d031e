"""The model that a design calls for. Pure.

It reads the design from the rows themselves, so it serves a plan, a study with dropouts or several
versions, and imported logs alike. It never looks at the outcome's values.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

Columns = Mapping[str, Sequence[Any]]
"""`participant` and `condition`, and any of `segment`, `task`, `log_length`, `position` and
`version`. Each row is one observation, and nothing is null."""

FEWEST_PEOPLE, FEWEST_IN_A_CONDITION = 6, 3
FEWEST_ITEMS = 5
"""A variance cannot be estimated from fewer texts, so each gets a fixed effect."""
FEWEST_SPARE_ROWS = 3
PERSON, SLOPE = "(1 | participant)", "(1 + condition | participant)"
PLAIN_SLOPE = "(1 | participant:condition)"
"""A person's own effect of each condition, with one variance for all and no correlation."""
_NUMERIC = ("log_length", "position")


class NoModel(NamedTuple):
    reason: str


class Model(NamedTuple):
    response: str
    fixed: tuple[str, ...]
    random: tuple[str, ...]
    """Empty if each person has one row: that is an ordinary linear model."""
    confounded: tuple[str, ...] = ()
    """What varies only together with the condition, so that its effect is in the condition's."""

    @property
    def formula(self) -> str:
        return f"{self.response} ~ {' + '.join(self.fixed + self.random)}"

    def simpler(self, flat: Collection[str]) -> "Model | None":
        """What to fit after a singular fit, in which the groups `flat` had no variance.

        The slope's correlation goes first, and then each term without variance, which changes no
        estimate. A slope with variance is never given up, since that would raise false alarms.
        One term for participants stays: if only that is left to go, there is none.
        """
        if SLOPE in self.random:
            return self._replace(random=(PERSON, PLAIN_SLOPE, *self.random[1:]))
        gone = {f"(1 | {group})" for group in flat}
        if PLAIN_SLOPE in gone or PLAIN_SLOPE not in self.random:
            gone -= {PERSON}
        kept = tuple(term for term in self.random if term not in gone)
        return self._replace(random=kept) if kept != self.random else None


def choose_model(columns: Columns, response: str) -> Model | NoModel:
    people, conditions = columns["participant"], columns["condition"]
    meetings = Counter(zip(people, conditions, strict=True))
    sizes = Counter(condition for _, condition in meetings)
    if reason := too_few(len(set(people)), sizes):
        return NoModel(reason)

    item = "segment" if "segment" in columns else "task"
    items = columns.get(item, ())
    repeats = len(set(people)) < len(people)
    random = [PERSON] if repeats else []
    if repeats and has_slope(people, conditions):
        random = [SLOPE] if len(sizes) == 2 else [PERSON, PLAIN_SLOPE]
    wanted = ["log_length", "position", "version"]
    if repeats and recurs(items) and len(set(items)) >= FEWEST_ITEMS:
        random.append(f"(1 | {item})")
        if item == "segment" and has_slope(items, conditions):
            random.append("(1 | segment:condition)")
    elif recurs(items):
        wanted.insert(0, item)

    fixed, confounded, rank = estimable(columns, [name for name in wanted if name in columns])
    if len(people) - rank < FEWEST_SPARE_ROWS:
        return NoModel(f"The data are too few: {len(people)} observations for {rank} coefficients.")
    return Model(response, ("condition", *fixed), tuple(random), confounded)


def too_few(people: int, sizes: Counter[Any]) -> str | None:
    if people and len(sizes) < 2:
        return "There is only one condition, so there is nothing to compare."
    if people < FEWEST_PEOPLE:
        return f"The data are too few: a comparison needs {FEWEST_PEOPLE} people, and has {people}."
    name, size = min(sizes.items(), key=lambda each: (each[1], each[0]))
    if size < FEWEST_IN_A_CONDITION:
        needs = f"each condition needs {FEWEST_IN_A_CONDITION} people"
        return f"The data are too few: {needs}, and {name} has {size}."
    return None


def recurs(groups: Sequence[Any]) -> bool:
    """Enough of them come again to tell their variance from the residual's."""
    return sum(count > 1 for count in Counter(groups).values()) >= min(3, len(set(groups)) or 1)


def has_slope(groups: Sequence[Any], conditions: Sequence[Any]) -> bool:
    """Several of them meet several conditions, and one of those more than once."""
    rows = Counter(groups)
    met = Counter(group for group, _ in set(zip(groups, conditions, strict=True)))
    return sum(rows[group] > count > 1 for group, count in met.items()) >= FEWEST_IN_A_CONDITION


def estimable(columns: Columns, wanted: list[str]) -> tuple[list[str], tuple[str, ...], int]:
    """The terms that add all of their columns to the rank, and those that hide the condition."""

    def matrix(name: str) -> Any:
        if name in _NUMERIC:
            return np.asarray(columns[name], float)[:, None]
        levels, codes = np.unique(np.asarray(columns[name], str), return_inverse=True)
        return np.eye(len(levels))[codes, 1:]

    def rank(*parts: Any) -> int:
        return int(np.linalg.matrix_rank(np.hstack(parts)))

    condition, others = matrix("condition"), np.ones((len(columns["condition"]), 1))
    fixed, confounded = [], []
    for name in wanted:
        more = np.hstack([others, matrix(name)])
        if not matrix(name).size or rank(more) < more.shape[1]:
            continue
        if rank(more, condition) < more.shape[1] + condition.shape[1]:
            confounded.append(name)
        else:
            fixed.append(name)
            others = more
    return fixed, tuple(confounded), others.shape[1] + condition.shape[1]
