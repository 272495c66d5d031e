"""Where models run: on a CUDA device if there is one that works, and else on the CPU."""

import logging
import os
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import ctranslate2
import numpy as np
from numpy.typing import NDArray

from foreword_models.errors import ModelError

logger = logging.getLogger(__name__)
DEVICE, COMPUTE_TYPE = "FOREWORD_DEVICE", "FOREWORD_COMPUTE_TYPE"
EXACT = ("int8_float32", "float32")
"""For suggestions. T5 overflows in float16, and bfloat16 is too coarse for probabilities."""
QUICK = ("int8_float16", "float16", *EXACT)


def prefer(device: str, compute_type: str) -> None:
    """In the environment, so that it holds for child processes too."""
    os.environ[DEVICE], os.environ[COMPUTE_TYPE] = device, compute_type


def loader(
    load: Callable[..., Any],
    try_out: Callable[[Any], object],
    on_gpu: Collection[str] = EXACT,
    compute_type: str = "",
) -> tuple[Any, Callable[[], Any]]:
    """A model on the best device, and a way to load it there again.

    A GPU can load a model and still fail to run it, as when cuBLAS is missing, so it is tried out.
    """
    device = os.environ.get(DEVICE) or "auto"
    wanted = compute_type or os.environ.get(COMPUTE_TYPE) or "auto"
    if device == "cuda" or (device == "auto" and ctranslate2.get_cuda_device_count()):
        try:
            if not ctranslate2.get_cuda_device_count():
                raise RuntimeError("no CUDA device was found")
            supported = ctranslate2.get_supported_compute_types("cuda")
            suitable = next((kind for kind in on_gpu if kind in supported), "float32")
            again = partial(
                load, device="cuda", compute_type=suitable if wanted == "auto" else wanted
            )
            try_out(model := again())
        except (RuntimeError, ValueError) as error:
            if device == "cuda":
                remedy = "Check the driver and cuBLAS, or set device to cpu."
                raise ModelError(f"The GPU cannot run this model: {error}. {remedy}") from None
            logger.warning("The GPU cannot run this model, so the CPU will: %s", error)
            wanted = wanted if wanted in ctranslate2.get_supported_compute_types("cpu") else "auto"
        else:
            logger.info("The model runs on the GPU, in %s.", again.keywords["compute_type"])
            return model, again
    if wanted not in (known := ("auto", *sorted(ctranslate2.get_supported_compute_types("cpu")))):
        raise ModelError(f"This CPU cannot use {wanted}. Set compute_type to {', '.join(known)}.")
    # One thread a call uses the least CPU, and the scheduler runs calls side by side.
    again = partial(load, device="cpu", compute_type=wanted, intra_threads=1)
    return again(), again


def on_host(values: Any) -> NDArray[np.float32]:
    """NumPy can read neither a GPU's memory nor bfloat16."""
    if values.dtype != ctranslate2.DataType.float32:
        values = values.to(ctranslate2.DataType.float32)
    if values.device != "cpu":
        values = values.to_device(ctranslate2.Device.cpu)
    return np.asarray(values)
