"""Making freed memory go back to the system."""

import ctypes
import os
import sys

# On macOS, CTranslate2 keeps up to a gigabyte of freed buffers unless told otherwise.
os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "64")
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def release_freed_memory() -> None:
    """glibc keeps what each thread frees, which after some reloads of a model is gigabytes."""
    if _trim is not None:
        _trim(0)
