"""How far a run is. The child writes it, and the server reads it, also after a restart."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

T = TypeVar("T")
Stage = Literal["gathering", "starting", "downloading", "training", "converting", "trying"]
WORDS: dict[Stage, str] = {
    "gathering": "Gathering examples",
    "starting": "Getting ready",
    "downloading": "Downloading the original model",
    "training": "Training",
    "converting": "Merging and converting",
    "trying": "Letting the typist try it",
}
PROGRESS = "progress.json"
WRITING_SECONDS = 0.5
MOST_POINTS = 200


class Point(msgspec.Struct, array_like=True):
    """The mean loss of so many steps, up to this one."""

    step: int
    loss: float
    steps: int = 1


class Progress(msgspec.Struct):
    stage: Stage = "gathering"
    done: int = 0
    total: int = 0
    """0 where the stage cannot be counted."""
    seconds_left: float | None = None
    """In this stage."""
    losses: list[Point] = []

    @property
    def line(self) -> str:
        parts = [WORDS[self.stage]]
        if self.stage == "training" and self.losses:
            parts += [f"step {self.done:,} of {self.total:,}", f"loss {self.losses[-1].loss:.2f}"]
        elif self.total:
            parts.append(f"{self.done / self.total:.0%}")
        if self.seconds_left is not None:
            minutes = round(self.seconds_left / 60)
            parts.append(f"about {minutes:,} min left" if minutes else "under a minute left")
        return ", ".join(parts)


class Reporter:
    def __init__(self, work: Path, now: Callable[[], float] = time.monotonic) -> None:
        self._path, self._now = work / PROGRESS, now
        self.progress = Progress("starting", losses=read_progress(work).losses)
        self._began = self._written = now()
        self._done_at_start = 0
        write_whole(self._path, self.progress)

    def __call__(self, stage: Stage, done: int = 0, total: int = 0) -> None:
        progress, now = self.progress, self._now()
        is_new = stage != progress.stage
        if is_new:
            self._began, self._done_at_start, progress.seconds_left = now, done, None
        elif done > self._done_at_start:
            pace = (now - self._began) / (done - self._done_at_start)
            progress.seconds_left = pace * (total - done)
        progress.stage, progress.done, progress.total = stage, done, total
        if is_new or now - self._written >= WRITING_SECONDS:
            write_whole(self._path, progress)
            self._written = now

    def step(self, step: int, steps: int, loss: float) -> None:
        points = self.progress.losses
        while points and points[-1].step >= step:  # They were lost in a stop.
            points.pop()
        if points and (last := points[-1]).steps < steps / MOST_POINTS:
            last.step, last.steps = step, last.steps + 1
            last.loss += (loss - last.loss) / last.steps
        else:
            points.append(Point(step, loss))
        self("training", step, steps)
        if step == steps:
            self("converting")


def read_progress(work: Path) -> Progress:
    return read_if_whole(work / PROGRESS, Progress) or Progress()


def read_if_whole(path: Path, shape: type[T]) -> T | None:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=shape)
    return None


def write_whole(path: Path, value: object) -> None:
    draft = path.with_suffix(".unfinished")
    draft.write_bytes(msgspec.json.encode(value))
    with suppress(PermissionError):  # Windows refuses while the old one is being read.
        draft.replace(path)
