"""The derived tables: which documents they lack, what those hold, and storing the result."""

from collections.abc import Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from foreword.store.documents import UNFINISHED
from foreword.store.snapshots import EVERYBODY
from foreword.text.log import to_json
from foreword_studies.store.schema import DERIVED_TABLES


class Due(NamedTuple):
    id: str
    size: int
    """Its words and its changes, with both of which the work grows."""
    first_event: int


class Batch(NamedTuple):
    materials: bytes
    """A line of JSON."""
    stamps: list[tuple[str, int, str | None]]
    """Each document's id, revision and task, as they were read."""


def due(db: DuckDBPyConnection, recipe: str, person: str, only_ended: bool) -> list[Due]:
    """In the log's order, so that neighbours' events lie close together."""
    sizes = db.execute(
        f"""SELECT id, words + revision FROM documents
        LEFT JOIN task_runs ON document_id = id
        ANTI JOIN (FROM derivations WHERE recipe = $recipe) done
            ON done.document_id = id AND done.revision = documents.revision
                AND done.task IS NOT DISTINCT FROM task_runs.task
        WHERE $person IN (owner, '{EVERYBODY}') AND saved_event != {UNFINISHED}
            AND (ended_at IS NOT NULL OR NOT $only_ended)""",
        {"recipe": recipe, "person": person, "only_ended": only_ended},
    ).fetchall()
    if not sizes:
        return []
    query = "SELECT document_id, min(id) FROM events WHERE document_id IN (SELECT unnest(?))"
    firsts = dict(db.execute(f"{query} GROUP BY ALL", [[id for id, _ in sizes]]).fetchall())
    found = (Due(id, size, firsts.get(id, 0)) for id, size in sizes)
    return sorted(found, key=lambda each: each.first_event)


def read(db: DuckDBPyConnection, documents: Sequence[Due], dictionaries: str) -> Batch:
    """DuckDB writes the JSON, since making Python's objects of it would hold up the typists."""
    ids = [document.id for document in documents]
    query = "SELECT coalesce(max(saved_event), 0) FROM documents WHERE id IN (SELECT unnest(?))"
    db.begin()
    [(last,)] = db.execute(query, [ids]).fetchall()
    rows = db.execute(
        f"""WITH chosen AS (FROM documents WHERE id IN (SELECT unnest($ids))),
        tasks AS (
            SELECT version, key AS task, value ->> 'reference' AS reference,
                value ->> 'prompt' AS prompt
            FROM study_versions, json_each(definition, '$.tasks')
        ), passages AS (
            SELECT document_id, list(
                struct_pack(id, source, text, origins, locked, tags) ORDER BY position
            ) AS segments
            FROM segments WHERE document_id IN (SELECT id FROM chosen) GROUP BY ALL
        ), changes AS (
            SELECT document_id, list_sort(list(struct_pack(
                events.id, type, segment := coalesce(segment, 0),
                start_offset := coalesce(start_offset, 0), end_offset := coalesce(end_offset, 0),
                text := coalesce(text, ''), origins := coalesce(origins, ''), cause, suggestion,
                detail
            ))) AS events
            FROM events JOIN chosen ON chosen.id = document_id
            WHERE events.id BETWEEN {min(each.first_event for each in documents)} AND {last}
                AND events.id <= saved_event AND (
                    type IN ('import', 'join', 'split') OR cause = 'draft'
                    OR kind = 'writing' AND type IN ('edit', 'accept')
                )
            GROUP BY document_id
        )
        SELECT chosen.id, revision, task_runs.task, encode(to_json(struct_pack(
            document_id := chosen.id, kind, segments := coalesce(segments, []),
            events := coalesce(events, []), language := coalesce(nullif(target_lang, ''), 'en'),
            reference := coalesce(reference, ''), prompt := coalesce(prompt, ''),
            dictionaries := $dictionaries
        )))
        FROM chosen
        LEFT JOIN passages ON passages.document_id = chosen.id
        LEFT JOIN changes ON changes.document_id = chosen.id
        LEFT JOIN task_runs ON task_runs.document_id = chosen.id
        LEFT JOIN participants ON participants.id = participant_id
        LEFT JOIN tasks ON tasks.version = participants.version AND tasks.task = task_runs.task""",
        {"ids": ids, "dictionaries": dictionaries},
    ).fetchall()
    db.commit()
    return Batch(b"[" + b",".join(row[3] for row in rows) + b"]\n", [row[:3] for row in rows])


def store(db: DuckDBPyConnection, recipe: str, batch: Batch, tables: dict[str, str]) -> None:
    """`tables` has each one's rows as JSON. None is kept of a document deleted meanwhile."""
    ids = [id for id, *_ in batch.stamps]
    stamps = [
        {"document_id": id, "revision": revision, "task": task, "recipe": recipe}
        for id, revision, task in batch.stamps
    ]
    for table in DERIVED_TABLES:
        db.execute(f"DELETE FROM {table} WHERE document_id IN (SELECT unnest(?))", [ids])
    for table, rows in (tables | {"derivations": to_json(stamps)}).items():
        insert_json(db, table, rows, "document_id IN (SELECT id FROM documents)")


def insert_json(
    db: DuckDBPyConnection, table: str, rows: str, condition: str = "true", **same: str
) -> None:
    """From an array of objects, in which a missing column is null. `same` are in every row."""
    columns = db.execute(f"FROM {table} LIMIT 0").description
    shape = to_json([{name: str(type) for name, type, *_ in columns if name not in same}])
    given = "".join(f", ? AS {name}" for name in same)
    db.execute(
        f"""INSERT INTO {table} BY NAME
        FROM (SELECT unnest(made){given} FROM (SELECT unnest(from_json(?, '{shape}')) AS made))
        WHERE {condition}""",
        [*same.values(), rows],
    )
