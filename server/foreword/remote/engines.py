"""Engines that hold no weights, and hand each call to the machine that has its document."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import Any, Protocol

from foreword.remote import tasks
from foreword.remote.tasks import AnyTask, Report
from foreword_models.catalog.card import Card
from foreword_models.engines.brief import Brief
from foreword_models.engines.distribution import Distribution, Probabilities
from foreword_models.engines.engine import OnStep
from foreword_models.engines.generator import GeneratorEngine
from foreword_models.engines.translator import TranslatorEngine
from foreword_models.engines.vocabulary import Tokens, Vocabulary

Remainder = Callable[[], AnyTask | None]
"""What is left to do. It is asked again whenever a machine is lost on the way."""


class Runner(Protocol):
    def run(self, remainder: Remainder, report: Report) -> Any: ...

    def close(self) -> None: ...


class _Remote:
    def __init__(self, card: Card, vocabulary: Vocabulary, runner: Runner) -> None:
        self.card, self.vocabulary, self._runner = card, vocabulary, runner
        self.brief = lru_cache(32)(partial(Brief, vocabulary=vocabulary))

    def decode(
        self, source: str, path: Tokens, before_last: Distribution | None, on_step: OnStep
    ) -> None:
        def rest(taken: Tokens, last: Distribution | None) -> AnyTask:
            expected, whole = last or before_last, path + taken
            if expected and whole and self.card.kind == "translation":
                return tasks.Decode.after(source, whole, expected)
            return tasks.Decode(source, whole, None)

        self._step_through(rest, on_step)

    def score(self, source: str, paths: Sequence[Tokens], start: int) -> list[float]:
        return list(self._ask(tasks.Score(source, list(paths), start)))

    def close(self) -> None:
        self._runner.close()

    def _ask(self, task: AnyTask) -> Any:
        return self._runner.run(lambda: task, lambda _: False)

    def _step_through(
        self, rest: Callable[[Tokens, Distribution | None], AnyTask], on_step: OnStep
    ) -> None:
        """Another machine goes on behind the tokens that were taken, so no step comes twice."""
        taken: Tokens = ()
        last: Distribution | None = None
        goes_on = True

        def report(node: Distribution) -> bool:
            nonlocal taken, last, goes_on
            taken, last, goes_on = (*taken, node.likeliest[1]), node, goes_on and on_step(node)
            return goes_on

        self._runner.run(lambda: rest(taken, last) if goes_on else None, report)


class RemoteTranslator(_Remote, TranslatorEngine):
    def attention(self, source: str, path: Tokens) -> tuple[list[str], Probabilities, bool]:
        tokens, weights, is_finished = self._ask(tasks.Attention(source, path))
        return tokens, weights, is_finished


class RemoteGenerator(_Remote, GeneratorEngine):
    def likelihoods(self, paths: Sequence[Tokens]) -> list[list[float]]:
        return list(self._ask(tasks.Likelihoods(list(paths))))

    def read(self, path: Tokens, start: int) -> list[Distribution]:
        return list(self._ask(tasks.Read(path, start)))

    def follow(self, prompt: Tokens, tail: Tokens, on_step: OnStep) -> None:
        self._step_through(lambda taken, _: tasks.Follow(prompt, tail + taken), on_step)

    def write(
        self,
        prompt: Tokens,
        tails: Sequence[Tokens],
        on_token: Callable[[int, int], bool],
        temperature: float,
        barred: Iterable[Tokens],
    ) -> None:
        """If it is cut off halfway its caller resumes, as after giving way to a typist."""
        task: AnyTask | None = tasks.Write(prompt, list(tails), temperature, list(barred))

        def report(step: tuple[int, int]) -> bool:
            nonlocal task
            task, (place, token) = None, step
            is_known = place < len(tails) and token < len(self.vocabulary.tokens)
            return is_known and on_token(place, token)

        self._runner.run(lambda: task, report)
