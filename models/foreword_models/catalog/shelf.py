"""The folder of installed models."""

import re
import shutil
from pathlib import Path

from foreword_models.assist import MODEL_NAME
from foreword_models.catalog.card import CARD_FILE, T5_PROMPTS, Card
from foreword_models.errors import ModelError

DEFAULT_WRITING_MODEL = "HuggingFaceTB/SmolLM2-135M"
DEFAULT_TRANSLATION_MODEL = "google-t5/t5-small"


class Shelf:
    """A model's folder appears in one rename, so one that is there is whole."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def folder(self, name: str) -> Path:
        if not re.match(MODEL_NAME, name):
            raise ModelError(f"{name} is neither a folder nor a model name such as owner/model.")
        return self.root / name.replace("/", "--")

    def workbench(self, name: str) -> Path:
        """Where a model is downloaded and converted before it goes on the shelf."""
        return self.root / ".unfinished" / self.folder(name).name

    def has(self, name: str) -> bool:
        return (self.folder(name) / CARD_FILE).is_file()

    def cards(self) -> list[Card]:
        return [Card.read(path.parent) for path in sorted(self.root.glob(f"*/{CARD_FILE}"))]

    def remove(self, name: str) -> None:
        if not self.has(name):
            raise ModelError(f"{name} is not installed. `foreword models list` shows what is.")
        doomed = self.workbench(name)
        shutil.rmtree(doomed, ignore_errors=True)
        doomed.parent.mkdir(exist_ok=True)
        shutil.rmtree(self.folder(name).rename(doomed))

    def default_for(self, pair: str | None) -> str | None:
        """The model for a language pair, or for writing if there is no pair."""
        if pair is None:
            return DEFAULT_WRITING_MODEL
        fitting = [card for card in self.cards() if pair in card.prompts]
        if dedicated := [card for card in fitting if len(card.prompts) == 1]:
            return dedicated[0].name
        if pair in T5_PROMPTS:
            return DEFAULT_TRANSLATION_MODEL
        return fitting[0].name if fitting else None
