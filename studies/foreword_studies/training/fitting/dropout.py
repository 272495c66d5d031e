"""Dropout from random bytes. On a CPU, torch's own takes a sixth of a training step."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor


class QuickDropout(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    """Models call dropout as a function, so there is no layer to replace."""

    def __torch_function__(
        self, function: Callable[..., Any], _types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        chosen = dropout if function is torch.nn.functional.dropout else function
        return chosen(*args, **kwargs or {})


def dropout(values: Tensor, p: float, training: bool, inplace: bool = False) -> Tensor:
    """The share `p` is rounded to 256ths."""
    if not (training and (dropped := round(256 * p))):
        return values
    words = values.new_empty(-(-values.numel() // 8), dtype=torch.int64).random_(-(2**63), None)
    draws = words.view(torch.uint8)[: values.numel()].view(values.shape)
    kept = draws.clamp_(dropped - 1, dropped).sub_(dropped - 1).to(values.dtype)
    return values * kept.mul_(256 / (256 - dropped))
