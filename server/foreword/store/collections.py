"""Memories and glossaries: entries, each with a text in several languages."""

import json
import secrets
from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from duckdb import DuckDBPyConnection

from foreword.clock import now
from foreword.errors import NotFoundError
from foreword.formats.content import Variant
from foreword.languages import same_language
from foreword.store import retiring
from foreword.text.log import to_json
from foreword_models.matching.terms import term_key

Kind = Literal["memory", "glossary"]
Sides = tuple[tuple[str, ...], tuple[str, ...]]
"""The language tags that count as a job's source, and as its target."""
_COLUMNS = """collections.id, collections.project_id, document_id, collections.kind,
    collections.name, languages::VARCHAR[], entries, next_entry, collections.created_at"""
_OF_A_SHARE = (
    *("share_attachments", "share_ratings", "share_comments"),
    *("term_votes", "term_states", "term_weights"),
)


class Collection(NamedTuple):
    id: str
    project_id: str
    document_id: str | None
    """A memory that came in a package serves that job alone."""
    kind: Kind
    name: str
    languages: list[str]
    entries: int
    next_entry: int
    """Entries are numbered from 0, and a deleted one leaves a gap."""
    created_at: datetime
    share_id: str | None = None
    """The share by which it is attached to the project that it serves."""


def begin(
    db: DuckDBPyConnection, owner: str, project_id: str, kind: Kind, name: str, job: str | None
) -> str:
    """It stays out of sight until `finish`."""
    collection_id = secrets.token_hex(8)
    db.execute(
        """INSERT INTO collections (id, owner, project_id, document_id, kind, name, created_at)
        VALUES (?, ?, ?, ?, ?, ?, ?)""",
        [collection_id, owner, project_id, job, kind, name, now()],
    )
    return collection_id


def append(db: DuckDBPyConnection, collection_id: str, variants: Sequence[Variant]) -> None:
    with db.appender("collection_texts") as appender:
        appender.append_rows(
            (collection_id, entry, lang, text, to_json(tags) if tags else None, note, forbidden)
            for entry, lang, text, tags, note, forbidden in variants
        )


def finish(db: DuckDBPyConnection, collection_id: str, languages: list[str], added: int) -> None:
    if not db.execute(
        """UPDATE collections SET languages = $languages, entries = coalesce(entries, 0) + $added,
            next_entry = next_entry + $added
        WHERE id = $id RETURNING id""",
        {"languages": to_json(languages), "added": added, "id": collection_id},
    ).fetchall():
        raise NotFoundError("Its project was deleted meanwhile.")


def add_entry(
    db: DuckDBPyConnection, owner: str, project_id: str, name: str, entry: Sequence[Variant]
) -> None:
    """To the project's glossary of this name, which is made if need be. A shared one gets none."""
    shared = {id for (id,) in db.execute("SELECT collection_id FROM shares").fetchall()}
    held = (each for each in all_of(db, owner, project_id) if each.kind == "glossary")
    known = next((each for each in held if each.name == name and each.id not in shared), None)
    collection_id = known.id if known else begin(db, owner, project_id, "glossary", name, None)
    count, languages = (known.next_entry, known.languages) if known else (0, [])
    append(db, collection_id, [variant._replace(entry=count) for variant in entry])
    languages = list(dict.fromkeys([*languages, *(variant.lang for variant in entry)]))
    finish(db, collection_id, languages, 1)


def all_of(db: DuckDBPyConnection, owner: str, project_id: str | None = None) -> list[Collection]:
    """The oldest first."""
    rows = db.execute(
        f"""SELECT {_COLUMNS} FROM collections
        WHERE owner = ? AND project_id = coalesce(?, project_id) AND entries IS NOT NULL
        ORDER BY created_at""",
        [owner, project_id],
    ).fetchall()
    return [Collection(*row) for row in rows]


def serving(db: DuckDBPyConnection, owner: str, project_id: str) -> list[Collection]:
    """What is attached to the project, under the name that it is shared by, and then its own."""
    rows = db.execute(
        f"""SELECT {_COLUMNS}, shares.id, shares.name FROM share_attachments AS attached
        JOIN shares ON shares.id = share_id JOIN collections ON collections.id = collection_id
        WHERE attached.owner = ? AND attached.project_id = ? ORDER BY attached.created_at""",
        [owner, project_id],
    ).fetchall()
    attached = {row[0]: Collection(*row[:-1])._replace(name=row[-1]) for row in rows}
    own = [attached.pop(each.id, each) for each in all_of(db, owner, project_id)]
    return [*attached.values(), *own]


def amendments(db: DuckDBPyConnection, share_id: str, sides: Sides) -> list[tuple[str, str, str]]:
    """Where the votes depart from the glossary: a source, any validated target, and a note."""
    return db.execute(
        """SELECT source, if(state = 'validated', target, ''), note FROM term_states
        WHERE share_id = ? AND list_contains(?, source_lang) AND list_contains(?, target_lang)
            AND state NOT IN ('proposed', 'challenged')
            AND NOT (state = 'validated' AND as_imported)""",
        [share_id, *map(list, sides)],
    ).fetchall()


def any_shares(db: DuckDBPyConnection) -> bool:
    return bool(db.execute("SELECT 1 FROM shares LIMIT 1").fetchall())


def unshare(db: DuckDBPyConnection, share_id: str) -> None:
    for table in _OF_A_SHARE:
        db.execute(f"DELETE FROM {table} WHERE share_id = ?", [share_id])
    db.execute("DELETE FROM shares WHERE id = ?", [share_id])
    db.execute("DELETE FROM share_recommendations; DELETE FROM recommender_standings")
    db.execute("UPDATE meta SET erasure_due = true")


def get(db: DuckDBPyConnection, owner: str, kind: Kind | None, collection_id: str) -> Collection:
    for collection in all_of(db, owner):
        if collection.id == collection_id and kind in (None, collection.kind):
            return collection
    raise NotFoundError(
        f"There is no such {kind or 'memory or glossary'}. It may have been deleted."
    )


def variants(db: DuckDBPyConnection, collection_id: str, first: int, count: int) -> list[Variant]:
    values = {"id": collection_id, "first": first, "end": first + count}
    return _variants(db, "entry >= $first AND entry < $end ORDER BY entry, rowid", values)


def search(db: DuckDBPyConnection, collection_id: str, text: str, limit: int) -> list[Variant]:
    """The latest entries that hold a text, in any letter case."""
    condition = """entry IN (
        SELECT DISTINCT entry FROM collection_texts
        WHERE collection_id = $id AND contains(lower(text), lower($text))
        ORDER BY entry DESC LIMIT $count
    ) ORDER BY entry DESC, rowid"""
    return _variants(db, condition, {"id": collection_id, "text": text, "count": limit})


def _variants(db: DuckDBPyConnection, condition: str, values: dict[str, object]) -> list[Variant]:
    rows = db.execute(
        f"""SELECT entry, lang, text, tags, note, forbidden FROM collection_texts
        WHERE collection_id = $id AND {condition}""",
        values,
    ).fetchall()
    return [
        Variant(entry, lang, text, json.loads(tags) if tags else None, note, forbidden)
        for entry, lang, text, tags, note, forbidden in rows
    ]


def pairs(
    db: DuckDBPyConnection, collection_id: str, first: int, count: int, sides: Sides
) -> list[tuple[str, str, str]]:
    """`count` entries as rows of target language, source and target."""
    return db.execute(
        """WITH texts AS (
            SELECT rowid AS place, * FROM collection_texts
            WHERE collection_id = $id AND entry >= $first AND entry < $end
        )
        SELECT target.lang, source.text, target.text
        FROM (FROM texts WHERE list_contains($sources, lang)) AS source
        JOIN (FROM texts WHERE list_contains($targets, lang)) AS target USING (entry)
        WHERE source.lang != target.lang ORDER BY entry, target.place""",
        {"id": collection_id, "first": first, "end": first + count}
        | {"sources": list(sides[0]), "targets": list(sides[1])},
    ).fetchall()


def delete(
    db: DuckDBPyConnection, column: Literal["id", "project_id", "document_id"], id: str
) -> None:
    for (doomed,) in db.execute(f"SELECT id FROM collections WHERE {column} = ?", [id]).fetchall():
        retiring.learners(db, "id", doomed, "collection")
    shared = f"""SELECT id FROM shares
        WHERE collection_id IN (SELECT id FROM collections WHERE {column} = ?)"""
    for (share_id,) in db.execute(shared, [id]).fetchall():
        unshare(db, share_id)
    db.execute(
        f"""DELETE FROM collection_texts WHERE collection_id IN (
            SELECT id FROM collections WHERE {column} = $id
        ) OR collection_id = $id""",
        {"id": id},
    )
    db.execute(f"DELETE FROM collections WHERE {column} = ?", [id])
    db.execute("UPDATE meta SET erasure_due = true")


def delete_entry(db: DuckDBPyConnection, collection_id: str, entry: int) -> None:
    query = (
        "DELETE FROM collection_texts WHERE collection_id = ? AND entry = ? RETURNING lang, text"
    )
    if texts := db.execute(query, [collection_id, entry]).fetchall():
        _delete_votes(db, collection_id, texts)
        retiring.learners(db, "id", collection_id, "collection")
        db.execute("UPDATE collections SET entries = entries - 1 WHERE id = ?", [collection_id])
        db.execute("UPDATE meta SET erasure_due = true")


def _delete_votes(db: DuckDBPyConnection, collection_id: str, terms: list[tuple[str, str]]) -> None:
    """They repeat the entry's words, and so must go with it."""
    for share_id, voted_in in db.execute(
        """SELECT DISTINCT share_id, source_lang FROM term_weights
        WHERE share_id IN (SELECT id FROM shares WHERE collection_id = ?)""",
        [collection_id],
    ).fetchall():
        keys = [term_key(text) for lang, text in terms if same_language(lang, voted_in)]
        for table in ("term_votes", "term_states"):
            db.execute(
                f"""DELETE FROM {table}
                WHERE share_id = ? AND source_lang = ? AND list_contains(?::VARCHAR[], term)""",
                [share_id, voted_in, keys],
            )


def recover(db: DuckDBPyConnection) -> None:
    """Drop what a crash left half imported."""
    for (unfinished,) in db.execute(
        """SELECT id FROM collections
        WHERE entries IS NULL OR document_id NOT IN (SELECT id FROM documents)
            AND document_id IS NOT NULL"""
    ).fetchall():
        delete(db, "id", unfinished)
