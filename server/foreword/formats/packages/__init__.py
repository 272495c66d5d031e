"""Agencies' packages and zip archives. See docs/xliff.md."""

from foreword.formats.packages.file import package_formats

__all__ = ["package_formats"]
