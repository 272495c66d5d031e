"""The one writer. Rows wait briefly to share a commit, and all work happens in order."""

import asyncio
import logging
import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Concatenate, Literal, ParamSpec, TypeVar

import duckdb
from duckdb import DuckDBPyConnection

from foreword import metrics
from foreword.errors import StorageError
from foreword.store import changes
from foreword.store.changes import Change
from foreword.store.database import Database
from foreword.text.log import LOGS, Event, Row

logger = logging.getLogger(__name__)

GATHER_SECONDS = 0.02
"""Also keeps the commit clear of the suggestion that the same key is waiting for."""
LAZY_SECONDS = 0.15
"""A commit costs as much CPU for one row as for hundreds, so key events wait for an edit."""
RETRY_SECONDS = 1.0
MAX_QUEUED_ROWS = 20_000
"""Past this, sockets wait. It is over a second's worth from 500 people."""
CROWD_ROWS, CROWD_SECONDS = 100, 10
"""After a commit of so many rows, there is a crowd for so long."""
CROWD_GATHER_SECONDS = 0.06
"""Each commit costs an acknowledgement for each typist, and that time is better spent on keys."""
ERASING_ATTEMPTS = 5
_OF_THE_MACHINE = (OSError, duckdb.IOException, duckdb.OutOfMemoryException, duckdb.FatalException)
_LAZY_EVENTS = ("keydown", "keyup", "shown", "clock")

P = ParamSpec("P")
T = TypeVar("T")
Table = Literal["events", "answers", "beliefs"]
Watcher = Callable[[int, StorageError | None], None]
"""Takes the last id that is committed, and the failure if the latest attempt failed."""
Entry = tuple[int, Table | Change, Row | tuple[()]]


class Writer:
    """It never refuses a row: sockets wait while it `is_full`. A failed commit's rows stay."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._thread = ThreadPoolExecutor(1, "store")
        self._queue: deque[Entry] = deque()
        self._last_id = self._committed_id = 0
        self._failure: StorageError | None = None
        self._retrying = self._is_closed = False
        self._crowded_until = 0.0
        self._watchers: list[Watcher] = []
        self._urgent = asyncio.Event()
        self._erasing = asyncio.Lock()
        self._flusher: asyncio.Task[None] | None = None

    async def start(self) -> None:
        self._last_id = self._committed_id = await self.run(_last_row_id)

    def append(self, table: Table, row: Row) -> int:
        """Queue a row, and return the id that gives its place in the log."""
        if isinstance(row, Event) and row.type not in _LAZY_EVENTS:
            self._urgent.set()
        return self._enqueue(table, row)

    def reserve(self, count: int) -> int:
        """For rows that are stored in bulk. They may have so many ids after the one returned."""
        self._last_id += count
        return self._last_id - count

    def defer(self, change: Change) -> None:
        """Queue a change, to be committed with the rows before it. It must be safe to repeat."""
        self._enqueue(change, ())

    @property
    def is_full(self) -> bool:
        return len(self._queue) >= MAX_QUEUED_ROWS

    def watch(self, watcher: Watcher) -> None:
        """It is called once, after the next attempt to commit."""
        self._watchers.append(watcher)
        self._flush_soon()

    async def run(
        self,
        work: Callable[Concatenate[DuckDBPyConnection, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Call `work` in a transaction, once all that is queued has been committed."""

        def transact() -> T:
            with self._database.transaction() as connection:
                return work(connection, *args, **kwargs)

        return await self._after_commit(transact)

    async def read(
        self,
        work: Callable[Concatenate[DuckDBPyConnection, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Like `run`, for a long read. It has its own thread and cursor, so commits go on."""

        def on_own_cursor() -> T:
            with self._database.reader() as cursor:
                return work(cursor, *args, **kwargs)

        await self.commit_now()
        with _as_storage_error():
            return await asyncio.to_thread(self._database.with_room, on_own_cursor)

    async def commit_now(self) -> None:
        """Commit all that is queued, without waiting for more rows to share the commit."""
        await self._after_commit(lambda: None)

    async def erase_deleted(self) -> None:
        """Commits go on while the rows are copied, unless that is overtaken again and again."""
        database = self._database
        async with self._erasing:
            for attempts_left in reversed(range(ERASING_ATTEMPTS)):
                if not await self._after_commit(database.note_erasing):
                    return
                with _as_storage_error():
                    await asyncio.to_thread(database.with_room, database.copy_live_rows)
                if await self._after_commit(partial(database.erase_deleted, not attempts_left)):
                    return

    async def close(self) -> None:
        if self._flusher:
            self._flusher.cancel()
        with suppress(StorageError):  # Browsers still have what was not acknowledged.
            await self.erase_deleted()
        self._is_closed = True
        self._thread.submit(self._database.close)
        self._thread.shutdown()

    def _enqueue(self, target: Table | Change, row: Row | tuple[()]) -> int:
        self._last_id += 1
        self._queue.append((self._last_id, target, row))
        self._flush_soon()
        return self._last_id

    def _flush_soon(self) -> None:
        if self._flusher is None or self._flusher.done():
            self._flusher = asyncio.create_task(self._flush())

    async def _flush(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(LAZY_SECONDS):
                    await self._urgent.wait()
            is_crowded = time.monotonic() < self._crowded_until
            gathering = CROWD_GATHER_SECONDS if is_crowded else GATHER_SECONDS
            await asyncio.sleep(RETRY_SECONDS if self._failure else gathering)
            self._urgent.clear()
            try:
                await self.commit_now()
                self._failure = None
            except StorageError as error:
                metrics.FAILED_COMMITS.inc()
                if self._failure is None:
                    logger.error("%s", error)
                self._failure = error
            watchers, self._watchers = self._watchers, []
            for watcher in watchers:
                watcher(self._committed_id, self._failure)
            if self._is_closed or not (self._queue or self._watchers):
                return

    async def _after_commit(self, work: Callable[[], T]) -> T:
        def in_order() -> T:
            self._database.with_room(self._commit_queue)
            return self._database.with_room(work)

        if self._is_closed:
            raise StorageError("The database has been closed. It may have been deleted.")
        with _as_storage_error():
            return await asyncio.get_running_loop().run_in_executor(self._thread, in_order)

    def _commit_queue(self) -> None:
        entries = self._queue.copy()
        if not entries:
            return
        counts, now = {}, time.monotonic()
        if len(entries) >= CROWD_ROWS:
            self._crowded_until = now + CROWD_SECONDS
        with metrics.COMMITS.time(), self._database.transaction() as connection:
            self._database.note_crowd(now < self._crowded_until)
            # A commit can reach the disk and still report failure.
            stored = _last_row_id(connection) if self._retrying else 0
            self._retrying = True
            for table in LOGS:
                rows = [
                    (id, *row) for id, target, row in entries if target == table and id > stored
                ]
                if rows:
                    counts[table] = len(rows)
                    with connection.appender(table) as appender:
                        appender.append_rows(rows)
            changes.make(connection, [target for _, target, _ in entries if callable(target)])
        for table, count in counts.items():
            metrics.ROWS.labels(table).inc(count)
        self._retrying = False
        self._committed_id = entries[-1][0]  # First, since an empty queue ends the flusher.
        for _ in entries:
            self._queue.popleft()


@contextmanager
def _as_storage_error() -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, OSError) as error:
        # Participants read this too, and have no business with the server's folders.
        cause = re.sub(r"""(["'])[^"']*[/\\]""", r"\1", str(error).partition("\n")[0])
        if not isinstance(error, _OF_THE_MACHINE):
            cause = type(error).__name__  # Its message may quote a row.
        raise StorageError(f"The database failed ({cause}). Is the disk full?") from error


def _last_row_id(connection: DuckDBPyConnection) -> int:
    newest = ", ".join(f"(SELECT max(id) FROM {log})" for log in LOGS)
    return int(connection.execute(f"SELECT greatest({newest}, 0)").fetchall()[0][0])
