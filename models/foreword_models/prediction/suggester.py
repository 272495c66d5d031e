"""Suggestions for one typist."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial

from foreword_models.catalog.card import base_language
from foreword_models.learning.advising import Advising
from foreword_models.learning.ruling import Ruling
from foreword_models.policy.scoping import Decision, Forecast, decide
from foreword_models.prediction.anticipation import Anticipation, coming_requests
from foreword_models.prediction.forecaster import Caret, Forecaster
from foreword_models.prediction.lookahead import Lookahead, TurnMissedError
from foreword_models.prediction.model import Model
from foreword_models.prediction.open_choices import open_choices
from foreword_models.prediction.patience import (
    CLOSE,
    FULL,
    LIST,
    LITTLE,
    NONE,
    ROWS,
    UNPREPARED,
    Patience,
)
from foreword_models.prediction.request import Answer, Request, shed
from foreword_models.prediction.sentence_wise import CUT_SHORT, one_by_one, sentences_due
from foreword_models.prediction.steering.exact import exact_decision
from foreword_models.prediction.steering.spot import Voice
from foreword_models.prediction.steering.steering import Steering, subject
from foreword_models.prediction.steering.unaided import unaided_forecast
from foreword_models.prediction.stems import Stems
from foreword_models.words import inside_word

QUICKER_THAN_A_PERSON_SECONDS = 0.01


class Suggester:
    """Without a model, help comes from memory and glossary alone."""

    def __init__(self, model: Model | None, prompt: str = "") -> None:
        self.model = model
        self._prompt = prompt
        self._lookahead = Lookahead(model.engine, model.scheduler) if model else None
        self._stems = Stems(model.engine.vocabulary) if model else None
        self._subject: object = None
        self._steering: Steering | None = None
        self._unaided: Steering | None = None
        self._advising = Advising(model.engine.card.kind) if model else None
        self._ruling: Ruling | None = None
        self._last = Decision()
        self._anticipation = Anticipation()
        self._latest: tuple[Request, Caret, Forecaster] | None = None

    def suggest(self, request: Request) -> AsyncIterator[Answer]:
        """Each answer's text extends the last one's by whole words, and the last is `done`."""
        if self.model and request.source and (spans := sentences_due(request)):
            return one_by_one(self._suggest, request, spans)
        return self._suggest(request)

    async def _suggest(self, request: Request) -> AsyncIterator[Answer]:
        early, self._latest = self._anticipation.take(request), None
        if early:
            self._last = early
            yield Answer(early, done=False)
            await asyncio.sleep(0)
        if self._lookahead:
            self._lookahead.forget_requests(stop_running=not request.typing_on)
            self._lookahead.begin_key(request.may_shed)
        steering, kept = self._steering_for(request), self._kept(request.showing)
        caret = self._caret(request, steering)
        if not request.may_extend:
            yield Answer(kept, done=True)
            return
        exact = exact_decision(request, steering.wording) if steering else None
        if exact and not (request.asked and caret):
            yield Answer(self._say(exact, kept), done=True)
            return
        if not (caret and self.model and self._lookahead and self._stems):
            forecast = self._unaided_forecast(steering, request)
            yield Answer(
                _conclude(self._say(_decide(forecast, request), kept), forecast, request), True
            )
            return
        if kept.text:
            yield Answer(kept, done=False)
            await asyncio.sleep(0)
        kept = self._standing(early) if early else kept
        try:
            caret = await self._prepared(caret, request, self.model, self._lookahead)
        except TurnMissedError:
            yield shed(self._without_turn(request, kept))
            return
        forecaster = Forecaster(
            self.model, self._lookahead, self._stems, caret, request.scope, request.calibration
        )
        async for _ in forecaster.run(_patience(request, self.model, self._lookahead)):
            so_far = self._say(_decide(forecaster.forecast, request), kept)
            if len(so_far.text) > len(kept.text):
                kept = self._standing(so_far)
                yield Answer(so_far, done=False)
        forecast = forecaster.forecast
        if request.asked and request.target_lang and forecast.words and not caret.after.strip():
            tools = self.model, self._lookahead, self._stems
            rows = await open_choices(*tools, caret, request, forecast.text)
            _list_first(forecast, rows, request, steering)
        final = _decide(forecast, request)
        if exact and len(exact.text) > len(final.text):
            final = replace(final, text=exact.text, origins=exact.origins)
        final = _conclude(self._say(final, kept), forecast, request)
        if not forecaster.is_shed:
            yield Answer(final, done=True, hurried=not (final.text or forecaster.complete))
        else:
            yield shed(final if forecast.words else self._without_turn(request, kept))
        await asyncio.sleep(0)  # The answer goes out first, since a worker would take the GIL.
        forecaster.prefetch()
        self._latest = request, caret, forecaster

    async def anticipate(self) -> None:
        """Use the time until the next key, whose caller cancels this. It never calls the model."""
        model, lookahead, stems = self.model, self._lookahead, self._stems
        if not (self._latest and model and lookahead and stems) or model.profile.waits_while_typing:
            return
        if lookahead.shedding:
            return
        request, caret, latest = self._latest
        await asyncio.sleep(QUICKER_THAN_A_PERSON_SECONDS)
        await lookahead.idle()
        for coming in coming_requests(request, self._last.text, latest.likely_letters()):
            if there := self._caret(coming, None):
                there = replace(there, adviser=caret.adviser)
                forecaster = Forecaster(
                    model, lookahead, stems, there, coming.scope, coming.calibration
                )
                async for _ in forecaster.run(NONE):
                    pass
                self._anticipation.keep(coming, _decide(forecaster.forecast, coming))
            await asyncio.sleep(0)

    def stop(self) -> None:
        """Cancel all work, and keep what has been computed."""
        self._anticipation, self._latest = Anticipation(), None
        if self._lookahead:
            self._lookahead.forget_requests(stop_running=True)

    def close(self) -> None:
        if self._lookahead:
            self._lookahead.close()

    async def _prepared(
        self, caret: Caret, request: Request, model: Model, lookahead: Lookahead
    ) -> Caret:
        if (steering := self._steering) and not steering.studied:
            await lookahead.call(partial(steering.study, model.engine, self._prompt))
        if caret.steering:
            caret = replace(caret, source=self._prompt + caret.steering.source)
        if self._advising and request.learned:
            if not self._advising.is_ready_for(request):
                await lookahead.call(partial(self._advising.prepare, request))
            caret = replace(caret, adviser=self._advising.adviser(request))
        return caret

    def _unaided_forecast(self, steering: Steering | None, request: Request) -> Forecast:
        if steering is None:
            return Forecast()
        steering.after = request.after
        steering.study(None, "")
        return unaided_forecast(steering, request, self._censors(request))

    def _without_turn(self, request: Request, kept: Decision) -> Decision:
        """Memory and glossary, with a steering of their own, so that the model's stays whole."""
        if self._steering and not self._unaided:
            self._unaided = Steering(request, has_model=False)
        return self._say(_decide(self._unaided_forecast(self._unaided, request), request), kept)

    def _steering_for(self, request: Request) -> Steering | None:
        if (current := subject(request)) != self._subject:
            self._subject, self._steering, self._unaided = current, None, None
            if current:
                self._steering = Steering(request, has_model=self.model is not None)
        if self._steering:
            self._steering.after = request.after
        return self._steering

    def _censors(self, request: Request) -> tuple[Voice, ...]:
        if not request.rules:
            return request.guards
        if self._ruling is None or self._ruling.rules is not request.rules:
            self._ruling = Ruling(request.rules, base_language(request.target_lang))
        return self._ruling, *request.guards

    def _kept(self, showing: str) -> Decision:
        """Grey text keeps the origins that it was first offered with."""
        if not showing:
            return Decision()
        origins = self._last.origins[-len(showing) :] if self._last.text.endswith(showing) else ""
        return Decision("kept", showing, origins=origins if "t" in origins else "")

    def _standing(self, sent: Decision) -> Decision:
        """What has been sent stays, as sure as it was, if the search ends with less."""
        return replace(self._kept(sent.text), probability=sent.probability)

    def _say(self, fresh: Decision, kept: Decision) -> Decision:
        """The fresh decision, if it leaves what is showing as it is."""
        shown = kept.text
        extends = fresh.text.startswith(shown) and not inside_word(fresh.text, len(shown))
        self._last = fresh if extends else kept
        return self._last

    def _caret(self, request: Request, steering: Steering | None) -> Caret | None:
        if self.model is None:
            return None
        limit = self.model.profile.context_characters
        after = request.after.partition("\n")[0]
        if self.model.engine.card.kind == "writing":
            # Measured from the last space, the window stays put while a word is typed.
            word = request.before.rfind(" ", -limit // 2)
            start = (word if word >= 0 else len(request.before)) - limit
            # In int8, what a model predicts from its very first token is noise.
            before = request.before[start:] if start > 0 else f"\n{request.before}"
            return Caret(request.brief, before, after, voices=self._censors(request))
        if request.source.strip() and max(len(request.source), len(request.before)) <= limit:
            return Caret(
                self._prompt + request.source,
                request.before,
                after,
                steering,
                request.target_lang,
                self._censors(request),
            )
        return None


def _decide(forecast: Forecast, request: Request) -> Decision:
    return decide(forecast, request.scope, request.manner, request.asked, request.showing)


def _list_first(
    forecast: Forecast, rows: list[str], request: Request, steering: Steering | None
) -> None:
    """The model's probability of a choice that it never makes says nothing, so they share one."""
    if steering:
        rows = [row for row in rows if not steering.wording.has_forbidden(request.terms, row)]
    if request.rules:
        rows = [row for row in rows if request.rules.allows(row, request.before)]
    others = [rival for rival in forecast.rivals if rival[0] not in rows]
    forecast.rivals = [(row, forecast.words[-1][1] / 2) for row in rows] + others


def _conclude(decision: Decision, forecast: Forecast, request: Request) -> Decision:
    if not (request.draft and decision.text) or forecast.ends_sentence:
        return decision
    origins = decision.origins and decision.origins + "m" * len(CUT_SHORT)
    return replace(decision, text=decision.text + CUT_SHORT, origins=origins)


def _patience(request: Request, model: Model, lookahead: Lookahead) -> Patience:
    if request.asked:
        return LIST
    if request.showing:
        return NONE
    manner = request.manner
    if manner.display == "list" and not request.draft:
        return replace(ROWS, rivals=manner.alternatives)
    if request.typing_on and not model.profile.waits_while_typing:
        return UNPREPARED if lookahead.shedding else LITTLE
    return CLOSE if (request.scope, manner.display) == ("adaptive", "auto") else FULL
