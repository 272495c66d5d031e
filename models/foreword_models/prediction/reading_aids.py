"""What the model can say about the words of a source and of its translation."""

from dataclasses import dataclass
from functools import partial

from foreword_models.prediction.alignment import Alignment, Span, align
from foreword_models.prediction.lookahead import Lookahead
from foreword_models.prediction.model import Model
from foreword_models.prediction.request import Request
from foreword_models.prediction.suggester import Suggester
from foreword_models.tags import TAG
from foreword_models.words import WORD, first_word


@dataclass(frozen=True)
class WordOptions:
    start: int
    end: int
    options: list[tuple[str, float]]
    """With their probabilities, the likeliest first."""


class ReadingAids:
    """Texts hold their tags, and offsets count code points in them."""

    def __init__(self, model: Model, prompt: str = "") -> None:
        self._model, self._prompt = model, prompt
        self._lookahead = Lookahead(model.engine, model.scheduler)
        self._suggester = Suggester(model, prompt)

    async def covered(self, source: str, text: str) -> list[Span]:
        """The source words that the target so far has translated."""
        return sorted({word for word, _ in (await self._align(source, text)).links()})

    async def translations(self, source: str, text: str, offset: int) -> WordOptions | None:
        """Likely translations, in this sentence, of the source word at `offset`."""
        word = _word_at(source, offset)
        target = word and (await self._align(source, text)).target_of(*word)
        return (
            WordOptions(*word, await self._next(source, text[: target[0]]))
            if word and target
            else None
        )

    async def alternatives(self, source: str, text: str, offset: int) -> WordOptions | None:
        """Other words for the target word at `offset`."""
        word = _word_at(text, offset)
        return WordOptions(*word, await self._next(source, text[: word[0]])) if word else None

    def close(self) -> None:
        self._lookahead.close()
        self._suggester.close()

    async def _align(self, source: str, text: str) -> Alignment:
        texts = TAG.sub(" ", source), TAG.sub(" ", text)
        return await self._lookahead.call(partial(align, self._model.engine, self._prompt, *texts))

    async def _next(self, source: str, before: str) -> list[tuple[str, float]]:
        request = Request(TAG.sub("", source), TAG.sub("", before), "", "word", asked=True)
        decision = [answer async for answer in self._suggester.suggest(request)][-1].decision
        rows = (*decision.candidates[:1], *decision.alternatives)
        return [(first_word(text).strip(), probability) for text, probability in rows]


def _word_at(text: str, offset: int) -> Span | None:
    return next((w.span() for w in WORD.finditer(text) if w.start() <= offset <= w.end()), None)
