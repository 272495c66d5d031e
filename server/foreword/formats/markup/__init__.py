"""XML, for every format that is written in it."""

from foreword.formats.markup.document import FORBIDDEN, Document, Patch, escape, quote, stream
from foreword.formats.markup.namespaces import with_prefixes_bound
from foreword.formats.markup.tree import XML, Node

__all__ = [
    "FORBIDDEN",
    "XML",
    "Document",
    "Node",
    "Patch",
    "escape",
    "quote",
    "stream",
    "with_prefixes_bound",
]
