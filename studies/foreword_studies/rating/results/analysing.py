"""Running the analyses whose tables are about to be read, on the rounds that have changed."""

import asyncio
from collections import defaultdict
from collections.abc import Collection
from contextlib import ExitStack
from functools import cache
from weakref import WeakKeyDictionary

from foreword.errors import StorageError
from foreword.mirror import ATTEMPTS
from foreword.services import Services
from foreword.workspaces import OVERTAKEN
from foreword_studies.rating.results.analyses import ANALYSES, Analysis
from foreword_studies.store import analysed
from foreword_studies.workers import Worker, ask, worker

_TURNS: WeakKeyDictionary[Services, dict[Analysis, asyncio.Lock]] = WeakKeyDictionary()
"""One for each analysis, so that a slow one holds up nobody who asks for another."""


async def bring_up_to_date(
    services: Services, tables: Collection[str], round_id: str | None = None
) -> None:
    """Afterwards these tables reflect every answer that was stored before. In all rounds or one."""
    writer, turns = services.writer, _TURNS.setdefault(services, defaultdict(asyncio.Lock))
    reading: analysed.Reading | None = None
    with ExitStack() as stack:

        @cache
        def child() -> Worker:
            return stack.enter_context(worker("foreword_studies.rating.results.worker"))

        async def analyse(analysis: Analysis, due: str) -> None:
            nonlocal reading
            for _ in range(ATTEMPTS):
                await writer.run(analysed.claim, analysis, due)
                sent = reading
                if not (reading := await writer.read(analysed.read, analysis, due, sent)):
                    return
                material = b"null" if reading is sent else reading.material
                line = b'["%b",%b]\n' % (analysis.module.encode(), material)
                rows = await asyncio.to_thread(ask, child(), line, "results")
                if await writer.run(analysed.store, analysis, due, reading.stamp, rows):
                    return
            raise StorageError(OVERTAKEN)

        for analysis in ANALYSES:
            if any(table in tables for table in analysis.tables):
                async with turns[analysis]:
                    for due in await writer.read(analysed.due, analysis, round_id):
                        await analyse(analysis, due)
