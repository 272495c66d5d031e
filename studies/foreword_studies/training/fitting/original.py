"""The weights that an installed model was converted from, which serving does without."""

import os
import re
from pathlib import Path

from filelock import FileLock

from foreword_models.catalog.card import Card
from foreword_models.catalog.checkpoint import PICKLES, SAFETENSORS
from foreword_models.catalog.install import Report
from foreword_models.errors import ModelError

ORIGINAL = "original"
"""Inside the model's folder, so that removing the model removes it too."""
_COMMIT = re.compile("[0-9a-f]{40}")


def original_checkpoint(served: Path, report: Report = lambda *_: None) -> Path:
    """Fetched from the hub at the installed revision, the first time that it is needed."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Read when the hub's client is imported.
    from foreword_models.catalog.download import download

    card, folder = Card.read(served), served / ORIGINAL
    with FileLock(f"{folder}.lock"):
        if not folder.exists() and _COMMIT.fullmatch(card.revision):
            draft = folder.with_suffix(".unfinished")
            try:
                download(
                    card.name,
                    draft,
                    lambda done, due: report("downloading", 100 * done // due),
                    card.revision,
                )
            except ModelError as error:
                raise ModelError(f"{error} {_remedy(card, folder)}") from error
            draft.rename(folder)
    has_weights = any(folder.glob(SAFETENSORS)) or any(folder.glob(PICKLES))
    if not (has_weights and (folder / "config.json").is_file()):
        raise ModelError(_remedy(card, folder))
    return folder


def _remedy(card: Card, folder: Path) -> str:
    return (
        f"Training needs the Transformers checkpoint that {card.name} was converted from, with its "
        f"config.json, weights and tokenizer. You can copy that folder to {folder}."
    )
