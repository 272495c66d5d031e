"""What Foreword records about a model, beside its weights."""

from pathlib import Path
from typing import Literal

import msgspec

from foreword_models.errors import ModelError

CARD_FILE = "foreword.json"
Kind = Literal["translation", "writing"]


class Card(msgspec.Struct, frozen=True):
    name: str
    kind: Kind
    revision: str
    """The hub's commit, or a digest of the weights for a model added from a folder."""
    prompts: dict[str, str] = {}
    """For each language pair, such as `en-fr`, the text that goes before a source."""
    aligns: bool = False
    """It was converted so that its attention shows which source word a target word renders."""

    @classmethod
    def read(cls, folder: Path) -> "Card":
        return msgspec.json.decode((folder / CARD_FILE).read_bytes(), type=cls)

    def prompt_for(self, pair: str | None) -> str:
        """Refuses work that the model cannot do. Writing has no pair."""
        if pair is None and self.kind == "writing":
            return ""
        if pair not in self.prompts:
            does = f"translates {', '.join(self.prompts)}" if self.prompts else "is for writing"
            wanted = f"translate {pair}" if pair else "help with writing"
            raise ModelError(f"{self.name} {does}, so it cannot {wanted}. Choose another model.")
        return self.prompts[pair]

    def write(self, folder: Path) -> None:
        (folder / CARD_FILE).write_bytes(msgspec.json.encode(self))


def base_language(tag: str) -> str:
    return tag.replace("_", "-").split("-")[0].lower()


def language_pair(source_lang: str, target_lang: str) -> str:
    """`en-GB` and `fr_CA` make `en-fr`: models are chosen by language, not by region."""
    return f"{base_language(source_lang)}-{base_language(target_lang)}"


T5_PROMPTS = {
    "en-de": "translate English to German: ",
    "en-fr": "translate English to French: ",
    "en-ro": "translate English to Romanian: ",
}
