"""What prediction needs from a model."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Protocol

from foreword_models.catalog.card import Card
from foreword_models.engines.device import on_host
from foreword_models.engines.distribution import Distribution
from foreword_models.engines.vocabulary import Tokens, Vocabulary

OnStep = Callable[[Distribution], bool]
"""Receives each distribution in turn, and returns whether to go on with its likeliest token."""
Callback = Callable[[Any], bool]

MAX_STEPS = 96


def read_config(folder: Path) -> dict[str, Any]:
    """Folders from early converters have none."""
    path = folder / "config.json"
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


@contextmanager
def relaying(must_stop: Callback) -> Iterator[Callback]:
    """CTranslate2's callback for one call, which holds nothing of the caller's afterwards.

    The model's own thread drops the callback a little after the call. If that were the last
    reference to the model, the thread would wait for itself to end, and the process would abort.
    """
    listeners = [must_stop]
    try:
        yield lambda step: listeners[0](step)
    finally:
        listeners.clear()


def stepping(
    on_step: OnStep, vocabulary: Vocabulary, skipped_steps: int = 0
) -> AbstractContextManager[Callback]:
    def must_stop(step: Any) -> bool:
        if step.step < skipped_steps:
            return False
        return not on_step(Distribution(on_host(step.logits), vocabulary))

    return relaying(must_stop)


class Engine(Protocol):
    card: Card
    vocabulary: Vocabulary

    def decode(
        self, source: str, path: Tokens, before_last: Distribution | None, on_step: OnStep
    ) -> None:
        """Continue `path`. `before_last`, if known, is what the model expected for its end."""

    def score(self, source: str, paths: Sequence[Tokens], start: int) -> list[float]:
        """The log-probability of each path's tokens from `start` on."""

    def close(self) -> None: ...
