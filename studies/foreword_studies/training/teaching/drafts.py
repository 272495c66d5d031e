"""What the served model would make of a source by itself."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from foreword.errors import BadInputError
from foreword_models.catalog.card import Card
from foreword_models.engines.loading import load_engine
from foreword_models.engines.translator import TranslatorEngine
from foreword_models.prediction.alignment import Alignment, align

SORTED_AT_ONCE = 16


class Draft(NamedTuple):
    text: str
    doubt: float
    """One less the geometric mean of its tokens' probabilities."""


class Drafter:
    def __init__(self, folder: Path, source_lang: str, target_lang: str) -> None:
        card = Card.read(folder)
        self._prompt, engine = card.prompt_for(source_lang, target_lang), load_engine(folder, card)
        if not isinstance(engine, TranslatorEngine):
            raise BadInputError(f"{card.name} is no translation model.")
        self._engine = engine

    def __call__(self, sources: Sequence[str]) -> list[Draft]:
        """Sources of like length go together, so that a draft which loops is soon cut off."""
        ordered, found = sorted(set(sources), key=lambda s: (len(s), s)), dict[str, Draft]()
        for start in range(0, len(ordered), SORTED_AT_ONCE):
            batch = ordered[start : start + SORTED_AT_ONCE]
            drafts = self._engine.drafts([self._prompt + source for source in batch])
            for source, (tokens, score) in zip(batch, drafts, strict=True):
                text = self._engine.vocabulary.spell(tokens).decode(errors="replace").strip()
                found[source] = Draft(text, 1 - math.exp(score / (len(tokens) + 1)))
        return [found[source] for source in sources]

    def likeliest(self, source: str, targets: Sequence[str]) -> str:
        paths = [self._engine.vocabulary.encode(target) for target in targets]
        scores = self._engine.score(self._prompt + source, paths, 0)
        return max(zip(scores, targets, strict=True))[1]

    def align(self, source: str, target: str) -> Alignment:
        return align(self._engine, self._prompt, source, target)

    def close(self) -> None:
        self._engine.close()
