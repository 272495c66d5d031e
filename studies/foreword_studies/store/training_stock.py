"""The language pairs that a scope has text in."""

import json
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from foreword.store.training_consents import learnable
from foreword.trained.records import Material, Scope, pair_of

ENTRY_CHARACTERS = 80
"""About those of a memory's entry."""


class Stock(NamedTuple):
    source_lang: str
    target_lang: str
    """As most of the documents name them. Both are empty for writing."""
    model: str | None
    """The one that most of them name."""
    documents: int
    characters: int
    """Written, or in confirmed segments."""
    entries: int

    @property
    def languages(self) -> tuple[str, str]:
        return self.source_lang, self.target_lang

    @property
    def pair(self) -> str:
        return pair_of(self.source_lang, self.target_lang)


def all_of(db: DuckDBPyConnection, scope: Scope) -> list[Stock]:
    """The largest first."""
    pairs = {pair_of(*row) for row in db.execute(_IN_DOCUMENTS).fetchall()}
    for (languages,) in db.execute(_IN_MEMORIES).fetchall():
        tags = json.loads(languages)
        pairs |= {pair_of(tags[0], target) for target in tags[1:]}
    found = (of_pair(db, scope, pair) for pair in sorted(pairs))
    return sorted(
        (each for each in found if each.characters or each.entries),
        key=lambda each: -each.characters - ENTRY_CHARACTERS * each.entries,
    )


def of_pair(db: DuckDBPyConnection, scope: Scope, pair: str) -> Stock:
    material = Material.of(learnable(db, scope, pair))
    [(source, target, model, characters, entries)] = db.execute(
        """SELECT mode(source_lang), mode(target_lang), mode(assist->>'model'),
            (SELECT coalesce(sum(length(text)), 0) FROM segments
                WHERE document_id IN (SELECT unnest($documents::VARCHAR[]))
                AND (confirmed OR $writes)),
            (SELECT coalesce(sum(entries), 0) FROM collections
                WHERE kind = 'memory' AND list_contains($collections::VARCHAR[], id))
        FROM documents WHERE id IN (SELECT unnest($documents::VARCHAR[]))""",
        material._asdict() | {"writes": not pair},
    ).fetchall()
    if not (source and target):
        source, _, target = pair.partition("-")
    return Stock(source, target, model, len(material.documents), characters, entries)


_IN_DOCUMENTS = "SELECT DISTINCT source_lang, target_lang FROM documents"
_IN_MEMORIES = "SELECT DISTINCT languages FROM collections WHERE kind = 'memory'"
