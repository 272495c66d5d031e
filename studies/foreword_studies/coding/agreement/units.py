"""The units on which coders are compared, with the codes that each coder gave them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

SLICE_MS = 10_000
BLOCK_MS = 60_000
"""Neighbours in a replay are coded alike, so an interval draws them together."""


class Code(Struct):
    id: str
    parent: str | None
    since: int
    """In microseconds, as `Mark.at_us` is."""


class Place(Struct, frozen=True):
    remark: str | None
    began_ms: int | None
    ended_ms: int | None


class Given(Place, frozen=True):
    coder: str
    code: str


class Mark(Struct):
    coder: str
    at_us: int


class Sheet(Struct):
    """One material, with the work of those who have marked it as done."""

    id: str
    participant_id: str | None
    began_ms: int | None
    ended_ms: int | None
    done: list[Mark]
    remarks: list[Place]
    codings: list[Given]


class Work(Struct):
    sheets: list[Sheet]
    codes: list[Code]


class Unit(NamedTuple):
    sheet: Sheet
    place: Place
    codes: dict[str, set[str]]
    """By coder."""

    @property
    def block(self) -> str:
        began = self.place.began_ms
        within = self.place.remark if began is None else began // BLOCK_MS
        return f"{self.sheet.id} {within}"


def remarks(sheet: Sheet) -> Iterator[Unit]:
    """A remark has the codes that it was given, and those of stretches that cover its middle."""
    named, stretches = defaultdict(list), []
    for given in sheet.codings:
        named[given.remark].append(given)
        if given.remark is None and given.began_ms is not None and given.ended_ms is not None:
            stretches.append((given.began_ms, given.ended_ms, given))
    for place in sheet.remarks:
        found = named[place.remark]
        if place.began_ms is not None and place.ended_ms is not None:
            middle = (place.began_ms + place.ended_ms) / 2
            found = found + [given for began, ended, given in stretches if began <= middle <= ended]
        yield _unit(sheet, place, found)


def slices(sheet: Sheet) -> Iterator[Unit]:
    """A slice has the codes of all that overlaps it."""
    if sheet.began_ms is None or sheet.ended_ms is None:
        return
    count = max(1, -((sheet.began_ms - sheet.ended_ms) // SLICE_MS))
    found: list[list[Given]] = [[] for _ in range(count)]
    for given in sheet.codings:
        if given.began_ms is not None and given.ended_ms is not None:
            # A replay can reach a little past its task, by its sound.
            first, last = (
                min(max((time - sheet.began_ms) // SLICE_MS, 0), count - 1)
                for time in (given.began_ms, max(given.began_ms, given.ended_ms - 1))
            )
            for number in range(first, last + 1):
                found[number].append(given)
    for number, given_here in enumerate(found):
        began = sheet.began_ms + number * SLICE_MS
        yield _unit(sheet, Place(None, began, began + SLICE_MS), given_here)


def _unit(sheet: Sheet, place: Place, found: list[Given]) -> Unit:
    codes: dict[str, set[str]] = {mark.coder: set() for mark in sheet.done}
    for given in found:
        codes[given.coder].add(given.code)
    return Unit(sheet, place, codes)
