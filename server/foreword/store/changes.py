"""Changes that wait for a commit. A statement costs about as much for one row as for hundreds, so
those of one kind are stored together."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from duckdb import DuckDBPyConnection

Change = Callable[[DuckDBPyConnection], None]
Store = Callable[[DuckDBPyConnection, list[Any]], None]


@dataclass(frozen=True)
class Batched:
    """It may overtake a batched change of another kind, but no other."""

    store: Store
    """Takes items in the order in which they came."""
    item: object

    def __call__(self, db: DuckDBPyConnection) -> None:
        self.store(db, [self.item])


def make(db: DuckDBPyConnection, changes: Iterable[Change]) -> None:
    for _, stretch in groupby(changes, lambda change: isinstance(change, Batched)):
        batches: dict[Store, list[object]] = {}
        for change in stretch:
            if isinstance(change, Batched):
                batches.setdefault(change.store, []).append(change.item)
            else:
                change(db)
        for store, items in batches.items():
            store(db, items)
