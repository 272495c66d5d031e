"""Markdown. See docs/formats.md."""

from foreword.formats.markdown.file import MARKDOWN

__all__ = ["MARKDOWN"]
