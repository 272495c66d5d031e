"""Suggestions for one typist."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace

from foreword_models.policy.scoping import Decision, decide
from foreword_models.policy.utility import Costs
from foreword_models.prediction.forecaster import Caret, Forecaster, Patience
from foreword_models.prediction.lookahead import Lookahead
from foreword_models.prediction.model import Model
from foreword_models.prediction.request import Answer, Request
from foreword_models.prediction.steering.exact import exact_decision
from foreword_models.prediction.stems import Stems
from foreword_models.words import inside_word

CUT_SHORT = " […]"


class Suggester:
    """Without a model, help comes from memory and glossary alone."""

    def __init__(self, model: Model | None, prompt: str = "") -> None:
        self.model = model
        self._prompt = prompt
        self._lookahead = Lookahead(model.engine, model.scheduler) if model else None
        self._stems = Stems(model.engine.vocabulary) if model else None

    async def suggest(self, request: Request) -> AsyncIterator[Answer]:
        """Each answer's text extends the last one's by whole words, and the last is `done`."""
        if self._lookahead:
            self._lookahead.forget_requests(stop_running=not request.typing_on)
        caret = self._caret(request)
        exact = exact_decision(request) if request.may_extend else None
        if exact and not (request.asked and caret) and _extends(exact.text, request.showing):
            yield Answer(exact, done=True)
            return
        if not (caret and request.may_extend and self.model and self._lookahead and self._stems):
            yield Answer(Decision("kept", request.showing) if request.showing else Decision(), True)
            return
        forecaster = Forecaster(self.model, self._lookahead, self._stems, caret, request.scope)
        if shown := request.showing:
            yield Answer(Decision("kept", shown), done=False)
            await asyncio.sleep(0)

        def decision() -> Decision:
            costs = Costs(glance=request.glance_ms)
            fresh = decide(forecaster.forecast, request.scope, costs, request.asked)
            return fresh if _extends(fresh.text, shown) else Decision("kept", shown)

        async for _ in forecaster.run(_patience(request, self.model)):
            if len((partial := decision()).text) > len(shown):
                shown = partial.text
                yield Answer(partial, done=False)
        final = decision()
        if request.draft and final.text and not forecaster.forecast.ends_sentence:
            final = replace(final, text=final.text + CUT_SHORT)
        yield Answer(final, done=True, hurried=not (final.text or forecaster.complete))
        await asyncio.sleep(0)  # The answer goes out first, since a worker would take the GIL.
        forecaster.prefetch()

    def stop(self) -> None:
        """Cancel all work, and keep what has been computed."""
        if self._lookahead:
            self._lookahead.forget_requests(stop_running=True)

    def close(self) -> None:
        if self._lookahead:
            self._lookahead.close()

    def _caret(self, request: Request) -> Caret | None:
        if self.model is None:
            return None
        limit = self.model.profile.context_characters
        after = request.after.partition("\n")[0]
        if self.model.engine.card.kind == "writing":
            # Measured from the last space, the window stays put while a word is typed.
            word = request.before.rfind(" ", -limit // 2)
            start = (word if word >= 0 else len(request.before)) - limit
            # In int8, what a model predicts from its very first token is noise.
            return Caret("", request.before[start:] if start > 0 else f"\n{request.before}", after)
        if request.source.strip() and max(len(request.source), len(request.before)) <= limit:
            return Caret(self._prompt + request.source, request.before, after)
        return None


def _extends(text: str, shown: str) -> bool:
    return text.startswith(shown) and not inside_word(text, len(shown))


def _patience(request: Request, model: Model) -> Patience:
    if request.asked:
        return "list"
    if request.showing:
        return "none"
    return "little" if request.typing_on and not model.profile.waits_while_typing else "full"
