"""Running a person's SQL where it can harm nothing: in a child process that is watched."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil

from foreword.errors import BadInputError
from foreword.store import query_process
from foreword_models.processes import child_command, lower_priority

WATCH_SECONDS = 0.01


def child_environment() -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if not (name.startswith("FOREWORD_") or name.endswith("_TOKEN"))
    }
    return kept | {"OPENBLAS_NUM_THREADS": "1"}


def run_query(
    job: query_process.Job, adopt: "Callable[[subprocess.Popen[bytes]], None]" = lambda _: None
) -> bytes:
    """Blocks. Returns the result as JSON."""
    child = subprocess.Popen(
        child_command(query_process.__name__),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=child_environment(),
    )
    adopt(child)
    breaches: list[str] = []
    watcher = threading.Thread(target=_watch, args=(child, job, breaches))
    watcher.start()
    output, _ = child.communicate(msgspec.json.encode(job))
    watcher.join()
    if child.returncode == 0:
        return output
    if child.returncode == query_process.REFUSED and not breaches:
        raise BadInputError(output.decode(errors="replace"))
    breach = breaches[0] if breaches else f"it needed more than {job.memory_mb} MB, or crashed"
    raise BadInputError(f"The query was stopped: {breach}. Narrow it with WHERE or LIMIT.")


def _watch(child: "subprocess.Popen[bytes]", job: query_process.Job, breaches: list[str]) -> None:
    """DuckDB's own memory limit is not a cap, so the process is measured from outside."""
    memory_mb, seconds, file = job.memory_mb, job.seconds, Path(job.file)
    deadline, ceiling = time.monotonic() + seconds, memory_mb * 2**20
    with suppress(psutil.Error):
        process = psutil.Process(child.pid)
        lower_priority(child.pid)
        if sys.platform == "linux":
            with suppress(psutil.AccessDenied, ValueError):
                process.rlimit(psutil.RLIMIT_DATA, (2 * ceiling, 2 * ceiling))
        while child.returncode is None and not breaches:
            # In a virtual environment on Windows, Python runs as a child of its launcher.
            family = [process, *(process.children() if sys.platform == "win32" else ())]
            if time.monotonic() > deadline:
                breaches.append(f"it took more than {seconds:g} seconds")
            elif sum(member.memory_info().rss for member in family) > ceiling:
                breaches.append(f"it needed more than {memory_mb} MB")
            elif job.file and _size(file) > job.max_bytes:
                breaches.append(f"its result had more than {job.max_bytes // 2**20:,} MB")
            else:
                time.sleep(WATCH_SECONDS)
    if breaches:
        child.kill()


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:  # It is not there yet, or a deletion has erased it.
        return 0
