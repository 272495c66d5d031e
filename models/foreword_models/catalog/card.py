"""What Foreword records about a model, beside its weights."""

from pathlib import Path
from typing import Literal

import msgspec

CARD_FILE = "foreword.json"
Kind = Literal["translation", "writing"]


class Card(msgspec.Struct, frozen=True):
    name: str
    kind: Kind
    revision: str
    """The hub's commit, or a digest of the weights for a model added from a folder."""
    prompts: dict[str, str] = {}
    """For each language pair, such as `en-fr`, the text that goes before a source."""

    @classmethod
    def read(cls, folder: Path) -> "Card":
        return msgspec.json.decode((folder / CARD_FILE).read_bytes(), type=cls)

    def write(self, folder: Path) -> None:
        (folder / CARD_FILE).write_bytes(msgspec.json.encode(self))


def language_pair(source_lang: str, target_lang: str) -> str:
    """`en-GB` and `fr_CA` make `en-fr`: models are chosen by language, not by region."""
    codes = (code.replace("_", "-").split("-")[0].lower() for code in (source_lang, target_lang))
    return "-".join(codes)


T5_PROMPTS = {
    "en-de": "translate English to German: ",
    "en-fr": "translate English to French: ",
    "en-ro": "translate English to Romanian: ",
}
