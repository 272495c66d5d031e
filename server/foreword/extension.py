"""What another package adds to the server. It is found through one entry point."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import click

if TYPE_CHECKING:
    from foreword.accounts import Account
    from foreword.backups.ledger import Line
    from foreword.backups.since import Since
    from foreword.services import Services
    from foreword.store.workshop import Connection

GROUP = "foreword.extension"


class Annex(Protocol):
    """What the extension keeps for as long as the server runs."""

    @property
    def is_in_use(self) -> bool:
        """It has a database of its own."""

    async def log(self, account: "Account", name: str) -> "Services":
        """One of its own databases, if this account may query it."""

    async def heading(self, account: "Account", name: str) -> dict[str, Any]:
        """For a page about that database: a template as `heading`, and what it needs."""

    async def copy(self, name: str, target: Path) -> None:
        """For a backup: the live rows of the database in the folder of that name."""


class Keeping(NamedTuple):
    """The extension's part of the data folder."""

    folder_name: str
    """Under this, each of its databases has a folder."""
    other_names: tuple[str, ...]
    folders: Callable[[Path], list[Path]]
    """Those of its databases that last, given the data folder."""
    withdrawals: Callable[[Path], list["Line"]]
    """What those that can still be read know of the ledger's lines."""
    leave_out: Callable[["Services", "Since"], Awaitable[None]]
    """In a restored folder."""


async def _derive_nothing(services: "Services", person: str, tables: frozenset[str]) -> None:
    pass


@dataclass(frozen=True)
class Extension:
    """Loading it must be quick, since every command does. So its functions import late."""

    commands: Sequence[click.Command]
    routes: Mapping[str, Callable[[], list[Any]]]
    """In groups, each under a regular expression that matches the start of all its paths."""
    public_paths: tuple[str, ...]
    """Routes that start so are open to anybody, and check for themselves who is asking."""
    open: Callable[["Services"], AbstractAsyncContextManager[Annex]]
    migrations: Sequence[str]
    """For its tables, which every database has."""
    views: str
    tables: Sequence[str]
    """Those that queries may see."""
    keeping: Keeping
    derived_tables: Sequence[str] = ()
    """Those of them that are worked out from one document at a time, and go when it does. The
    first has one row for each `document_id`, which changes whenever its rows in the others do."""
    derive: Callable[["Services", str, frozenset[str]], Awaitable[None]] = _derive_nothing
    """Brings derived tables up to date, given who asks and the tables that their query reaches."""
    complete: Callable[["Connection", str], None] = lambda db, stored_view: None
    """Puts in one batch of a stored view what only Python can work out. Runs in a child process."""
    packages: Sequence[Path] = ()
    """Where that code lies. A change in it ends the snapshots that were kept."""


@cache
def extension() -> Extension:
    [point] = distribution("foreword").entry_points.select(group=GROUP)
    found: Extension = point.load()
    return found
