"""Turning one caret into a forecast, word by word, with as few model calls as will do."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from foreword_models.assist import Scope
from foreword_models.engines.vocabulary import Tokens
from foreword_models.policy.scoping import Forecast, wants_more
from foreword_models.prediction.fitting import CANDIDATES, Gap, rank_by_fit
from foreword_models.prediction.lookahead import Lookahead
from foreword_models.prediction.model import Model
from foreword_models.prediction.search import Findings, Stem, Word
from foreword_models.prediction.stems import Stems

Patience = Literal["none", "little", "full"]
RIVALS = 2
LISTED_RIVALS = 4
LISTED_WORDS = 4
MAX_FETCHES = 10
"""Model calls and steps for one word."""
PREFETCHES = 1
URGENCY = 8
PATIENT_ODDS = 1.5
HURRIED_ODDS = 20
"""A key waits for the model if this many times its best word's probability is still unseen."""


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

    async def run(self, patience: Patience, listing: bool = False) -> AsyncIterator[None]:
        """Fill in `forecast`, yielding before each wait for a later word."""
        stem = self._stems.at_end_of(self._caret.before[-self._profile.context_characters :])
        count = 1 + (LISTED_RIVALS if listing else RIVALS)
        words = await self._first_words(stem, CANDIDATES if self._gap else count, patience)
        if not words:
            return
        first, *rivals = words
        self.forecast.words = [(first.text, first.probability)]
        self.forecast.rivals = [(word.text, word.probability) for word in rivals[: count - 1]]
        self.forecast.ends_sentence = first.ends_sentence
        if self._gap and (self._caret.source or not self._caret.after[0].isspace()):
            return
        path = self._stems.path_after(stem, first)
        async for _ in self._extend(self.forecast, path, patience, listing):
            yield
        if listing and not self._gap:
            yield
            self.forecast.rivals = [await self._phrase(stem, word) for word in rivals[: count - 1]]

    def prefetch(self) -> None:
        """Compute what the next key is likely to need: the person takes a word, or ends one."""
        wanted = [wish for wish in self._wishes if wish[0] >= self._profile.prefetch_floor]
        paths = [path for _, path in sorted(wanted, reverse=True) if self._lookup(path) is None]
        self._lookahead.prefetch(self._caret.source, paths[:PREFETCHES], self._profile.decode_floor)

    async def _first_words(self, stem: Stem, count: int, patience: Patience) -> list[Word]:
        findings = await self._search(stem, count, patience)
        # A space after a word that the model has not read would have to wait, so that counts more.
        whole_word = stem.path + stem.spelling
        self._wishes += [
            (mass * (URGENCY if path == whole_word else 1), path) for mass, path in findings.unseen
        ]
        words = findings.words
        if self._gap and patience != "none":
            words = await self._fit(self._gap, words)
        if not words or not words[0].text:
            return []
        calibrate = self._profile.first_word
        words = [w._replace(probability=calibrate(w.probability)) for w in words if w.text]
        return words if self._gap else sorted(words, key=_worth, reverse=True)

    async def _fit(self, gap: Gap, words: list[Word]) -> list[Word]:
        words = gap.fillings(words)
        if len(words) < 2:
            return words
        paths = [self._stems.encode(gap.filled(word)) for word in words]
        rank = partial(rank_by_fit, self._model.engine, self._caret.source, words, paths)
        return await self._lookahead.call(rank)

    async def _extend(
        self, forecast: Forecast, path: Tokens, patience: Patience, listing: bool
    ) -> AsyncIterator[None]:
        while (
            len(forecast.words) < LISTED_WORDS and not forecast.ends_sentence
            if listing
            else wants_more(forecast, self._scope)
        ):
            stem = Stem(path)
            findings = self._model.searcher.next_words(self._lookup, stem, 1, word_is_over=True)
            likely = forecast.words[-1][1] >= self._profile.extension_floor
            may_wait = patience != "none" and (likely or listing or self._scope == "sentence")
            if may_wait and findings.worth_fetching(PATIENT_ODDS) is not None:
                yield
                findings = await self._search(stem, 1, "full", word_is_over=True)
            if not findings.words or findings.worth_fetching(HURRIED_ODDS) is not None:
                break
            word = findings.words[0]
            if self._gap and (word.ends_sentence or self._gap.after.startswith(word.text)):
                break
            forecast.ends_sentence = word.ends_sentence
            if word.text:
                likelihood = forecast.words[-1][1] * self._profile.later_word(word.probability)
                forecast.words.append((word.text, likelihood))
                path = self._stems.path_after(stem, word)
        if not forecast.ends_sentence:
            self._wishes.append((forecast.words[-1][1], path))

    async def _phrase(self, stem: Stem, first: Word) -> tuple[str, float]:
        phrase = Forecast([(first.text, first.probability)], first.ends_sentence)
        async for _ in self._extend(phrase, self._stems.path_after(stem, first), "full", True):
            pass
        return "".join(word for word, _ in phrase.words), phrase.words[-1][1]

    async def _search(
        self, stem: Stem, count: int, patience: Patience, word_is_over: bool = False
    ) -> Findings:
        floor = 0.0 if self._scope == "sentence" else self._profile.decode_floor
        whole_word = stem.path + stem.spelling
        for fetches in range(MAX_FETCHES):
            findings = self._model.searcher.next_words(self._lookup, stem, count, word_is_over)
            path = findings.worth_fetching(PATIENT_ODDS if patience == "full" else HURRIED_ODDS)
            if path is None or (findings.words and fetches >= self._profile.max_waits):
                break
            # Between words nothing is lost by silence: the next key finds the model ready.
            if patience == "none" or (patience == "little" and path == whole_word):
                self.complete = False
                return Findings(unseen=findings.unseen)
            await self._lookahead.fetch(self._caret.source, path, floor)
        return findings


def _worth(word: Word) -> float:
    """Taking a single character saves nothing."""
    return word.probability * (0.1, 0.7, 1.0)[min(len(word.text), 3) - 1]
