"""What training examples are made from. Bulk stays JSON, so that the server's loop never waits."""

from duckdb import DuckDBPyConnection

from foreword.store import collections
from foreword.store.collections import Collection

_ORDERED = "(SELECT unnest($documents::VARCHAR[]))"
_STARS = """SELECT collection_id, NULL, rated.owner, stars > 3 FROM share_ratings AS rated
    JOIN shares ON shares.id = share_id WHERE stars != 3 AND list_contains($held, collection_id)"""
_MARKS = f"""SELECT item.document_id, item.segment, rater, sum(CASE
        WHEN scheme->>'task' = 'scales' THEN sign(
            2 * try_cast(label AS INTEGER) - 1 - len(list_filter(
                from_json(scheme->'criteria', '[{{"name": "VARCHAR", "options": ["VARCHAR"]}}]'),
                lambda each: each.name = criterion
            )[1].options)
        )
        WHEN scheme->>'task' = 'mqm' THEN (label = 'No-error')::INTEGER - (label = 'major')::INTEGER
    END) AS balance
    FROM rating_marks JOIN judgements USING (round_id, rater, turn)
    JOIN raters USING (round_id, rater) JOIN rating_items AS item USING (round_id, item)
    JOIN rating_rounds ON rating_rounds.id = round_id
    WHERE purpose = 'rating' AND excluded IS NULL AND NOT is_set_aside
        AND item.document_id IN {_ORDERED}
    GROUP BY ALL HAVING balance != 0"""


def documents(db: DuckDBPyConnection, ids: list[str]) -> tuple[str, int]:
    """With the last event that their text takes in."""
    text, last = db.execute(
        f"""SELECT '[' || string_agg(json_object(
            'id', id, 'owner', owner, 'project', project_id, 'saved_event', saved_event,
            'source_lang', coalesce(source_lang, ''), 'target_lang', coalesce(target_lang, ''),
            'segments', rows
        ), ',' ORDER BY created_at, id) || ']', max(saved_event)
        FROM documents JOIN (
            SELECT document_id AS id,
                list(json_array(id, source, text, origins, confirmed) ORDER BY position) AS rows
            FROM segments WHERE document_id IN {_ORDERED} GROUP BY document_id
        ) USING (id)""",
        {"documents": ids},
    ).fetchall()[0]
    return text or "[]", last or 0


def size(db: DuckDBPyConnection, ids: list[str], held: list[str]) -> int:
    """Segments and entries."""
    query = f"""SELECT (SELECT count(*) FROM segments WHERE document_id IN {_ORDERED})
        + (SELECT coalesce(sum(entries), 0) FROM collections WHERE list_contains($held, id))"""
    return int(db.execute(query, {"documents": ids, "held": held}).fetchall()[0][0])


def projects(db: DuckDBPyConnection, ids: list[str], held: list[str]) -> list[tuple[str, str]]:
    """Each with its owner."""
    return db.execute(
        f"""SELECT project_id, owner FROM documents WHERE id IN {_ORDERED}
        UNION SELECT project_id, owner FROM collections WHERE list_contains($held, id)""",
        {"documents": ids, "held": held},
    ).fetchall()


def held_by(db: DuckDBPyConnection, held: list[str]) -> list[tuple[str, Collection]]:
    """Each with its owner, and with its share if it has one."""
    rows = db.execute(
        """SELECT collections.owner, collections.id, shares.id FROM collections
        LEFT JOIN shares ON collection_id = collections.id
        WHERE list_contains(?, collections.id) AND entries IS NOT NULL
        ORDER BY collections.created_at""",
        [held],
    ).fetchall()
    return [
        (owner, collections.get(db, owner, None, id)._replace(share_id=share))
        for owner, id, share in rows
    ]


def ratings(
    db: DuckDBPyConnection, ids: list[str], held: list[str]
) -> list[tuple[str, int | None, str, bool]]:
    """What was rated, in which segment if not as a whole, by whom, and whether well."""
    stars = db.execute(_STARS, {"held": held}).fetchall()
    marks = db.execute(_MARKS, {"documents": ids}).fetchall()
    return stars + [(*rated, balance > 0) for *rated, balance in marks]


def first_event(db: DuckDBPyConnection, ids: list[str]) -> int | None:
    query = f"SELECT min(id) FROM events WHERE document_id IN {_ORDERED}"
    [(first,)] = db.execute(query, {"documents": ids}).fetchall()
    return None if first is None else int(first)


def steps(db: DuckDBPyConnection, ids: list[str], first: int, last: int) -> str:
    """One stretch of the log, as `material.Step` has it. Of what was shown, only grey text."""
    within = f"id BETWEEN $first AND $last AND document_id IN {_ORDERED}"
    [(text,)] = db.execute(
        f"""WITH steps AS (
            SELECT id, document_id, type, client, seq, t, segment, start_offset, end_offset, text,
                origins, cause, suggestion, detail::VARCHAR AS detail
            FROM events WHERE {within} AND type IN (
                'import', 'edit', 'accept', 'copy', 'join', 'split', 'caret', 'request', 'confirm',
                'dismiss', 'flag', 'focus'
            )
            UNION ALL BY NAME
            SELECT shown.id, shown.document_id, type, shown.client, t, answer.segment, suggestion,
                coalesce(shown.text, answer.text) AS text,
                if(shown.text IS NULL, answer.start_offset, -1) AS start_offset
            FROM (FROM events WHERE {within} AND type = 'shown') AS shown
            ASOF JOIN (
                FROM answers WHERE id BETWEEN 2 * $first - $last AND $last AND suggestion NOT NULL
            ) AS answer USING (suggestion, id)
            WHERE choice IN ('word', 'phrase', 'sentence', 'list', 'kept')
            UNION ALL BY NAME
            SELECT id, document_id, if(overloaded > 0.5, 'overloaded', 'coping') AS type
            FROM beliefs WHERE {within}
        )
        SELECT '[' || string_agg(json_array(
            id, document_id, type, client, seq, coalesce(t, 0), coalesce(segment, 0),
            coalesce(start_offset, 0), coalesce(end_offset, 0), coalesce(text, ''),
            coalesce(origins, ''), cause, suggestion, detail
        ), ',') || ']' FROM steps""",
        {"documents": ids, "first": first, "last": last},
    ).fetchall()
    return str(text or "[]")
