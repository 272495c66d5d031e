"""The real models that tests and benchmarks use, installed once for each version of the code."""

import hashlib
import shutil
import time
from functools import cache
from pathlib import Path

import huggingface_hub
import platformdirs
from filelock import FileLock

from foreword_models import catalog
from foreword_models.catalog import opus
from foreword_models.catalog.card import T5_PROMPTS
from foreword_models.catalog.install import install
from foreword_models.catalog.shelf import Shelf
from foreword_models.prediction import lexicon

T5 = "google-t5/t5-small"
SMOLLM = "HuggingFaceTB/SmolLM2-135M"
INSTRUCT = "HuggingFaceTB/SmolLM2-135M-Instruct"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
CACHE = platformdirs.user_cache_path("foreword-tests", appauthor=False)
KEPT_SECONDS = 6 * 3600
"""Another checkout may be using the models of another version."""


def installed_models(*names):
    code = [*sorted(Path(catalog.__file__).parent.glob("*.py")), Path(lexicon.__file__)]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in code)).hexdigest()[:12]
    shelf = Shelf(CACHE / f"models-{digest}")
    for name in names or (T5, SMOLLM):
        if not shelf.has(name):
            install(shelf, name, lambda *_: None)  # Whoever comes second waits for the first.
    with FileLock(CACHE / "tidying.lock"):
        for other in set(CACHE.glob("models-*")) - {shelf.root}:
            if time.time() - other.stat().st_mtime > KEPT_SECONDS:
                shutil.rmtree(other)
        for pair in T5_PROMPTS:  # As after a refusal by the hub, so that these pairs stay on T5.
            [name] = opus.repositories(*pair.split("-"))
            if name not in shelf.refusals():
                shelf.note_refusal(name, f"The hub refused {name} (403).")
    return shelf


@cache
def checkpoint(name):
    patterns = ["*.json", "model.safetensors", "spiece.model"]
    return Path(huggingface_hub.snapshot_download(name, allow_patterns=patterns))


def stock_conversion(name):
    """The model as CTranslate2's own converter writes it."""
    from ctranslate2.converters import TransformersConverter

    folder = CACHE / f"stock-{name.replace('/', '--')}"
    if not (folder / "spiece.model").exists():
        converter = TransformersConverter(str(checkpoint(name)), copy_files=["spiece.model"])
        converter.convert(str(folder), quantization="int8", force=True)
    return folder
