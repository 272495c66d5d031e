"""Feeds one reader, and sorts what comes of it: accepted, refused, or a fault."""

import random
import re
import resource
import signal
import time
import traceback
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import psutil

from foreword.errors import BadInputError
from tests.faults.fuzzing.mutating import mutated

CPU_SECONDS, MEMORY_BYTES = 5, 512 * 2**20
"""For one input. The memory is beyond what the process had."""
UNCLEAR = re.compile(r"Traceback|object at 0x|NoneType|object has no|index out of|\w+Error\b")


class Reader(NamedTuple):
    samples: list[bytes]
    read: Callable[[bytes], Callable[[], object] | None]
    """It may refuse. What it returns then uses the result, such as by exporting it, and may not."""


@dataclass
class Tally:
    accepted: int = 0
    refused: int = 0
    slowest: float = 0.0
    faults: dict[str, tuple[int, bytes]] = field(default_factory=dict)
    """For each kind, the first input's number and bytes."""


class OutOfTime(BaseException):
    """No reader may take it for a damaged file."""


def fuzz(reader, count, seed=1):
    """An input depends only on the seed and its number."""
    tally = Tally()
    for sample in reader.samples:  # Each must be sound. This also imports what the reader needs.
        (reader.read(sample) or str)()
    with _capped():
        for number in range(count):
            chance = random.Random(f"{seed} {number}")
            data = mutated(chance.choice(reader.samples), reader.samples, chance)
            began = time.process_time()
            try:
                signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
                is_accepted = _is_accepted(reader, data)
            except (Exception, OutOfTime) as error:
                frames = traceback.extract_tb(error.__traceback__)
                ours = [frame for frame in frames if "site-packages" not in frame.filename][-1]
                kind = f"{type(error).__name__} at {ours.filename}:{ours.lineno}"
                tally.faults.setdefault(kind, (number, data))
            else:
                tally.accepted += is_accepted
                tally.refused += not is_accepted
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
            tally.slowest = max(tally.slowest, time.process_time() - began)
    return tally


def _is_accepted(reader, data):
    try:
        use = reader.read(data)
    except BadInputError as refusal:
        check_refusal(str(refusal), data)
        cause = refusal
        while cause := cause.__context__:
            assert not isinstance(cause, MemoryError)
        return False
    if use:
        use()
    return True


def check_refusal(message, data=b""):
    assert 10 < len(message.encode()) < 20_000
    assert all(word.encode() in data for word in UNCLEAR.findall(message)), message


@contextmanager
def _capped():
    def stop(*_):
        raise OutOfTime

    earlier, limits = signal.signal(signal.SIGPROF, stop), resource.getrlimit(resource.RLIMIT_AS)
    most = psutil.Process().memory_info().vms + MEMORY_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (most, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, limits)
        signal.signal(signal.SIGPROF, earlier)
