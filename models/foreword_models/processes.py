"""Child processes that must not slow anybody's typing."""

import sys
from contextlib import suppress

import psutil


def child_command(module: str, *arguments: str) -> list[str]:
    """`-P` keeps files in the working folder from standing in for modules."""
    return [sys.executable, "-P", "-m", module, *arguments]


def lower_priority(process: psutil.Process) -> None:
    with suppress(psutil.Error):
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
