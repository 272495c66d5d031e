"""Telling one client how far its events are committed."""

from collections import deque
from collections.abc import Callable

from foreword import limits
from foreword.editing.protocol import Ack, Error, Outgoing
from foreword.errors import StorageError
from foreword.store.writer import Writer


class Acknowledger:
    """At most one `ack` and one `error` of its own wait to be sent, however slowly that goes."""

    def __init__(self, writer: Writer, send: Callable[[Outgoing], None]) -> None:
        self.seq = 0
        self._writer, self._send = writer, send
        self._row_ids: deque[int] = deque()
        """Those of the events after `seq`."""
        self._unsent_ack: Ack | None = None
        self._unsent_error: Error | None = None
        self._is_watching = self._is_closed = False

    def must_wait(self) -> bool:
        """Whether the next event has to. If that is for a failing disk, the client is told."""
        if is_full := self._writer.is_full or len(self._row_ids) >= limits.UNACKNOWLEDGED_EVENTS:
            self._watch()
        return is_full

    def expect(self, row_id: int) -> None:
        """Call for each event that uses up a `seq`."""
        self._row_ids.append(row_id)
        self._watch()

    def repeat(self) -> None:
        """For a duplicate. If it is not committed yet, its turn will come."""
        if not self._row_ids:
            self._acknowledge()

    def note_sent(self, message: Outgoing) -> None:
        if message is self._unsent_ack:
            self._unsent_ack = None
        elif message is self._unsent_error:
            self._unsent_error = None

    def close(self) -> None:
        self._is_closed = True

    def _watch(self) -> None:
        if not self._is_watching:
            self._is_watching = True
            self._writer.watch(self._hear)

    def _hear(self, committed_id: int, failure: StorageError | None) -> None:
        self._is_watching = False
        if self._is_closed:
            return
        row_ids, earlier = self._row_ids, self.seq
        while row_ids and row_ids[0] <= committed_id:
            row_ids.popleft()
            self.seq += 1
        if self.seq > earlier:
            self._acknowledge()
        elif failure and not self._unsent_error:
            self._unsent_error = Error(None, "storage", str(failure))
            self._send(self._unsent_error)
        if row_ids:
            self._watch()

    def _acknowledge(self) -> None:
        if self._unsent_ack:
            self._unsent_ack.seq = self.seq
        else:
            self._unsent_ack = Ack(self.seq)
            self._send(self._unsent_ack)
