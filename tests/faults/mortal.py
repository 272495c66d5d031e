"""`foreword`, which notes the phases that it is in, and sends itself SIGKILL in one of them."""

import asyncio
import os
import runpy
import signal
import threading
import time
from collections import Counter
from contextlib import contextmanager

PHASES = ("opening", "recovery", "checkpoint", "copying", "swapping", "stopping")
JOURNAL, DOOM = "PHASES_FILE", "KILL_IN_PHASE"
"""The second has a phase, how many of them to pass over, and the seconds from its start."""


def durations(journal):
    """Of each phase, when it last came to its end."""
    lines = (line.split() for line in journal.read_text().splitlines())
    return {words[1]: float(words[2]) for words in lines if words[0] == "ended"}


def phase_at_death(journal):
    under_way = []
    for line in journal.read_text().rpartition("started\n")[2].splitlines():
        what, phase, *_ = line.split()
        under_way.append(phase) if what == "began" else under_way.remove(phase)
    return under_way[-1] if under_way else None


def main():
    from foreword.services import Services
    from foreword.store import documents
    from foreword.store.database import Database
    from foreword.store.writer import Writer

    journal = os.open(os.environ[JOURNAL], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    os.write(journal, b"started\n")
    doomed, passed_over, delay = os.environ.get(DOOM, "none 0 0").split()
    counts = Counter()

    @contextmanager
    def during(phase):
        os.write(journal, f"began {phase}\n".encode())
        if phase == doomed and counts[phase] == int(passed_over):
            threading.Timer(float(delay), os.kill, (os.getpid(), signal.SIGKILL)).start()
        counts[phase] += 1
        began = time.monotonic()
        try:
            yield
        finally:
            os.write(journal, f"ended {phase} {time.monotonic() - began}\n".encode())

    def watched(phase, work):
        async def awaited(*arguments):
            with during(phase):
                return await work(*arguments)

        return awaited if asyncio.iscoroutinefunction(work) else during(phase)(work)

    def checkpoint(*arguments, capture=documents.checkpoint):
        store = capture(*arguments)
        return watched("checkpoint", store) if is_serving() else store

    def is_serving():
        """Recovery saves checkpoints too, on the writer's thread."""
        return threading.current_thread() is threading.main_thread()

    documents.checkpoint = checkpoint
    for phase, owner, name in (
        ("opening", Writer, "start"),
        ("recovery", documents, "recover"),
        ("copying", Database, "copy_live_rows"),
        ("swapping", Database, "erase_deleted"),
        ("stopping", Services, "close"),
    ):
        setattr(owner, name, watched(phase, getattr(owner, name)))
    runpy.run_module("foreword", run_name="__main__")


if __name__ == "__main__":
    main()
