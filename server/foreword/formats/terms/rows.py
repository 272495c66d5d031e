"""Terms from the rows of a table, and rows from terms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from foreword.errors import BadInputError
from foreword.formats.content import Languages, Variant
from foreword.formats.terms.columns import Column
from foreword.formats.terms.entries import FORBIDDING, by_entry, joined, shared_note
from foreword.formats.terms.language_names import language_of
from foreword.formats.terms.layout import SIDES, YES, Layout, Row

_UNHEADED = Column("other")


def read_rows(
    rows: Sequence[Row], layout: Layout, languages: Languages, first_entry: int = 0
) -> Iterator[Variant]:
    """Each row is an entry, unless a column of concept ids joins several."""
    header = rows[layout.first - 1][1] if layout.first else None
    body = [row for row in rows[layout.first :] if row[1] != header]
    columns = layout.columns
    concepts: dict[str, int] = {}
    for entry, (number, cells) in enumerate(body, first_entry):
        try:
            yield from _variants(entry, columns, cells, languages, concepts)
        except BadInputError as error:
            raise BadInputError(f"Row {number:,}: {error}") from None


def table_of(variants: Iterable[Variant]) -> Iterator[list[str]]:
    """A column for each language, and more where it has notes or forbidden terms.

    Synonyms go on further rows with the same concept id.
    """
    entries = [(entry, shared_note(entry)) for entry in by_entry(variants)]
    noted: dict[tuple[str, bool], bool] = {}
    for entry, shared in entries:
        for variant in entry:
            key = variant.lang, variant.forbidden
            noted[key] = noted.get(key, False) or variant.note != shared
    langs = {lang: place for place, (lang, _) in reversed(list(enumerate(noted)))}
    keys = sorted(noted, key=lambda key: (langs[key[0]], key[1]))
    header = ["concept id"]
    for lang, forbidden in keys:
        heading = f"{lang} forbidden" if forbidden else lang
        header += [heading, f"{heading} note"] if noted[lang, forbidden] else [heading]
    yield [*header, "note"]
    for number, (entry, shared) in enumerate(entries, 1):
        stacks = [[v for v in entry if (v.lang, v.forbidden) == key] for key in keys]
        for terms in zip_longest(*stacks):
            row = [str(number)]
            for key, term in zip(keys, terms, strict=True):
                row.append(term.text if term else "")
                if noted[key]:
                    row.append(term.note if term and not shared else "")
            yield [*row, shared]


def _variants(
    entry: int,
    columns: list[Column],
    cells: list[str],
    languages: Languages,
    concepts: dict[str, int],
) -> Iterator[Variant]:
    terms: list[tuple[Column, str, list[str], int]] = []
    sides = dict(zip(SIDES, languages, strict=True))
    notes: list[str] = []
    others = []
    # A status is that of the language's terms since the status before it, if there is one.
    bans: defaultdict[str, list[bool]] = defaultdict(list)
    for heading, value in zip_longest(columns, cells):
        found, cell = heading or _UNHEADED, value or ""
        if found.role in ("term", "forbidden"):
            terms.append((found, cell, [], len(bans[found.lang])))
        elif found.role == "status":
            flag = cell.lower() in YES and FORBIDDING.search(found.heading)
            bans[found.lang].append(bool(flag or FORBIDDING.search(cell)))
        elif not cell or found.role == "number":
            continue
        elif found.role == "concept":
            entry = concepts.setdefault(cell, entry)
        elif found.role == "language":
            sides[found.lang] = _language(cell)
        elif found.role == "note":
            owners = (own for term, _, own, _ in reversed(terms) if term.lang == found.lang)
            next(owners, notes).append(cell)
        else:
            others.append(f"{found.heading}: {cell}" if found.heading else cell)
    for found, text, own, statuses_before in terms:
        if text:
            if not (lang := sides.get(found.lang, found.lang)):
                raise BadInputError(
                    f"the table does not name the language of “{text[:40]}”. Choose the "
                    "glossary's source and target languages, or head its columns with them."
                )
            status = bans[found.lang][: statuses_before + 1][-1:]
            forbidden = found.role == "forbidden" or any(status)
            yield Variant(entry, lang, text, None, joined([*notes, *own, *others]), forbidden)


@lru_cache(64)
def _language(label: str) -> str:
    if not (lang := language_of(re.findall(r"[^\s()_-]+", label.lower()))):
        raise BadInputError(f"“{label[:40]}” is not a language. Use a code such as en or pt-BR.")
    return lang
