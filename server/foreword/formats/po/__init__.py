"""gettext catalogues. See docs/formats.md."""

from foreword.formats.po.file import PO

__all__ = ["PO"]
