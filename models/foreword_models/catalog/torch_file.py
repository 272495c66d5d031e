"""The tensors in a pytorch_model.bin, read without torch.

The file is a pickle, which may name any function to be called. Here each name that a file of
tensors needs stands for a plain record, and any other name is refused, so no code runs.
"""

import math
import pickle
import struct
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from foreword_models.errors import ModelError

LEGACY_MAGIC = 0x1950A86A20F9469CFC6C
_NUMBER_TYPES: dict[str, Any] = {
    "DoubleStorage": np.float64,
    "FloatStorage": np.float32,
    "HalfStorage": np.float16,
    "BFloat16Storage": ml_dtypes.bfloat16,
    "LongStorage": np.int64,
    "IntStorage": np.int32,
    "ByteStorage": np.uint8,
    "BoolStorage": np.bool_,
}
ReadStorage = Callable[[str], bytes]


class _Tensor(NamedTuple):
    storage: str
    type_name: str
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.type_names: dict[str, str] = {}

    def find_class(self, module: str, name: str) -> Any:
        # Each function is made afresh, since a pickle can set attributes on what it is given.
        match module, name:
            case "collections", "OrderedDict":
                return lambda items=(): OrderedDict(items)
            case "torch._utils", "_rebuild_tensor" | "_rebuild_tensor_v2":
                return lambda storage, *layout: _Tensor._make((*storage, *layout[:3]))
            case "torch._utils", "_rebuild_parameter":
                return lambda tensor, *_: tensor
            case "torch", _ if name in _NUMBER_TYPES:
                return name
        raise ModelError(
            f"Its weights file calls for {module[:80]}.{name[:80]}, which is not part of a "
            "tensor. Foreword runs no code from a model."
        )

    def persistent_load(self, reference: Any) -> tuple[str, str]:
        _, type_name, key, *_ = reference
        self.type_names[key] = type_name
        return key, type_name


def read_tensors(path: Path) -> dict[str, Callable[[], NDArray[Any]]]:
    """For each tensor's name, a function that reads it."""
    with path.open("rb") as file:
        is_zip = file.read(2) == b"PK"
    try:
        tensors, read = _open_zip(path) if is_zip else _open_legacy(path)
        return {
            name: partial(_array, tensor, read)
            for name, tensor in tensors.items()
            if isinstance(tensor, _Tensor)
        }
    except (ModelError, OSError):
        raise
    except Exception as error:  # Unpickling damaged bytes can raise nearly anything.
        raise ModelError(f"{path.name} is damaged or is not a PyTorch file ({error}).") from error


def _open_zip(path: Path) -> tuple[Any, ReadStorage]:
    with zipfile.ZipFile(path) as archive:
        root = archive.namelist()[0].partition("/")[0]
        with archive.open(f"{root}/data.pkl") as file:
            tensors = _Unpickler(file).load()

    def read(key: str) -> bytes:
        with zipfile.ZipFile(path) as archive:
            return archive.read(f"{root}/data/{key}")

    return tensors, read


def _open_legacy(path: Path) -> tuple[Any, ReadStorage]:
    """Before PyTorch 1.6: five pickles, and then each storage behind its count of numbers."""
    places, end = {}, path.stat().st_size
    with path.open("rb") as file:
        if _Unpickler(file).load() != LEGACY_MAGIC:
            raise ValueError("its first bytes are wrong")
        _version, _system = _Unpickler(file).load(), _Unpickler(file).load()
        tensors = (unpickler := _Unpickler(file)).load()
        for key in _Unpickler(file).load():
            [count] = struct.unpack("<Q", file.read(8))
            size = count * np.dtype(_NUMBER_TYPES[unpickler.type_names[key]]).itemsize
            places[key] = file.tell(), size
            if file.seek(size, 1) > end:
                raise ValueError("it is cut short")

    def read(key: str) -> bytes:
        with path.open("rb") as file:
            file.seek(places[key][0])
            return file.read(places[key][1])

    return tensors, read


def _array(tensor: _Tensor, read: ReadStorage) -> NDArray[Any]:
    numbers = np.frombuffer(read(tensor.storage), _NUMBER_TYPES[tensor.type_name])
    if math.prod(tensor.shape) > len(numbers):
        raise ModelError("Its weights file is damaged: a tensor is larger than its data.")
    # NumPy refuses an offset or strides that reach outside the buffer.
    strides = [stride * numbers.itemsize for stride in tensor.strides]
    offset = tensor.offset * numbers.itemsize
    return np.ndarray(tensor.shape, numbers.dtype, numbers.view(np.uint8), offset, strides)
