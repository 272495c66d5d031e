"""What the untrained translation model makes of a text."""

from pathlib import Path

from foreword_models.catalog.card import Card
from foreword_models.engines.loading import load_engine
from foreword_models.engines.translator import TranslatorEngine
from foreword_models.prediction.alignment import align
from foreword_models.prediction.stems import Stems
from foreword_studies.training.gathering.gathered import Order

LONGEST = 600
"""Characters. A longer text costs the square of its length, and is not put to the model."""


class Judge:
    def __init__(self, order: Order) -> None:
        folder = Path(order.model_folder)
        engine = load_engine(folder, Card.read(folder))
        assert isinstance(engine, TranslatorEngine)
        self._engine, self._encode = engine, Stems(engine.vocabulary).encode
        self._prompt = engine.card.prompt_for(order.source_lang, order.target_lang)

    def likelihood(self, source: str, before: str, text: str) -> float:
        """As a logarithm."""
        path, start = self._encode(before + text), len(self._encode(before))
        return self._engine.score(self._prompt + source, [path], min(start, len(path) - 1))[0]

    def word_scores(self, source: str, text: str) -> list[tuple[str, float, float]]:
        """Each word with its log-probability given the source, and given none."""
        sources = [self._prompt + source, self._prompt + "."]
        words = text.split()
        paths = [self._encode(" " * bool(n) + word) for n, word in enumerate(words)]
        given, alone = self._engine.score_tokens(sources, sum(paths, ()))
        scores, start = [], 0
        for word, path in zip(words, paths, strict=True):
            end = start + len(path)
            scores.append((word, sum(given[start:end]), sum(alone[start:end])))
            start = end
        return scores

    def source_words(self, source: str, before: str, text: str) -> str:
        """Those that `text` renders."""
        if max(len(source), len(before)) > LONGEST:
            return ""
        links = align(self._engine, self._prompt, source, before + text).links()
        spans = sorted(span for span, target in links if target[0] >= len(before))
        found = source[spans[0][0] : spans[-1][1]] if spans else ""
        return found if len(found.split()) <= len(text.split()) + 2 else ""
