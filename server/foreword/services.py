"""Everything that lives as long as the server, opened and closed in order."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from foreword.accounts import Account, Keys, removal
from foreword.accounts.directory import Directory
from foreword.backups.holding import held_for_use
from foreword.backups.layout import DATABASE
from foreword.backups.ledger import Ledger
from foreword.backups.swapping import warn_of_former_contents
from foreword.editing.assisting.habits import OpenHabits
from foreword.editing.open_documents import OpenDocuments
from foreword.errors import BadInputError, StorageError
from foreword.extension import Annex, extension
from foreword.mirror import Mirror
from foreword.queries import Queries, Turns
from foreword.references.cabinet import Cabinet
from foreword.settings import Settings
from foreword.store import collections, documents
from foreword.store.database import Database, is_erasure_due
from foreword.store.snapshots import EVERYBODY
from foreword.store.writer import Writer
from foreword.text.document import Document
from foreword.trained.keeper import Keeper
from foreword.trained.lineup import Lineup, Serving
from foreword_models.catalog.shelf import Shelf
from foreword_models.engines import device
from foreword_models.pool import ModelPool

if TYPE_CHECKING:
    from foreword.editing.connection import Connection
    from foreword.remote.fleet import Fleet
    from foreword.sharing.team import Team

logger = logging.getLogger(__name__)


class Services:
    """One database and all that serves it. The extension's own share the models with `home`."""

    annex: Annex
    has_team = False
    """Until there is a second account, none of the code for sharing is loaded."""

    def __init__(self, settings: Settings, folder: Path, home: "Services | None" = None) -> None:
        self.settings, self.folder, self._home = settings, folder, home
        self.fleet: Fleet | None = home.fleet if home else _fleet(settings)
        self.keys = Keys(folder, settings.token)
        self.ledger = Ledger(settings.data, self.keys)
        database = Database(folder / DATABASE)
        self.writer = Writer(database)
        self.directory: Directory = home.directory if home else Directory(self.writer, self.keys)
        self.open_documents = OpenDocuments(self.writer)
        self.open_habits = OpenHabits()
        self._turns: Turns = home._turns if home else Turns()
        self._mirror = Mirror(database, self.writer, self.open_documents, settings.query_threads)
        self.queries = Queries(settings, self._mirror, self._turns, self._derive)
        self.cabinet = Cabinet(self.writer, self.open_documents)
        self.connections: set[Connection] = home.connections if home else set()
        device.prefer(settings.device, settings.compute_type)
        load = self.fleet.load if self.fleet else None
        self.models: ModelPool = (
            home.models if home else ModelPool(Shelf(settings.models), settings.workers, load)
        )
        self.lineup: Lineup = (
            home.lineup if home else Lineup(self.models, settings.trained_in_memory)
        )
        self.trained = Keeper(self.writer, folder, self.lineup)
        self._eraser: asyncio.Task[None] | None = None
        self._erasure_due = False

    @property
    def home(self) -> "Services":
        return self._home or self

    @cached_property
    def team(self) -> "Team":
        from foreword.sharing.team import Team

        return Team(self)

    async def start(self) -> None:
        await self.writer.start()
        await self.writer.run(documents.recover)
        await self.writer.run(collections.recover)
        await self.trained.start()
        if self._home is None:
            self.ledger.begin()
            if self.fleet:
                self.fleet.start()
            await self.directory.load()
            is_anything_shared = await self.writer.run(collections.any_shares)
            self.has_team = len(self.directory.accounts) > 1 or is_anything_shared
            await removal.complete_removals(self)
        if await self.writer.run(is_erasure_due):
            self.erase_soon()

    def serving(self, person: str, document: Document) -> Serving:
        """The model that `assist` names, or the trained one that its project uses."""
        account = self.directory.accounts.get(person) if self._home is None else None
        return self.lineup.serving(account, document)

    async def query(
        self, account: Account, log: str | None, sql: str, max_rows: int, as_text: bool = False
    ) -> bytes:
        services, person = await self.log_of(account, log)
        return await services.queries.run(person, sql, max_rows, as_text)

    async def log_of(self, account: Account, log: str | None) -> tuple["Services", str]:
        """The account's everyday work, or the whole of one of the extension's databases."""
        return (
            (self, account.id) if log is None else (await self.annex.log(account, log), EVERYBODY)
        )

    async def _derive(self, person: str, tables: frozenset[str]) -> None:
        if self.has_team:
            await self.team.adviser.derive(person, tables)
        await extension().derive(self, person, tables)

    async def forget_collections(self, collection_ids: list[str]) -> None:
        """Call after deleting them, or from them, or their shares."""
        for collection_id in collection_ids:
            self.cabinet.forget_collection(collection_id)
        self.erase_soon()
        if self.has_team:
            await self.team.follow_deletion(collection_ids)

    async def erase_now(self) -> None:
        """If that fails, it is tried again soon."""
        self.erase_soon()
        await self._erase_deleted()

    def erase_soon(self, in_snapshots: bool = True) -> None:
        """Call after a deletion. Several in a row share one rewriting of the database."""
        if in_snapshots:
            self._mirror.forget()
        self.trained.follow_soon()
        self._erasure_due = True
        if self._eraser is None or self._eraser.done():
            self._eraser = asyncio.create_task(self._erase())

    async def _erase(self) -> None:
        while self._erasure_due:
            await asyncio.sleep(self.settings.erase_after_seconds)
            self._erasure_due = False
            try:
                await self._erase_deleted()
            except StorageError as error:
                logger.error("Deleted text is not erased yet. %s", error)
                self._erasure_due = True
                await asyncio.sleep(1)

    async def _erase_deleted(self) -> None:
        if self.fleet:
            self.fleet.forget_text()
        await self._mirror.discard_outdated()
        await self.writer.erase_deleted()
        self._mirror.warm_again()
        await self.trained.erased()
        await asyncio.to_thread(self.ledger.flush)

    async def close(self) -> None:
        if self._eraser:
            self._eraser.cancel()
        await self.trained.close()
        self.cabinet.close()
        if self._home is None:
            if self.fleet:
                await self.fleet.close()
            await self.models.close()
        self.open_documents.save_all()
        await self._mirror.close()


def _fleet(settings: Settings) -> "Fleet | None":
    if settings.nats:
        from foreword.remote.fleet import Fleet

        return Fleet(settings)
    if not settings.own_inference:
        raise BadInputError("With own_inference off, only workers suggest. Give --nats URL.")
    return None


@asynccontextmanager
async def open_services(settings: Settings) -> AsyncIterator[Services]:
    with held_for_use(settings.data):
        warn_of_former_contents(settings.data)
        services = Services(settings, settings.data)
        try:
            await services.start()
            async with extension().open(services) as services.annex:
                yield services
        finally:
            await services.close()
