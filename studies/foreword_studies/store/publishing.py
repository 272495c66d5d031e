"""Turning a copy of a snapshot into what may be published, table by table.

Its views stay, and its stored views are made again, so they compute everything from
the published rows alone.
"""

import secrets
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from duckdb import DuckDBPyConnection

from foreword.store import storing
from foreword.store.reach import STORED
from foreword.store.workshop import SNAPSHOT
from foreword.text.log import LOGS
from foreword_studies.store import rating_publishing
from foreword_studies.store.exports import columns_of, relations

_PEOPLE = """
CREATE TEMP TABLE people AS
WITH spans AS (
    SELECT owner AS person, min(logs.id) AS first_id, max(logs.id) - min(logs.id) + 1 AS ids
    FROM (
        SELECT id, document_id FROM events UNION ALL SELECT id, document_id FROM answers
        UNION ALL SELECT id, document_id FROM beliefs
    ) AS logs JOIN documents ON documents.id = document_id
    GROUP BY owner
), shuffled AS (
    SELECT id AS person, version, row_number() OVER (ORDER BY alias_of(id)) AS place,
        (epoch_us(joined_at) - epoch_us(TIMESTAMP '2000-01-01')) // 1000 AS ms_moved
    FROM participants WHERE agrees_to_publication
)
SELECT person, version, place, 'A' || place AS name, ms_moved,
    (sum(ids) OVER (ORDER BY place) - ids + 1 - first_id)::BIGINT AS ids_moved
FROM shuffled LEFT JOIN spans USING (person);

CREATE TEMP TABLE papers AS
SELECT id AS paper, people.* FROM documents JOIN people ON owner = person;

-- A client's clock may count from 1970.
CREATE TEMP TABLE clocks AS
SELECT document_id, client, floor(min(t)) AS first_t FROM events GROUP BY ALL"""

_DETAIL = """CASE
    WHEN own.type = 'clock' THEN json_object(
        'sent_t', (detail ->> 'sent_t')::DOUBLE - first_t,
        'server_ms', (detail ->> 'server_ms')::DOUBLE - ms_moved)
    WHEN own.type = 'edit' AND json_exists(detail, 'restores') THEN json_object(
        'restores', json_merge_patch(
            detail -> 'restores', json_object('client', alias_of(detail ->> '$.restores.client'))))
    WHEN detail IS NULL OR list_has_all($details, json_keys(detail)) THEN detail
    ELSE to_json(map_from_entries([
        entry FOR entry IN map_entries(detail::MAP(VARCHAR, JSON))
        IF list_contains($details, entry.key)
    ]))
END"""
_REWRITTEN = {
    ("participants", "id"): "people.name",
    ("participants", "label"): "people.name",
    ("participants", "excluded"): "if(excluded IS NULL, NULL, 'excluded')",
    ("suggested_names", "name"): "alias_of(own.name)",
    (
        "text_words",
        "words",
    ): "array_to_string([alias_of(w) FOR w IN string_split(words, ' ')], ' ')",
    ("events", "t"): "t - first_t",
    ("events", "detail"): _DETAIL,
    # The result of a look-up quotes the text in many ways.
    ("answers", "candidates"): "if(choice = 'found', '[]', candidates)",
    ("study_versions", "definition"): """json_merge_patch(
        definition, '{"completion": null, "contact": "withheld"}')""",
    **rating_publishing.REWRITTEN,
}
_ALIASED = ("id", "document_id", "project_id", "round_id", "client", "suggestion")


def keep_only(
    db: DuckDBPyConnection, published: Mapping[str, Collection[str]], details: Collection[str]
) -> None:
    """Other tables are emptied, and other columns are null. `details` are keys of events'."""
    salt = secrets.token_hex(16)  # It is kept nowhere, so no two exports can be joined by id.
    db.execute(f"CREATE TEMP MACRO alias_of(id) AS md5('{salt}' || id)[:16]; {_PEOPLE}")
    rating_publishing.renumber(db)
    for table in (name for name, is_view in relations(db).items() if name in STORED or not is_view):
        if table not in published:
            db.execute(f"CREATE OR REPLACE TABLE {table} AS FROM {table} LIMIT 0")
            continue
        types = columns_of(db, table)
        values = ", ".join(
            f"({_value(table, column, type) if column in published[table] else 'NULL'})::{type}"
            f' AS "{column}"'
            for column, type in types.items()
        )
        source = _with_people(table, types)
        order = "place, own.id" if table in LOGS else "place, own.rowid" if source else "own.rowid"
        if table in rating_publishing.SOURCES:
            source, order = rating_publishing.SOURCES[table], "own.rowid"
        elif table == "study_versions":
            source = "WHERE version IN (SELECT version FROM people)"
        elif table == "events":
            source += """ LEFT JOIN clocks ON (clocks.document_id, clocks.client)
                = (own.document_id, own.client) WHERE own.type <> 'late'"""
        db.execute(
            f"CREATE OR REPLACE TABLE {table} AS SELECT {values} FROM {table} AS own {source} "
            f"ORDER BY {order}",
            {"details": list(details)} if "$details" in values else None,
        )
    db.execute("DROP TABLE people; DROP TABLE papers; DROP TABLE clocks")
    storing.store(db, storing.Job(SNAPSHOT, 1, STORED, list(LOGS)))
    db.execute("RESET preserve_insertion_order")


def values_by_person(
    db: DuckDBPyConnection, table: str, column: str, people: list[str]
) -> Iterator[tuple[str | None, bool, list[Any]]]:
    """Whose they are, whether they are JSON, and each with its rowid. The study's are nobody's."""
    types = columns_of(db, table)
    owner = _owner_column(table, types)
    if owner == "document_id":
        owner = "(SELECT owner FROM documents WHERE documents.id = own.document_id)"
    found = db.execute(
        f"""SELECT {owner or "NULL::VARCHAR"} AS person, list((own.rowid, "{column}"::VARCHAR))
        FROM {table} AS own
        WHERE "{column}"::VARCHAR <> ''
            AND (person IS NULL OR person IN (SELECT unnest(?::VARCHAR[])))
        GROUP BY person""",
        [people],
    )
    while row := found.fetchone():
        yield row[0], types[column] == "JSON", row[1]


def _owner_column(table: str, columns: Collection[str]) -> str | None:
    if table == "participants":
        return "id"
    return next((c for c in ("participant_id", "owner", "document_id") if c in columns), None)


def _with_people(table: str, columns: Collection[str]) -> str:
    """The join that drops the rows of all who did not agree."""
    owner = _owner_column(table, columns)
    if owner == "document_id":
        return "JOIN papers AS people ON paper = own.document_id"
    return f"JOIN people ON person = own.{owner}" if owner else ""


def _value(table: str, column: str, type: str) -> str:
    if rewritten := _REWRITTEN.get((table, column)):
        return rewritten
    if column in ("participant_id", "owner"):
        return "people.name"
    if column in _ALIASED and type == "VARCHAR":
        return f"alias_of(own.{column})"
    if column in ("event_id", "saved_event") or (column == "id" and table in LOGS):
        return f"own.{column} + ids_moved"
    return f'own."{column}"' + " - to_milliseconds(ms_moved)" * (type == "TIMESTAMP")
