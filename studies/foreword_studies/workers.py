"""A child process that answers each line of JSON with a line of rows, by table."""

import asyncio
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from foreword.errors import StorageError
from foreword_models.processes import child_command, lower_priority, lowest_priority

Worker = subprocess.Popen[bytes]


@contextmanager
def worker(module: str, is_ahead: bool = False) -> Iterator[Worker]:
    child = subprocess.Popen(
        child_command(module),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    try:
        (lowest_priority if is_ahead else lower_priority)(child.pid)
        yield child
    finally:
        child.kill()
        asyncio.get_running_loop().run_in_executor(None, _bury, child)


def ask(child: Worker, line: bytes, purpose: str) -> dict[str, str]:
    """Blocks. Each table's rows stay JSON, for DuckDB to read."""
    assert child.stdin
    assert child.stdout
    try:
        child.stdin.write(line)
        child.stdin.flush()
        tables = msgspec.json.decode(child.stdout.readline(), type=dict[str, msgspec.Raw])
    except (OSError, ValueError):  # Which covers a closed pipe, and an answer cut short.
        problem = f"The process that works out {purpose} stopped. The server's log may say why."
        raise StorageError(problem) from None
    return {table: bytes(rows).decode() for table, rows in tables.items()}


def _bury(child: Worker) -> None:
    """Closes its pipes and waits for it."""
    with suppress(OSError), child:
        pass
