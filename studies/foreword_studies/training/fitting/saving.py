"""What a run leaves in its work folder. Each thing appears in one rename, so it is whole."""

import os
import shutil
from pathlib import Path
from typing import Any

import torch

from foreword_models.engines.vocabulary import TOKENIZER_FILES
from foreword_studies.training.fitting.network import Change, load_model


def save(path: Path, fingerprint: str, contents: Any) -> None:
    draft = path.with_suffix(".unfinished")
    with draft.open("wb") as file:
        torch.save((fingerprint, contents), file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def load(path: Path, fingerprint: str, device: torch.device) -> Any:
    """None unless it was saved by a run with the same model, examples and recipe."""
    if not path.is_file():
        return None
    saved_by, contents = torch.load(path, device, weights_only=True)
    return contents if saved_by == fingerprint else None


def read_adapter(path: Path | None) -> tuple[str, Change]:
    """With the fingerprint of the run that made it."""
    return torch.load(path, "cpu", weights_only=True) if path else ("", {})


def merge(checkpoint: Path, change: Change, folder: Path) -> None:
    """Into weights read afresh, since those in training were rounded."""
    draft = folder.with_suffix(".unfinished")
    for stale in (draft, folder):
        shutil.rmtree(stale, ignore_errors=True)
    load_model(checkpoint, change).save_pretrained(draft)
    # The original's settings too, so that the result converts just as it did.
    for path in (path for name in ("*.json", *TOKENIZER_FILES) for path in checkpoint.glob(name)):
        if not path.name.endswith(".index.json"):
            shutil.copyfile(path, draft / path.name)
    draft.rename(folder)
