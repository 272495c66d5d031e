"""The untrained model's translations, for a pair that has no general text of its own.

They are drawn by chance. Its likeliest ones would cost it next to no keys, so that any change at
all, even for the better, would look like a loss.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from foreword_models.catalog.card import Card
from foreword_models.engines.distribution import Distribution
from foreword_models.engines.engine import Engine
from foreword_models.engines.loading import load_engine
from foreword_studies.simulation.typist import plain
from foreword_studies.training.keys import Text


def sampled(
    folder: Path, texts: Iterable[Text], source_lang: str, target_lang: str
) -> Iterator[Text]:
    card, chance = Card.read(folder), np.random.default_rng(0)
    prompt = card.prompt_for(source_lang, target_lang)
    with closing(load_engine(folder, card)) as engine:
        for text in texts:
            drawn = _draw(engine, prompt + text.source, len(text.source), chance)
            yield Text(text.source, plain(drawn) or text.source)


def _draw(engine: Engine, source: str, most_tokens: int, chance: np.random.Generator) -> str:
    path: list[int] = []
    is_over = False

    def step(distribution: Distribution) -> bool:
        nonlocal is_over
        sums = np.cumsum(distribution.probabilities, dtype=np.float64)
        token = int(sums.searchsorted(chance.random() * sums[-1]))
        is_over = engine.vocabulary.ends_text(token) or len(path) >= most_tokens
        if not is_over:
            path.append(token)
        return not is_over and token == distribution.likeliest[1]

    while not is_over:
        is_over = True  # Unless a step says otherwise.
        engine.decode(source, tuple(path), None, step)
    return engine.vocabulary.spell(path).decode(errors="ignore")
