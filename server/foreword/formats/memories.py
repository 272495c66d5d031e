"""The readers of memories, which come alone or in a package."""

from collections.abc import Callable, Iterable
from typing import BinaryIO

from foreword.formats.content import Variant
from foreword.formats.sdltm import read_sdltm
from foreword.formats.tmx import read_tmx

MEMORY_READERS: dict[str, Callable[[BinaryIO], Iterable[Variant]]] = {
    ".tmx": read_tmx,
    ".sdltm": lambda file: read_sdltm(file.read()),
}
