"""Turning one caret into a forecast, word by word, with as few model calls as will do."""

import math
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from foreword_models.assist import Scope
from foreword_models.engines.vocabulary import UNKNOWN, Tokens
from foreword_models.policy.scoping import Forecast, wants_more
from foreword_models.prediction.fitting import CANDIDATES, Gap, rank_by_fit
from foreword_models.prediction.lookahead import Lookahead
from foreword_models.prediction.model import Model
from foreword_models.prediction.search import RIVAL_SHARE, Findings, Stem, Word
from foreword_models.prediction.spelling import distinct_rivals, mended
from foreword_models.prediction.stems import Stems

Patience = Literal["none", "little", "full", "list"]
"""How long to wait for the model: never, only where no fair guess is at hand, until the best word
is known, or until a list of them is."""

ODDS: dict[Patience, float] = {"none": 20, "little": 20, "full": 3, "list": 1}
"""The model is called if this many times a word's probability lies behind an unread path."""
RIVALS = 2
LISTED_RIVALS = 4
LISTED_WORDS = 5
LISTED_SHARE = 0.00002
"""Somebody who asks for a list wants other words, even if the model is sure of its first."""
MAX_FETCHES = 24
LIST_WAITS = 16
HOPELESS_ODDS = 20
"""A word so much less likely than what is unread is no answer, however long the wait has been."""
URGENCY = 8
"""A space after a word that the model has not read must wait, so that prefetch counts for more."""


@dataclass(frozen=True)
class Caret:
    source: str
    """With the model's prompt before it. Empty in writing."""
    before: str
    after: str
    """The rest of the line."""


class Forecaster:
    """One forecast. `complete` is false if it went without a distribution that it needed."""

    def __init__(
        self, model: Model, lookahead: Lookahead, stems: Stems, caret: Caret, scope: Scope
    ) -> None:
        self._model, self._profile = model, model.profile
        self._lookahead, self._stems = lookahead, stems
        self._caret, self._scope = caret, scope
        self._lookup = partial(lookahead.lookup, caret.source)
        self._gap = Gap(caret.before, caret.after) if caret.after.strip() else None
        self._wishes: list[tuple[float, Tokens]] = []
        self.forecast = Forecast()
        self.complete = True

    async def run(self, patience: Patience) -> AsyncIterator[None]:
        """Fill in `forecast`, yielding before each wait for a later word."""
        stem = self._stems.at_end_of(self._caret.before)
        words = await self._first_words(stem, patience)
        if not words:
            return
        first = words[0]
        floor = (LISTED_SHARE if patience == "list" else RIVAL_SHARE) * first.probability
        rivals = distinct_rivals(first, [word for word in words if word.probability >= floor])
        del rivals[LISTED_RIVALS if patience == "list" else RIVALS :]
        calibrate = self._profile.first_word
        self.forecast.words = [(first.text, calibrate(first.probability))]
        self.forecast.rivals = [(word.text, calibrate(word.probability)) for word in rivals]
        self.forecast.ends_sentence = first.ends_sentence
        if self._gap and (self._caret.source or not self._caret.after[0].isspace()):
            return
        async for _ in self._extend(self.forecast, self._stems.path_after(stem, first), patience):
            yield
        if patience == "list" and not self._gap:
            yield
            self.forecast.rivals = [await self._phrase(stem, word) for word in rivals]

    def prefetch(self) -> None:
        """Compute what the next key most likely needs: the person takes a word, or ends one."""
        unknown = (wish for wish in self._wishes if self._lookup(wish[1]) is None)
        probability, path = max(unknown, default=(0.0, ()))
        if probability >= self._profile.prefetch_floor:
            self._lookahead.prefetch(self._caret.source, path, self._profile.decode_floor)

    async def _first_words(self, stem: Stem, patience: Patience) -> list[Word]:
        count = 1 + (LISTED_RIVALS if patience == "list" else RIVALS)
        findings = await self._search(stem, CANDIDATES if self._gap else count, patience)
        self._wishes += [
            (mass * (URGENCY if path == stem.whole_word else 1), path)
            for mass, path in findings.unseen
        ]
        words = [word for word in map(self._legible, findings.words) if word]
        if self._gap:
            words = await self._fit(self._gap, words) if patience != "none" else []
        # No text at all is the likeliest word where the sentence is over, or the gap is none.
        if not words or not (words[0].text or patience == "list"):
            return []
        words = [word for word in words if word.text]
        return words if self._gap else sorted(words, key=_worth, reverse=True)

    async def _fit(self, gap: Gap, words: list[Word]) -> list[Word]:
        words = gap.fillings(words)
        if len(words) < 2:
            return words
        paths = [self._stems.encode(gap.filled(word)) for word in words]
        rank = partial(rank_by_fit, self._model.engine, self._caret.source, words, paths)
        return await self._lookahead.call(rank)

    async def _extend(
        self, forecast: Forecast, path: Tokens, patience: Patience
    ) -> AsyncIterator[None]:
        insists = patience == "list" or self._scope == "sentence"
        while self._wants_more(forecast, patience):
            stem = Stem(path)
            findings = self._model.searcher.next_words(self._lookup, stem, 1, word_is_over=True)
            likely = forecast.words[-1][1] >= self._profile.extension_floor
            may_wait = patience != "none" and (likely or insists)
            if may_wait and findings.worth_fetching(ODDS["full"]) is not None:
                yield
                findings = await self._search(stem, 1, "full", word_is_over=True)
            if not findings.words or findings.worth_fetching(ODDS["none"]) is not None:
                break
            if (word := self._legible(findings.words[0])) is None:
                break
            if self._gap and (word.ends_sentence or self._gap.after.startswith(word.text)):
                break
            forecast.ends_sentence = word.ends_sentence
            if word.text:
                likelihood = forecast.words[-1][1] * self._profile.later_word(word.probability)
                forecast.words.append((word.text, likelihood))
                path = self._stems.path_after(stem, word)
        if not forecast.ends_sentence:
            self._wishes.append((forecast.words[-1][1], path))

    def _legible(self, word: Word) -> Word | None:
        """A whole sentence shows a mark for what the model cannot spell, so as not to stop."""
        word = mended(word, self._caret.source)
        return word if self._scope == "sentence" or UNKNOWN not in word.text else None

    def _wants_more(self, forecast: Forecast, patience: Patience) -> bool:
        if patience == "list":
            return len(forecast.words) < LISTED_WORDS and not forecast.ends_sentence
        return wants_more(forecast, self._scope)

    async def _phrase(self, stem: Stem, first: Word) -> tuple[str, float]:
        probability = self._profile.first_word(first.probability)
        phrase = Forecast([(first.text, probability)], first.ends_sentence)
        async for _ in self._extend(phrase, self._stems.path_after(stem, first), "list"):
            pass
        return "".join(word for word, _ in phrase.words), phrase.words[-1][1]

    async def _search(
        self, stem: Stem, count: int, patience: Patience, word_is_over: bool = False
    ) -> Findings:
        floor = 0.0 if self._scope == "sentence" else self._profile.decode_floor
        # Choosing by fit, like a list, needs several words and not only the best.
        several = patience == "list" or (self._gap is not None and count > 1 and patience == "full")
        max_waits = LIST_WAITS if patience == "list" else self._profile.max_waits + several * count
        share = LISTED_SHARE if several else RIVAL_SHARE
        for fetches in range(MAX_FETCHES):
            findings = self._model.searcher.next_words(
                self._lookup, stem, count, word_is_over, share
            )
            if fetches < max_waits:
                path = findings.worth_fetching(ODDS[patience], count - 1 if several else 0)
            else:
                path = findings.worth_fetching(HOPELESS_ODDS)
            if path is None:
                return findings
            # At a word's end little is lost by silence, since the next key finds the model ready.
            if patience == "none" or (patience == "little" and path == stem.whole_word):
                self.complete = False
                return Findings(unseen=findings.unseen)
            await self._lookahead.fetch(self._caret.source, path, floor)
        return Findings()


def _worth(word: Word) -> float:
    """One character saves nothing, and a long word would get another chance at the next key."""
    return word.probability * math.sqrt(len(word.text) - 0.9)
