"""A Transformers checkpoint, read without torch."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  Teaches NumPy bfloat16, which most checkpoints are stored in.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from foreword_models.errors import ModelError

Weight = NDArray[np.float32]


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        shards: list[Any] = [
            safe_open(path, "numpy") for path in sorted(folder.glob("model*.safetensors"))
        ]
        self._shard_of = {name: shard for shard in shards for name in shard.keys()}  # noqa: SIM118
        if not shards:
            raise ModelError(
                "It has no model.safetensors. Save it in that format and add it again."
            )

    def __contains__(self, name: str) -> bool:
        return name in self._shard_of

    def __getitem__(self, name: str) -> Weight:
        if name not in self:
            raise ModelError(f"Its weights lack {name}, which its config.json calls for.")
        return np.array(self._shard_of[name].get_tensor(name), dtype=np.float32)

    def stacked(self, prefix: str, *names: str) -> Weight:
        """Several projections of one input, as the single matrix that CTranslate2 wants."""
        return np.concatenate([self[f"{prefix}.{name}.weight"] for name in names])
