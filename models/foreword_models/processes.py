"""Child processes that must not slow anybody's typing."""

import os
import sys
from contextlib import suppress

import psutil


def child_command(module: str, *arguments: str) -> list[str]:
    """`-P` keeps files in the working folder from standing in for modules."""
    return [sys.executable, "-P", "-m", "foreword_models.child", module, *arguments]


def lower_priority(pid: int | None = None) -> None:
    """That of this process, if no other is named. One that has ended needs none."""
    with suppress(psutil.Error):
        psutil.Process(pid).nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))


def lowest_priority(pid: int | None = None) -> None:
    """On Linux, it then runs only on a core that nothing else wants, and gives way at once."""
    with suppress(psutil.Error, OSError):
        process = psutil.Process(pid)
        process.nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
        if sys.platform == "linux":
            os.sched_setscheduler(process.pid, os.SCHED_IDLE, os.sched_param(0))
