"""Choosing a device. CUDA is played by a stand-in here, so no model has met a real one."""

import ctranslate2
import numpy as np
import pytest

from foreword_models.engines import device
from foreword_models.errors import ModelError

MODERN = {"float32", "float16", "bfloat16", "int8_float32", "int8_float16", "int8_bfloat16"}


@pytest.fixture
def chosen(monkeypatch):
    def choose(gpu, wish="auto", compute_type="auto", works=True, on_gpu=device.EXACT):
        types = {"cuda": gpu, "cpu": {"float32", "int8", "int8_float32"}}
        monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: int(bool(gpu)))
        monkeypatch.setattr(ctranslate2, "get_supported_compute_types", types.get)
        monkeypatch.setenv(device.DEVICE, wish)
        monkeypatch.setenv(device.COMPUTE_TYPE, compute_type)

        def try_out(_):
            if not works:
                raise RuntimeError("Library libcublas.so.12 is not found or cannot be loaded")

        model, again = device.loader(dict, try_out, on_gpu)
        assert again() == model
        return model["device"], model["compute_type"]

    return choose


@pytest.mark.parametrize(
    ("machine", "expected"),
    [
        ({"gpu": None}, ("cpu", "auto")),
        ({"gpu": MODERN}, ("cuda", "int8_float32")),
        ({"gpu": MODERN, "on_gpu": device.QUICK}, ("cuda", "int8_float16")),
        ({"gpu": {"float32"}}, ("cuda", "float32")),
        ({"gpu": MODERN, "wish": "cpu"}, ("cpu", "auto")),
        ({"gpu": MODERN, "compute_type": "bfloat16"}, ("cuda", "bfloat16")),
        ({"gpu": MODERN, "works": False}, ("cpu", "auto")),
        ({"gpu": MODERN, "works": False, "compute_type": "float16"}, ("cpu", "auto")),
    ],
)
def test_a_gpu_is_used_if_it_works(chosen, machine, expected):
    assert chosen(**machine) == expected


@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        ({"gpu": None, "wish": "cuda"}, "no CUDA device"),
        ({"gpu": MODERN, "wish": "cuda", "works": False}, "libcublas"),
        ({"gpu": None, "compute_type": "float16"}, "cannot use float16"),
    ],
)
def test_a_wish_that_cannot_be_met_is_refused(chosen, machine, cause):
    with pytest.raises(ModelError, match=cause):
        chosen(**machine)


@pytest.mark.parametrize("kind", ["float32", "float16", "bfloat16"])
def test_logits_of_any_type_become_float32(kind):
    values = np.array([[0.5, -2.0, 96.0]], np.float32)
    stored = ctranslate2.StorageView.from_array(values).to(getattr(ctranslate2.DataType, kind))
    found = device.on_host(stored)
    assert (found.dtype, found.tolist()) == (np.float32, values.tolist())
