"""Working out agreement when its tables are about to be read, if the coding has changed."""

import asyncio
from collections.abc import Collection
from weakref import WeakKeyDictionary

from foreword.errors import StorageError
from foreword.mirror import ATTEMPTS
from foreword.services import Services
from foreword.workspaces import OVERTAKEN
from foreword_studies.store.coding import agreement
from foreword_studies.workers import ask, worker

_TURNS: WeakKeyDictionary[Services, asyncio.Lock] = WeakKeyDictionary()


async def bring_up_to_date(services: Services, tables: Collection[str] = agreement.TABLES) -> None:
    writer = services.writer
    if set(tables).isdisjoint(agreement.TABLES) or not await writer.run(agreement.is_in_use):
        return
    async with _TURNS.setdefault(services, asyncio.Lock()):
        for _ in range(ATTEMPTS):
            await writer.run(agreement.claim)
            if not (reading := await writer.read(agreement.read)):
                return
            with worker("foreword_studies.coding.agreement.worker") as child:
                rows = await asyncio.to_thread(ask, child, reading.line, "coders' agreement")
            if await writer.run(agreement.store, reading.stamp, rows):
                return
    raise StorageError(OVERTAKEN)
