"""Turning one caret into a forecast, word by word, with as few model calls as will do."""

import math
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from functools import partial

from foreword_models.assist import Scope
from foreword_models.engines.pressure import Shedding
from foreword_models.engines.vocabulary import UNKNOWN, Tokens
from foreword_models.policy.calibration import Calibration
from foreword_models.policy.evidence import LENDERS
from foreword_models.policy.scoping import Forecast, wants_more
from foreword_models.prediction.anticipation import likely_letters
from foreword_models.prediction.fitting import CANDIDATES, Gap, rank_by_fit
from foreword_models.prediction.lookahead import Lookahead, TurnMissedError
from foreword_models.prediction.model import Model
from foreword_models.prediction.patience import CLOSE, FULL, LIST, NONE, Patience
from foreword_models.prediction.search import RIVAL_SHARE, Findings, Stem, Word
from foreword_models.prediction.spelling import distinct_rivals, mended
from foreword_models.prediction.steering.spot import Opinion, Spot, Voice, revised
from foreword_models.prediction.steering.steering import Steering
from foreword_models.prediction.stems import Stems

LISTED_WORDS = 5
WORDS_FOR_LETTERS = 10
MAX_FETCHES = 24
STEERED_WAITS = 3
"""The model must judge words that are not its own, too."""
HOPELESS_ODDS = 20
"""A word so much less likely than what is unread is no answer, however long the wait has been."""
URGENCY = 8
"""A space after a word that the model has not read must wait, so that prefetch counts for more."""


@dataclass(frozen=True)
class Caret:
    source: str
    """With the model's prompt before it. In writing it is the brief, if there is one."""
    before: str
    after: str
    """The rest of the line."""
    steering: Steering | None = None
    target_lang: str = ""
    voices: tuple[Voice, ...] = ()
    """Each revises the words in turn, after steering."""
    adviser: Voice | None = None
    """It comes before steering, so that a glossary overrules what has been learned."""


class Forecaster:
    """One forecast. `complete` is false if it went without a distribution that it needed."""

    def __init__(
        self,
        model: Model,
        lookahead: Lookahead,
        stems: Stems,
        caret: Caret,
        scope: Scope,
        calibration: Calibration | None = None,
    ) -> None:
        self._model, self._profile = model, model.profile
        self._lookahead, self._stems = lookahead, stems
        self._caret, self._scope = caret, scope
        self._calibrate = calibration or model.calibration
        self._begun = len(Spot(caret.before).half_word)
        self._lookup = partial(lookahead.lookup, caret.source)
        self._voices = tuple(filter(None, (caret.adviser, caret.steering, *caret.voices)))
        self._is_taught = bool(caret.adviser and caret.target_lang)
        self._gap = Gap(caret.before, caret.after) if caret.after.strip() else None
        self._wishes: list[tuple[float, Tokens]] = []
        self.forecast = Forecast()
        self.complete = True
        self.is_shed = False
        """It went without a call because the machine is busy."""

    async def run(self, patience: Patience, word_is_over: bool = False) -> AsyncIterator[None]:
        """Fill in `forecast`, yielding before each wait for a later word."""
        before, steering = self._caret.before, self._caret.steering
        stem = self._stems.at_end_of(before)
        over = word_is_over or bool(steering and not self._gap and steering.word_is_over(before))
        stem = Stem(stem.whole_word) if over else stem
        words = await self._first_words(
            stem, Spot(before, over, listing=patience.finds_rivals), patience
        )
        if not words:
            return
        first = words[0]
        floor = patience.rival_share * first.probability
        rivals = distinct_rivals(first, [word for word in words if word.probability >= floor])
        del rivals[patience.rivals :]
        self.forecast = self._opening(first)
        for rival in (word.evidence("rival", self._begun) for word in rivals):
            self.forecast.add_rival(rival, self._calibrate(rival))
        translates = self._model.engine.card.kind == "translation"
        if self._gap and (translates or not self._caret.after[0].isspace()):
            return
        async for _ in self._extend(self.forecast, stem, first, patience):
            yield
        if patience is LIST and not self._gap:
            yield
            self.forecast.rivals = [await self._phrase(stem, word) for word in rivals]

    def prefetch(self) -> None:
        """Compute what the next key most likely needs: the person takes a word, or ends one."""
        unknown = (wish for wish in self._wishes if self._lookup(wish[1]) is None)
        probability, path = max(unknown, default=(0.0, ()))
        if probability >= self._profile.prefetch_floor:
            self._lookahead.prefetch(self._caret.source, path, self._profile.decode_floor)

    def likely_letters(self) -> list[str]:
        """Those that the person may type next, by the distributions at hand."""
        stem = self._stems.at_end_of(self._caret.before)
        findings = self._model.searcher.next_words(self._lookup, stem, WORDS_FOR_LETTERS)
        return likely_letters(findings, stem, self._stems.vocabulary)

    async def _first_words(self, stem: Stem, spot: Spot, patience: Patience) -> list[Word]:
        count = CANDIDATES if self._gap else 1 + patience.rivals
        findings = await self._search(stem, spot, count, patience)
        self._wishes += [
            (mass * (URGENCY if path == stem.whole_word else 1), path)
            for mass, path in findings.unseen
        ]
        words = [word for word in map(self._legible, findings.words) if word]
        if self._gap:
            words = await self._fit(self._gap, words) if patience.waits else []
        # No text at all is the likeliest word where the sentence is over, or the gap is none.
        if not words or not (words[0].text or patience is LIST):
            return []
        words = [word for word in words if word.text]
        return words if self._gap else sorted(words, key=_worth, reverse=True)

    async def _fit(self, gap: Gap, words: list[Word]) -> list[Word]:
        words = gap.fillings(words)
        if len(words) < 2:
            return words
        paths = [self._stems.encode(gap.filled(word)) for word in words]
        rank = partial(rank_by_fit, self._model.engine, self._caret.source, words, paths)
        try:
            return await self._lookahead.call(rank)
        except TurnMissedError:
            self.is_shed = True
            return []

    def _opening(self, first: Word) -> Forecast:
        forecast = Forecast(ends_sentence=first.ends_sentence)
        evidence = first.evidence("first", self._begun)
        forecast.add(evidence, self._calibrate(evidence))
        return forecast

    def _path_after(self, stem: Stem, word: Word, forecast: Forecast) -> Tokens:
        is_foreign = self._caret.steering or word.source not in ("model", "weighed")
        if word.tokens is None and is_foreign:
            return self._stems.encode(self._caret.before + forecast.text)
        return self._stems.path_after(stem, word)

    async def _extend(
        self, forecast: Forecast, stem: Stem, last: Word, patience: Patience
    ) -> AsyncIterator[None]:
        path = self._path_after(stem, last, forecast)
        insists = patience is LIST or self._scope == "sentence"
        while self._wants_more(forecast, patience):
            stem, spot = Stem(path), Spot(self._caret.before + forecast.text, word_is_over=True)
            findings = self._next_words(stem, spot, 1)
            likely = forecast.words[-1][1] >= self._profile.extension_floor
            may_wait = patience.waits and (likely or insists)
            wanted = findings.worth_fetching(FULL.odds) if may_wait else None
            if wanted is not None and not self._is_rationed(wanted):
                yield
                findings, wanted = await self._search(stem, spot, 1, FULL), None
            if not findings.words or findings.worth_fetching(NONE.odds) is not None:
                self.is_shed |= wanted is not None
                break
            if (word := self._legible(findings.words[0])) is None:
                break
            if self._gap and (word.ends_sentence or self._gap.after.startswith(word.text)):
                break
            forecast.ends_sentence = word.ends_sentence
            if word.text:
                evidence = word.evidence("later")
                forecast.add(evidence, self._calibrate(evidence))
                path, last = self._path_after(stem, word, forecast), word
        lent = last.source in LENDERS
        if not (forecast.ends_sentence or (lent and self._goes_on_unaided(forecast, path))):
            self._wishes.append((forecast.words[-1][1], path))

    def _is_rationed(self, path: Tokens) -> bool:
        """On a busy machine, later words come only from a call that is under way."""
        is_coming = self._lookahead.is_coming(self._caret.source, path)
        return not is_coming and self._lookahead.shedding >= Shedding.LENGTH

    def _goes_on_unaided(self, forecast: Forecast, path: Tokens) -> bool:
        spot = Spot(self._caret.before + forecast.text, word_is_over=True)
        return not self._next_words(Stem(path), spot, 1).unseen

    def _legible(self, word: Word) -> Word | None:
        """A whole sentence shows a mark for what the model cannot spell, so as not to stop."""
        word = mended(word, self._caret.source, self._caret.target_lang)
        return word if self._scope == "sentence" or UNKNOWN not in word.text else None

    def _wants_more(self, forecast: Forecast, patience: Patience) -> bool:
        if patience is not LIST:
            return wants_more(forecast, self._scope)
        if len(forecast.words) < LISTED_WORDS:
            return not forecast.ends_sentence
        # A list's first row is no shorter than what a fixed scope would have shown unasked.
        is_first_row = forecast is self.forecast and self._scope != "adaptive"
        return is_first_row and wants_more(forecast, self._scope)

    async def _phrase(self, stem: Stem, first: Word) -> tuple[str, float]:
        phrase = self._opening(first)
        async for _ in self._extend(phrase, stem, first, LIST):
            pass
        return phrase.text, phrase.words[-1][1]

    def _next_words(
        self, stem: Stem, spot: Spot, count: int, share: float = RIVAL_SHARE
    ) -> Findings:
        """From the distributions at hand. Only here do steering and the voices have their say."""
        search = partial(self._model.searcher.next_words, self._lookup, stem)
        findings = search(count, spot.word_is_over, share)
        if not self._voices:
            return findings
        spot = replace(spot, opinion=Opinion(self._model.searcher, self._lookup, self._stems, stem))
        left = revised(self._voices, spot, findings)
        if not left.words and (findings.words or not left.unseen):  # All have been ruled out.
            findings = search(CANDIDATES, spot.word_is_over, LIST.rival_share)
            return revised(self._voices, replace(spot, listing=True), findings)
        return left

    async def _search(self, stem: Stem, spot: Spot, count: int, patience: Patience) -> Findings:
        floor = 0.0 if self._scope == "sentence" else self._profile.decode_floor
        # Choosing by fit, like a list, needs several words and not only the best.
        fits = self._gap is not None and count > 1 and patience in (FULL, CLOSE)
        several = patience.finds_rivals or fits
        max_waits = patience.max_waits or self._profile.max_waits + several * count
        max_waits += STEERED_WAITS if self._caret.steering or self._is_taught else 0
        share = LIST.rival_share if several else RIVAL_SHARE
        for fetches in range(MAX_FETCHES):
            findings = self._next_words(stem, spot, count, share)
            if fetches < max_waits:
                path = findings.worth_fetching(patience.odds, count - 1 if several else 0)
            else:
                path = findings.worth_fetching(HOPELESS_ODDS)
            if path is None:
                return findings
            if not patience.waits or (path == stem.whole_word and not patience.waits_at_word_end):
                self.complete = False
                return Findings(unseen=findings.unseen)
            try:
                await self._lookahead.fetch(self._caret.source, path, floor)
            except TurnMissedError:
                self.is_shed = True
                is_fair = findings.worth_fetching(NONE.odds) is None
                return findings if is_fair else Findings(unseen=findings.unseen)
        return Findings()


def _worth(word: Word) -> float:
    """One character saves nothing, and a long word would get another chance at the next key."""
    return word.probability * math.sqrt(len(word.text) - 0.9)
