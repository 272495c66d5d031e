"""What Foreword records about a model, beside its weights."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec

from foreword_models.catalog import checksums
from foreword_models.catalog.language_tags import closest, variety
from foreword_models.errors import ModelError

CARD_FILE = "foreword.json"
PAIRS_NAMED = 12
Kind = Literal["translation", "writing", "speech", "embedding"]


class Card(msgspec.Struct, frozen=True):
    name: str
    kind: Kind
    revision: str
    """The hub's commit, or a digest of the weights for a model added from a folder."""
    prompts: dict[str, str] = {}
    """For each language pair, such as `en-fr`, the text that goes before a source."""
    aligns: bool = False
    """It was converted so that its attention shows which source word a target word renders."""
    target_tokens: tuple[str, ...] = ()
    """One of them goes before a source, to choose the target language: `>>por<<`."""
    language_tokens: tuple[str, ...] = ()
    """One opens the source and one the target: `por_Latn`. With no prompts, any two will do."""
    spoken_languages: tuple[str, ...] = ()
    """Those that a speech model transcribes: `pt`."""

    @classmethod
    def read(cls, folder: Path, name: str = "") -> "Card":
        """`name` is for the message, if the card cannot tell it."""
        checksums.verify(folder, name, only=CARD_FILE)
        try:
            return msgspec.json.decode((folder / CARD_FILE).read_bytes(), type=cls)
        except (msgspec.DecodeError, UnicodeError):
            raise checksums.damage(folder, name, CARD_FILE) from None

    def write(self, folder: Path) -> None:
        """The model's other files must be in place."""
        (folder / CARD_FILE).write_bytes(msgspec.json.encode(self))
        checksums.seal(folder)

    @property
    def pairs(self) -> str:
        """What it translates, in a few words. Empty for a writing model."""
        if self.language_tokens and not self.prompts:
            return f"{len({variety(token).language for token in self.language_tokens})} languages"
        named, more = list(self.prompts)[:PAIRS_NAMED], len(self.prompts) - PAIRS_NAMED
        return ", ".join(named) + (f" and {more} more" if more > 0 else "")

    def serves(self, source_lang: str | None, target_lang: str | None) -> bool:
        """Writing has no languages."""
        if not (source_lang and target_lang):
            return self.kind == "writing"
        if self.prompts:
            return language_pair(source_lang, target_lang) in self.prompts
        return all(closest(tag, self.language_tokens) for tag in (source_lang, target_lang))

    def prompt_for(self, source_lang: str | None, target_lang: str | None) -> str:
        """The text that goes before a source. Refuses work that the model cannot do."""
        pair = language_pair(source_lang, target_lang) if source_lang and target_lang else None
        if not self.serves(source_lang, target_lang):
            does = f"translates {self.pairs}" if self.pairs else f"is for {self.kind}"
            wanted = f"translate {pair}" if pair else "help with writing"
            raise ModelError(f"{self.name} {does}, so it cannot {wanted}. Choose another model.")
        if not (pair and source_lang and target_lang):
            return ""
        tokens = (
            closest(source_lang, self.language_tokens),
            closest(target_lang, self.language_tokens or self.target_tokens),
        )
        return "".join(f"{token} " for token in tokens if token) + self.prompts.get(pair, "")


def base_language(tag: str) -> str:
    return tag.replace("_", "-").split("-")[0].lower()


def language_pair(source_lang: str, target_lang: str) -> str:
    """`en-GB` and `fra_CA` make `en-fr`: models are chosen by language, not by region."""
    return f"{variety(source_lang).language}-{variety(target_lang).language}"


def read_pairs(given: Sequence[str]) -> list[str]:
    if wrong := [pair for pair in given if not re.fullmatch("(?i)[a-z]{2,3}-[a-z]{2,3}", pair)]:
        raise ModelError(f"{wrong[0][:40]} is not a language pair such as en-fr.")
    return [language_pair(*pair.split("-")) for pair in given]


T5_PROMPTS = {
    "en-de": "translate English to German: ",
    "en-fr": "translate English to French: ",
    "en-ro": "translate English to Romanian: ",
}
