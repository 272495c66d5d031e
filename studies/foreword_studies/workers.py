"""A child process that answers each line of JSON with a line of rows, by table."""

import asyncio
import gc
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TypeVar

import msgspec

from foreword.errors import BadInputError, StorageError
from foreword_models.processes import child_command, lower_priority, lowest_priority

Worker = subprocess.Popen[bytes]
PROBLEM = "problem"
"""In place of tables, the reason why the child refused."""
T = TypeVar("T")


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


async def ask_once(module: str, job: object, purpose: str) -> dict[str, str]:
    """In a child of its own. Its refusal is raised as bad input."""
    with worker(module) as child:
        tables = await asyncio.to_thread(ask, child, msgspec.json.encode(job) + b"\n", purpose)
    if PROBLEM in tables:
        raise BadInputError(msgspec.json.decode(tables[PROBLEM]))
    return tables


def serve(kind: type[T], work: Callable[[T], Mapping[str, object]]) -> None:
    """The child's side, until the parent closes the pipe."""
    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # A library may print.
    spare_the_collector()
    for line in sys.stdin.buffer:
        tables = work(msgspec.json.decode(line, type=kind))
        # What is left to the hook is NumPy's.
        answers.write(msgspec.json.encode(tables, enc_hook=lambda value: value.tolist()) + b"\n")
        answers.flush()


def spare_the_collector() -> None:
    """Rows make no cycles, and by default they would be searched for those over and over."""
    gc.set_threshold(200_000)


def _bury(child: Worker) -> None:
    """Closes its pipes and waits for it."""
    with suppress(OSError), child:
        pass
