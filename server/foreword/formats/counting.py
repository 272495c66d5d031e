"""Refusing a file that is too long, before all of it has been read."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from foreword import limits
from foreword.errors import BadInputError

T = TypeVar("T")


def check_count(units: int) -> None:
    if units > limits.SOURCE_SEGMENTS:
        raise BadInputError(f"A job may have {limits.SOURCE_SEGMENTS:,} segments. Split it.")


def within_limit(units: Iterable[T]) -> Iterator[T]:
    for count, unit in enumerate(units, 1):
        check_count(count)
        yield unit
