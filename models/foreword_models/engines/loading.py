"""Opening an installed model."""

import logging
from pathlib import Path
from typing import Any

import ctranslate2

from foreword_models.catalog import checksums
from foreword_models.catalog.card import Card
from foreword_models.engines.engine import Engine
from foreword_models.engines.generator import GeneratorEngine
from foreword_models.engines.translator import TranslatorEngine
from foreword_models.errors import ModelError


def check_suggests(card: Card) -> None:
    if card.kind == "speech":
        raise ModelError(f"{card.name} transcribes speech in studies, and suggests no text.")
    if card.kind == "embedding":
        raise ModelError(f"{card.name} groups remarks by meaning in studies, and suggests no text.")


def load_engine(folder: Path, card: Card, workers: int = 1, **options: Any) -> Engine:
    check_suggests(card)
    checksums.verify(folder, card.name)
    ctranslate2.set_log_level(logging.ERROR)
    engine = TranslatorEngine if card.kind == "translation" else GeneratorEngine
    return engine(folder, card, workers, **options)
