"""What two machines must agree on, for a model to be the same model."""

import hashlib
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import msgspec

from foreword_models.assist import MODEL_NAME
from foreword_models.catalog.card import CARD_FILE, Card
from foreword_models.engines.vocabulary import TOKENIZER_FILES

_READ_BY_ENGINES = (CARD_FILE, "model.bin", "config.json", "*vocabulary.*", *TOKENIZER_FILES)
Label = Annotated[str, msgspec.Meta(pattern=r"^[ -~]*\Z", max_length=200)]
"""Fit to be logged."""


class Mark(msgspec.Struct, frozen=True, array_like=True):
    name: Annotated[str, msgspec.Meta(pattern=MODEL_NAME, max_length=200)]
    revision: Label
    conversion: Label
    """A digest of the files."""
    software: Label

    @classmethod
    def read(cls, folder: Path) -> "Mark":
        card = Card.read(folder)
        paths = sorted(path for pattern in _READ_BY_ENGINES for path in folder.glob(pattern))
        files = tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths)
        software = ", ".join(f"{name} {version(name)}" for name in ("foreword", "ctranslate2"))
        return cls(card.name, card.revision, _digest(files), software)

    def difference(self, servers: "Mark") -> str:
        """Why this model cannot stand in for the server's, and what to do."""
        if self.software != servers.software:
            return f"The server runs {servers.software}, and this is {self.software}. Match them."
        what = "conversion" if self.revision == servers.revision else "revision"
        return f"The server has another {what} of it. Copy its folder from the server."


@lru_cache(64)
def _digest(files: tuple[tuple[Path, int, int], ...]) -> str:
    whole = hashlib.sha256()
    for path, *_ in files:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:32]
