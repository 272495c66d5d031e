"""How to train."""

from importlib.util import find_spec
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from foreword_models.errors import ModelError

Loss = Literal["likelihood", "unlikelihood", "dpo"]
LOSSES: tuple[Loss, ...] = get_args(Loss)
ADAPTER = "adapter.pt"
"""In the work folder: the whole change from the original checkpoint, for a later run's parent."""


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    """Its limits are checked by `msgspec.convert`. See docs/training-methods.md."""

    loss: Loss = "dpo"
    epochs: Annotated[int, Meta(ge=1, le=100)] = 2
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 0
    threads: Annotated[int, Meta(ge=1, le=256)] = 1
    layers: Literal["all", "late"] = "all"
    """`late` is only the feed-forward outputs in the second half of the decoder."""
    rank: Annotated[int, Meta(ge=1, le=256)] = 32
    rate: Annotated[float, Meta(gt=0, le=0.1)] = 1.5e-3
    dropout: Annotated[float, Meta(ge=0, le=0.5)] = 0.15
    kept: Annotated[float, Meta(gt=0, le=1)] = 0.8
    """The share of what was learned that is merged. Less than all does better on new text."""
    beta: Annotated[float, Meta(gt=0, le=10)] = 0.5
    """In `dpo`: the higher, the sooner a pair counts as learned."""
    holding: Annotated[float, Meta(ge=0, le=1000)] = 1.0
    """What a held token weighs against a taught one."""
    batch_tokens: Annotated[int, Meta(ge=16, le=65536)] = 800
    """Of sources and targets together, padding included."""
    saving_seconds: Annotated[float, Meta(ge=0)] = 15.0
    """The most work that stopping can lose."""


EDIT = Recipe(
    loss="unlikelihood",
    epochs=3,
    layers="late",
    rank=4,
    rate=3e-3,
    dropout=0,
    kept=1,
    holding=10,
    batch_tokens=300,
)


def check_installed() -> None:
    if not all(map(find_spec, ("torch", "transformers", "peft"))):
        raise ModelError(
            "Training needs PyTorch, Transformers and PEFT. "
            'In Foreword\'s clone, run: python run.py train, or: pip install ".[train]"'
        )
