"""Keeping the derived tables current: before a query that reads them, and ahead of time."""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import version
from itertools import chain
from weakref import WeakKeyDictionary

from foreword.errors import StorageError
from foreword.services import Services
from foreword.store.snapshots import EVERYBODY
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.store import derived
from foreword_studies.store.derived import Due
from foreword_studies.store.schema import DERIVED_TABLES
from foreword_studies.workers import ask, worker

logger = logging.getLogger(__name__)
VERSION = 1
"""Raise it when the same document would give other rows."""
BATCH_SIZE = 40_000
"""In words and changes. It bounds the memory, and how long storing keeps the writer busy."""
WORTH_A_PROCESS = 20_000
"""Less than this is left until a query asks, which then waits about a second."""


class Deriver:
    def __init__(self) -> None:
        self._turns: WeakKeyDictionary[Services, asyncio.Lock] = WeakKeyDictionary()
        self._handed_in: WeakKeyDictionary[Services, int] = WeakKeyDictionary()
        """How many tasks had ended when the last work ahead was complete."""
        self._ahead: tuple[Services, asyncio.Task[None]] | None = None

    async def bring_up_to_date(
        self, services: Services, person: str, tables: frozenset[str]
    ) -> None:
        """If any of these tables is derived."""
        if tables.isdisjoint(DERIVED_TABLES):
            return
        # A process at the lowest priority may never get its turn, and cannot be raised again.
        if self._ahead and self._ahead[0] is services:
            self._ahead[1].cancel()
        async with self._turn(services):
            services.open_documents.save_all()
            await _derive(services, person, is_ahead=False)

    def work_ahead(self, fieldwork: Fieldwork) -> None:
        """Call now and then. It starts on what has been handed in, for one study at a time."""
        services = fieldwork.services
        if (self._ahead and not self._ahead[1].done()) or self._turn(services).locked():
            return
        ended = sum(bool(run.ended_at) for runs in fieldwork.runs.values() for run in runs.values())
        if ended != self._handed_in.get(services, 0):
            self._ahead = services, asyncio.create_task(self._get_ahead(services, ended))

    async def close(self) -> None:
        if self._ahead:
            self._ahead[1].cancel()
            await asyncio.wait([self._ahead[1]])

    async def _get_ahead(self, services: Services, ended: int) -> None:
        async with self._turn(services):
            try:
                await _derive(services, EVERYBODY, is_ahead=True)
            except StorageError as error:  # The next query tries again, and tells its asker.
                logger.warning("Measures could not be worked out ahead. %s", error)
        self._handed_in[services] = ended

    def _turn(self, services: Services) -> asyncio.Lock:
        return self._turns.setdefault(services, asyncio.Lock())


async def _derive(services: Services, person: str, is_ahead: bool) -> None:
    writer, dictionaries = services.writer, services.settings.dictionaries
    added = sorted(path.name for path in dictionaries.glob("*.dic"))
    recipe = "|".join([f"version:{VERSION}", _software(), *added])
    due = await writer.read(derived.due, recipe, person, is_ahead)
    if not due or (is_ahead and sum(each.size for each in due) < WORTH_A_PROCESS):
        return
    batches = _batches(due)

    async def take_batches() -> None:
        if not (first := next(batches, None)):
            return
        with worker("foreword_studies.measures.worker", is_ahead) as child:
            for documents in chain([first], batches):
                batch = await writer.read(derived.read, documents, str(dictionaries))
                tables = await asyncio.to_thread(ask, child, batch.materials, "measures")
                await writer.run(derived.store, recipe, batch, tables)

    cores = 1 if is_ahead else services.settings.query_threads
    takers = [asyncio.create_task(take_batches()) for _ in range(cores)]
    try:
        await asyncio.gather(*takers)
    finally:
        for taker in takers:
            taker.cancel()


def _batches(due: Sequence[Due]) -> Iterator[list[Due]]:
    batch, size = [], 0
    for document in due:
        batch.append(document)
        size += document.size + 1
        if size >= BATCH_SIZE or document is due[-1]:
            yield batch
            batch, size = [], 0


@cache
def _software() -> str:
    return "|".join(f"{name}:{version(name)}" for name in ("foreword", "sacrebleu"))
