"""Word documents. See docs/formats.md."""

from foreword.formats.docx.file import DOCX

__all__ = ["DOCX"]
