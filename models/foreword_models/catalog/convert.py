"""From a Transformers or CTranslate2 folder to one that Foreword serves."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from foreword_models.catalog import llama, t5
from foreword_models.catalog.checkpoint import Checkpoint
from foreword_models.engines.vocabulary import TOKENIZER_FILES, read_vocabulary
from foreword_models.errors import ModelError

Builder = Callable[[Checkpoint, list[str]], Any]
BUILDERS: dict[str, Builder] = {"t5": t5.build, "llama": llama.build}


def builder_for(folder: Path) -> Builder:
    if not (folder / "config.json").is_file():
        raise ModelError("It holds neither model.bin nor config.json, so it is not a model.")
    architecture = json.loads((folder / "config.json").read_bytes()).get("model_type")
    if architecture not in BUILDERS:
        raise ModelError(
            f"Its model_type is {architecture}; Foreword converts {' and '.join(BUILDERS)}. "
            "Convert it with ct2-transformers-converter, and add that folder."
        )
    return BUILDERS[architecture]


def convert(source: Path, target: Path, quantization: str = "int8") -> None:
    target.mkdir(parents=True)
    copied = list(TOKENIZER_FILES)
    if (source / "model.bin").is_file():
        copied += ["model.bin", "config.json", "*vocabulary.*"]
    else:
        build, checkpoint = builder_for(source), Checkpoint(source)
        spec = build(checkpoint, _tokens(checkpoint))
        spec.validate()
        spec.optimize(quantization)
        spec.save(str(target))
    for path in (path for pattern in copied for path in source.glob(pattern)):
        shutil.copyfile(path, target / path.name)
    read_vocabulary(target)  # Fails now, and not at first use, if the tokenizer is missing.


def _tokens(checkpoint: Checkpoint) -> list[str]:
    path = checkpoint.folder / "tokenizer.json"
    if not path.is_file():
        raise ModelError("It has no tokenizer.json. Save its fast tokenizer beside the weights.")
    tokenizer = Tokenizer.from_file(str(path))
    # Embedding tables are padded past the tokenizer's last token.
    rows = range(checkpoint.config["vocab_size"])
    return [tokenizer.id_to_token(row) or f"<unused_{row}>" for row in rows]
