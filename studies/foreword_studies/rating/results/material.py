"""All that an analysis is told of a round, and what it answers with."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

import msgspec
from msgspec import Struct

from foreword_studies.rating.scheme import Mark, Scheme
from foreword_studies.store.rating_tables import Item, Purpose, Rater, Round
from foreword_studies.store.records import Record

Rows = Iterable[tuple[str, dict[str, Any]]]
"""Each with its table's name. A column that is left out is null, and so is NaN."""
R = TypeVar("R", bound=Record)
T = TypeVar("T")


class Answer(Struct, frozen=True, gc=False):
    """A judgement that was given, with its marks."""

    rater: str
    item: int
    marks: tuple[Mark, ...] = ()
    turn: int = 0
    purpose: Purpose = "rating"
    other_item: int | None = None
    shown_label: str | None = None
    correct: bool | None = None
    seconds: float | None = None
    counts: bool = True
    shown_at: datetime | None = None


class Material(Struct, dict=True):
    round: Round
    items: list[Item]
    raters: list[Rater]
    every_answer: list[Answer]
    """Of whatever purpose and whichever rater, by rater and turn. Skipped turns are not here."""
    tables: dict[str, list[dict[str, Any]]] = {}

    @property
    def scheme(self) -> Scheme:
        return self.round.scheme

    @cached_property
    def answers(self) -> list[Answer]:
        """Those that count: first ratings of real items, by raters neither failed nor excluded."""
        return [answer for answer in self.every_answer if answer.counts]

    @cached_property
    def item(self) -> dict[int, Item]:
        return {item.item: item for item in self.items}

    def records(self, kind: type[R]) -> list[R]:
        """Of a table that the analysis `reads`, in no order."""
        return [msgspec.convert(row, kind) for row in self.tables[kind.table]]


def once(derive: Callable[[Material], T]) -> Callable[[Material], T]:
    """Analyses that are given the same material share the result, so none may change it."""

    @wraps(derive)
    def kept(material: Material) -> T:
        if derive.__name__ not in material.__dict__:
            material.__dict__[derive.__name__] = derive(material)
        return cast(T, material.__dict__[derive.__name__])

    return kept
