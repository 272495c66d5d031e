"""The engines' calls as data, with limits far above what prediction asks."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar

import msgspec
import numpy as np

from foreword_models.engines import vocabulary
from foreword_models.engines.distribution import Distribution
from foreword_models.engines.translator import RIVAL_MARGIN

Text = Annotated[str, msgspec.Meta(max_length=10_000)]
Number = Annotated[int, msgspec.Meta(ge=0)]
Tokens = Annotated[tuple[Number, ...], msgspec.Meta(max_length=4096)]
Batch = Annotated[list[Tokens], msgspec.Meta(min_length=1, max_length=256)]
Report = Callable[[Any], bool]
"""Receives each step of a task, and returns whether to go on."""


class Task(msgspec.Struct, tag=True, array_like=True):
    step: ClassVar[Any] = None
    result: ClassVar[Any] = None
    """The types of what it reports, and of what it returns."""

    def run(self, engine: Any, report: Report) -> Any:
        raise NotImplementedError


class Decode(Task):
    step: ClassVar[Any] = Distribution
    source: Text
    path: Tokens
    rivals: bytes | None
    """A bit for each token: all that a translator needs of the distribution before the last."""

    @classmethod
    def after(cls, source: str, path: vocabulary.Tokens, before_last: Distribution) -> "Decode":
        expected = before_last.probabilities
        rivals = expected >= expected[path[-1]] * RIVAL_MARGIN
        return cls(source, path, np.packbits(rivals).tobytes())

    def run(self, engine: Any, report: Report) -> None:
        before_last = None
        if self.rivals is not None:
            bits = np.frombuffer(self.rivals, np.uint8)
            even = np.unpackbits(bits, count=len(engine.vocabulary.tokens)).astype(np.float32)
            before_last = Distribution.restore(engine.vocabulary, even, [], 1, {})
        engine.decode(self.source, self.path, before_last, report)


class Score(Task):
    result: ClassVar[Any] = list[float]
    source: Text
    paths: Batch
    start: Number

    def run(self, engine: Any, report: Report) -> Any:
        return engine.score(self.source, self.paths, self.start)


class Attention(Task):
    result: ClassVar[Any] = tuple[list[str], np.ndarray, bool]
    source: Text
    path: Tokens

    def run(self, engine: Any, report: Report) -> Any:
        return engine.attention(self.source, self.path)


class Likelihoods(Task):
    result: ClassVar[Any] = list[list[float]]
    paths: Batch

    def run(self, engine: Any, report: Report) -> Any:
        return engine.likelihoods(self.paths)


class Read(Task):
    result: ClassVar[Any] = list[Distribution]
    path: Tokens
    start: Number

    def run(self, engine: Any, report: Report) -> Any:
        return engine.read(self.path, self.start)


class Follow(Task):
    step: ClassVar[Any] = Distribution
    prompt: Tokens
    tail: Tokens

    def run(self, engine: Any, report: Report) -> None:
        engine.follow(self.prompt, self.tail, report)


class Write(Task):
    step: ClassVar[Any] = tuple[Number, Number]
    prompt: Tokens
    tails: Batch
    temperature: Annotated[float, msgspec.Meta(ge=0, le=10)]
    barred: Annotated[list[Tokens], msgspec.Meta(max_length=65_536)]

    def run(self, engine: Any, report: Report) -> None:
        def on_token(place: int, token: int) -> bool:
            return report((place, token))

        engine.write(self.prompt, self.tails, on_token, self.temperature, self.barred)


AnyTask = Decode | Score | Attention | Likelihoods | Read | Follow | Write
