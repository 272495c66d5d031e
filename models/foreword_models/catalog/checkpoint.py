"""A Transformers checkpoint, read without torch."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  Teaches NumPy bfloat16, which most checkpoints are stored in.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from foreword_models.catalog.torch_file import read_tensors
from foreword_models.errors import ModelError

Weight = NDArray[np.float32]
SAFETENSORS, PICKLES = "model*.safetensors", "pytorch_model*.bin"
POOLING = "1_Pooling/config.json"


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        self._readers: dict[str, Callable[[], Any]] = {}
        for path in sorted(folder.glob(SAFETENSORS)):
            shard: Any = safe_open(path, "numpy")
            self._readers |= {name: partial(shard.get_tensor, name) for name in shard.keys()}  # noqa: SIM118
        for path in () if self._readers else sorted(folder.glob(PICKLES)):
            self._readers |= read_tensors(path)
        if not self._readers:
            raise ModelError("It has no model.safetensors and no pytorch_model.bin with weights.")

    def __contains__(self, name: str) -> bool:
        return name in self._readers

    def __getitem__(self, name: str) -> Weight:
        if name not in self:
            raise ModelError(f"Its weights lack {name}, which its config.json calls for.")
        return np.array(self._readers[name](), dtype=np.float32, order="C")

    def any_of(self, *names: str) -> Weight:
        """Tied weights are saved under just one of their names."""
        return self[next((name for name in names if name in self), names[0])]

    def stacked(self, prefix: str, *names: str) -> Weight:
        """Several projections of one input, as the single matrix that CTranslate2 wants."""
        return np.concatenate([self[f"{prefix}.{name}.weight"] for name in names])

    def tokens(self) -> list[str]:
        """The token of each row of the embeddings, from tokenizer.json."""
        path = self.folder / "tokenizer.json"
        if not path.is_file():
            raise ModelError(
                "It has no tokenizer.json. Save its fast tokenizer beside the weights."
            )
        tokenizer = Tokenizer.from_file(str(path))
        # Embedding tables are padded past the tokenizer's last token. An empty token stays:
        # by it CTranslate2 knows a Whisper that has several languages.
        tokens = map(tokenizer.id_to_token, range(self.config["vocab_size"]))
        return [f"<unused_{row}>" if token is None else token for row, token in enumerate(tokens)]
