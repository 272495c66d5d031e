"""From a Transformers or CTranslate2 folder to one that Foreword serves."""

import json
import shutil
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from foreword_models.catalog.checkpoint import Checkpoint
from foreword_models.engines.vocabulary import TOKENIZER_FILES
from foreword_models.errors import ModelError

BUILT_HERE = ("marian", "t5", "llama", "whisper")
WRITING_ARCHITECTURES = ("ForCausalLM", "LMHeadModel")


def builder_for(folder: Path) -> Callable[[Checkpoint], Any] | None:
    """None leaves it to CTranslate2's own converter. Refuses what neither can convert."""
    if not (folder / "config.json").is_file():
        raise ModelError("It holds neither model.bin nor config.json, so it is not a model.")
    config = json.loads((folder / "config.json").read_bytes())
    kind = config.get("model_type")
    if kind in BUILT_HERE or (kind, config.get("architectures")) == ("bert", ["BertModel"]):
        return partial(_build, kind)
    writes = any(name.endswith(WRITING_ARCHITECTURES) for name in config.get("architectures") or ())
    if not writes and kind != "m2m_100":  # NLLB is of that type too.
        raise ModelError(
            f"Its model_type is {kind}. Foreword uses Marian, T5, NLLB and M2M-100 models to "
            "translate, causal language models to write, Whisper to transcribe, and Sentence "
            "Transformers models on BERT to embed."
        )
    if not (find_spec("torch") and find_spec("transformers")):
        raise ModelError(
            f"Its model_type is {kind}, which needs torch and Transformers to convert. "
            "Install Foreword with its extra, foreword[convert], and add it again."
        )
    return None


def _build(kind: str, checkpoint: Checkpoint) -> Any:
    # Not sooner: CTranslate2's specifications import torch where it is installed, which is slow.
    from foreword_models.catalog import bert, llama, marian, t5, whisper

    if kind == "marian":
        return marian.build(checkpoint)
    builders = {"bert": bert.build, "t5": t5.build, "llama": llama.build, "whisper": whisper.build}
    return builders[kind](checkpoint, checkpoint.tokens())


def convert(source: Path, target: Path, quantization: str = "int8") -> None:
    target.mkdir(parents=True)
    copied = list(TOKENIZER_FILES)
    if (source / "model.bin").is_file():
        copied += ["model.bin", "config.json", "*vocabulary.*"]
    elif build := builder_for(source):
        spec = build(Checkpoint(source))
        spec.validate()
        spec.optimize(quantization)
        spec.save(str(target))
    else:
        _convert_with_torch(source, target, quantization)
    for path in (path for pattern in copied for path in source.glob(pattern)):
        shutil.copyfile(path, target / path.name)


def _convert_with_torch(source: Path, target: Path, quantization: str) -> None:
    from ctranslate2.converters import TransformersConverter

    class Converter(TransformersConverter):  # type: ignore[misc]
        def load_tokenizer(self, *arguments: Any, **options: Any) -> Any:
            """M2M-100's may leave its language tokens out of the vocabulary that it reports."""
            tokenizer = super().load_tokenizer(*arguments, **options)
            tokenizer.add_tokens(list(getattr(tokenizer, "lang_token_to_id", ())))
            return tokenizer

    converter = Converter(str(source), trust_remote_code=False)
    converter.convert(str(target), quantization=quantization, force=True)
