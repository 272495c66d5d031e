"""A recording's file: a WAV that is kept on the server's clock.

A microphone's clock drifts, and a busy browser loses sound. So each chunk says when it began,
and the file gains silence or loses its quietest moment to stay in step.
"""

import os
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np

from foreword.accounts.keys import sync_folder
from foreword_models.speech import FRAME, SAMPLE_RATE, from_pcm

SAMPLE_BYTES, HEADER_BYTES = 2, 44
SLACK = SAMPLE_RATE * 60 // 1000
"""So many samples early or late are left alone, being as likely an error in the stamp."""


class Fitted(NamedTuple):
    pcm: bytes
    padded: int = 0
    trimmed: int = 0


def fit(pcm: bytes, gap: int) -> Fitted:
    """`gap` is how many samples after the file's end the chunk began, or with a minus before."""
    if abs(gap) <= SLACK:
        return Fitted(pcm)
    if gap > 0:
        return Fitted(bytes(gap * SAMPLE_BYTES) + pcm, padded=gap)
    sound = from_pcm(pcm)
    excess = min(-gap, len(sound) // 4)  # The following chunks can give up the rest.
    energy = np.cumsum(np.square(sound, dtype=np.float64))
    starts = np.arange(0, len(sound) - excess, FRAME)
    start = int(starts[np.argmin(energy[starts + excess] - energy[starts])])
    kept = pcm[: start * SAMPLE_BYTES] + pcm[(start + excess) * SAMPLE_BYTES :]
    return Fitted(kept, trimmed=excess)


def offset_of(sample: int) -> int:
    return HEADER_BYTES + sample * SAMPLE_BYTES


def header(samples: int) -> bytes:
    size, rate = samples * SAMPLE_BYTES, SAMPLE_RATE
    one_channel = (16, 1, 1, rate, rate * SAMPLE_BYTES, SAMPLE_BYTES, 8 * SAMPLE_BYTES)
    fields = (b"RIFF", size + HEADER_BYTES - 8, b"WAVEfmt ", *one_channel, b"data", size)
    return struct.pack("<4sI8sIHHIIHH4sI", *fields)


def write(path: Path, sample: int, pcm: bytes) -> None:
    """It is on the disk afterwards. Repeating it after a crash does no harm."""
    path.touch(0o600)
    with path.open("r+b") as file:
        file.write(header(sample + len(pcm) // SAMPLE_BYTES))
        file.seek(offset_of(sample))
        file.write(pcm)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())
    if not sample:  # Its name, and those of the folders made for it.
        for folder in path.parents[:3]:
            sync_folder(folder)
