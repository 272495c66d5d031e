"""XLIFF 1.x and 2.x, with the dialects of Trados and memoQ. See docs/xliff.md."""

from foreword.formats.xliff.file import XLIFF

__all__ = ["XLIFF"]
