"""What all glossary files have in common."""

import re
from collections.abc import Iterable

from foreword import limits
from foreword.errors import BadInputError
from foreword.formats.content import Variant

FORBIDDING = re.compile(
    r"forbidden|deprecated|superseded|obsolete|rejected|prohibited|banned|avoid|do ?n.?t use"
    r"|not? ?(?:recommended|allowed)|nonterm|verboten|interdit|prohibido",
    re.I,
)
"""Words for a term that must not be used."""


def joined(notes: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, notes)))


def collected(variants: Iterable[Variant]) -> list[Variant]:
    """Within the limits, with entries numbered from 0 in the order in which they begin."""
    numbers: dict[int, int] = {}
    kept, size = [], 0
    for variant in variants:
        number = numbers.setdefault(variant.entry, len(numbers))
        if number >= limits.COLLECTION_ENTRIES:
            raise BadInputError(f"A glossary may have {limits.COLLECTION_ENTRIES:,} entries.")
        # One long note can belong to many terms, so a small file can make much text.
        size += len(variant.text) + len(variant.note)
        if size > limits.UNPACKED_BYTES:
            raise BadInputError(f"A glossary may have {limits.UNPACKED_BYTES:,} characters.")
        kept.append(Variant(number, *variant[1:]))
    if not kept:
        raise BadInputError("The file holds no terms.")
    return sorted(kept, key=lambda variant: variant.entry)


def by_entry(variants: Iterable[Variant]) -> list[list[Variant]]:
    entries: dict[int, list[Variant]] = {}
    for variant in variants:
        entries.setdefault(variant.entry, []).append(variant)
    return list(entries.values())


def shared_note(entry: list[Variant]) -> str:
    """A note that every term of an entry has is the entry's own, and is written once."""
    return entry[0].note if all(variant.note == entry[0].note for variant in entry) else ""
