"""Suggestions for text with tags, from a suggester that sees none."""

from collections.abc import AsyncIterator
from dataclasses import replace

from foreword_models.prediction.model import Model
from foreword_models.prediction.request import Answer, Match, Request
from foreword_models.prediction.suggester import Suggester
from foreword_models.tags import TAG, without_tags


class TagCarrier:
    def __init__(self, suggester: Suggester, model: Model | None, prompt: str = "") -> None:
        self._suggester, self.model, self._prompt = suggester, model, prompt

    def suggest(self, request: Request) -> AsyncIterator[Answer]:
        if not TAG.search(request.source):
            return self._suggester.suggest(request)

        def moved(offset: int) -> int:
            return len(without_tags(request.source[:offset]))

        plain = replace(
            request,
            source=without_tags(request.source),
            before=without_tags(request.before),
            after=without_tags(request.after),
            showing=without_tags(request.showing),
            matches=tuple(
                Match(without_tags(source), without_tags(target), score)
                for source, target, score in request.matches
            ),
            terms=tuple(t._replace(start=moved(t.start), end=moved(t.end)) for t in request.terms),
        )
        return self._suggester.suggest(plain)

    def stop(self) -> None:
        self._suggester.stop()

    def close(self) -> None:
        self._suggester.close()
