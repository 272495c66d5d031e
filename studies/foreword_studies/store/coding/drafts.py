"""What a draft is made from, and putting it in the last one's place."""

from datetime import datetime

from duckdb import DuckDBPyConnection

from foreword.errors import BadInputError
from foreword_studies.store.coding import codebook
from foreword_studies.store.coding.material import WITH_VIEWS
from foreword_studies.store.coding.terms import keep_only_terms_of
from foreword_studies.store.derived import insert_json

MAX_REMARKS = 50_000
READ_CHARACTERS = 2000
"""More than a model reads of one remark."""
_KEPT = """kept AS (
    SELECT id FROM codes WHERE coalesce(parent, id) IN (
        SELECT coalesce(parent, id) FROM codes
        WHERE coalesce(confirmed_at, pruned_at) IS NOT NULL OR id IN (SELECT code FROM codings)
            OR id IN (SELECT code FROM drafted_remarks WHERE moved_at IS NOT NULL)
    )
), settled AS (
    SELECT remark FROM drafted_remarks WHERE moved_at IS NOT NULL OR code IN (FROM kept)
)"""
"""A theme that anybody has worked on stays whole, with its subthemes and remarks."""


def unsettled(db: DuckDBPyConnection, sources: list[str]) -> bytes:
    """Each one's id and text. DuckDB writes the JSON, so the event loop runs on."""
    [(count, remarks)] = db.execute(
        f"""{WITH_VIEWS}, {_KEPT}
        SELECT count(*), encode(to_json(list([id, left(text, {READ_CHARACTERS})]))) FROM chosen
        WHERE list_has_any($sources::VARCHAR[], [kind, source]) AND id NOT IN (FROM settled)""",
        {"sources": sources},
    ).fetchall()
    if not count:
        raise BadInputError(
            "There is nothing to draft from. Under “What is coded”, choose a kind of remark that "
            "the study has. Those in themes that you have worked on stay where they are."
        )
    if count > MAX_REMARKS:
        raise BadInputError(f"A draft may have {MAX_REMARKS:,} remarks. Tick fewer kinds.")
    return bytes(remarks)


def replace(db: DuckDBPyConnection, read: bytes, tables: dict[str, str], at: datetime) -> None:
    """People may have worked, corrected or withdrawn since `unsettled` gave what was `read`."""
    old = db.execute(f"WITH {_KEPT} SELECT id FROM codes WHERE id NOT IN (FROM kept)").fetchall()
    db.execute(f"WITH {_KEPT} DELETE FROM drafted_remarks WHERE remark NOT IN (FROM settled)")
    codebook.discard(db, [id for (id,) in old])
    db.execute(
        f"""CREATE TEMP TABLE free AS {WITH_VIEWS}
        SELECT id, participant_id, source, text FROM chosen
        WHERE id NOT IN (SELECT remark FROM drafted_remarks)"""
    )
    for table in ("code_terms", "drafted_remarks"):
        insert_json(db, table, tables[table], "remark IN (SELECT id FROM free)")
        db.execute(
            f"UPDATE {table} SET participant_id = free.participant_id FROM free WHERE id = remark"
        )
    db.execute("UPDATE code_terms SET source = free.source FROM free WHERE id = remark")
    reworded = db.execute(
        f"""SELECT id, text FROM free
        JOIN (SELECT unnest(decode(?)::JSON::VARCHAR[][]) AS was) ON id = was[1]
        WHERE left(text, {READ_CHARACTERS}) <> was[2]""",
        [read],
    )
    for remark, text in reworded.fetchall():
        keep_only_terms_of(db, remark, text)
    db.execute("DROP TABLE free")
    last = codebook.last_position(db)
    insert_json(db, "codes", tables["codes"])
    db.execute(
        "UPDATE codes SET position = position + ?, created_at = ? WHERE created_at IS NULL",
        [last, at],
    )
    empty = db.execute(
        """WITH used AS (FROM codes WHERE id IN (SELECT code FROM drafted_remarks))
        SELECT id FROM codes WHERE position > ? AND id NOT IN (
            SELECT id FROM used UNION SELECT coalesce(parent, id) FROM used
        )""",
        [last],
    ).fetchall()
    codebook.discard(db, [id for (id,) in empty])
    codebook.check_room(db, 0)
