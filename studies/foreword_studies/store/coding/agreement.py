"""What agreement is worked out from, storing it, and reading it for a page."""

from importlib.metadata import version
from typing import NamedTuple

from duckdb import DuckDBPyConnection
from msgspec import Struct

from foreword_studies.store.coding.material import DONE, WITH_VIEWS, found
from foreword_studies.store.derived import insert_json

TABLES = ("coding_agreement", "merged_codings")
PAGE_DISPUTES = 100
_SHEETS = f"""{WITH_VIEWS}, {DONE}, sheets AS (
    SELECT id, participant_id, epoch_ms(began_at) AS began_ms, epoch_ms(ended_at) AS ended_ms,
        done, coalesce(said, []) AS remarks, coalesce(given, []) AS codings
    FROM materials
    JOIN (
        SELECT material AS id,
            list(struct_pack(coder, at_us := epoch_us(done_at)) ORDER BY coder) AS done
        FROM done GROUP BY ALL
    ) USING (id)
    LEFT JOIN (
        SELECT material AS id, list(struct_pack(
            remark := chosen.id, began_ms := epoch_ms(began_at), ended_ms := epoch_ms(ended_at)
        ) ORDER BY chosen.id) AS said
        FROM chosen GROUP BY material
    ) USING (id)
    LEFT JOIN (
        SELECT material AS id, list(struct_pack(
            coder, code, remark, began_ms := epoch_ms(began_at), ended_ms := epoch_ms(ended_at)
        ) ORDER BY coder, chosen_codings.id) AS given
        FROM chosen_codings SEMI JOIN done USING (coder, material) GROUP BY material
    ) USING (id)
), line AS (
    SELECT json_object(
        'sheets', (SELECT coalesce(list(sheets ORDER BY id), []) FROM sheets),
        'codes', (
            SELECT coalesce(list(struct_pack(id, parent, since := epoch_us(created_at))
                ORDER BY id), [])
            FROM codes
        )
    )::VARCHAR AS work
)"""


class Reading(NamedTuple):
    line: bytes
    stamp: str


class Figure(Struct):
    unit: str
    about: str
    code: str | None
    coders: int
    units: int
    coded: int
    disputed: int
    alpha: float | None
    alpha_low: float | None
    alpha_high: float | None


class Dispute(Struct):
    code: str
    participant_id: str | None
    material: str
    remark: str | None
    began_ms: int | None
    seconds: float | None
    text: str | None
    given_by: list[str]
    withheld_by: list[str]
    applies: bool | None


def forget(db: DuckDBPyConnection) -> None:
    """Call in the transaction that erases. What is being worked out meanwhile is not stored."""
    for table in (*TABLES, "coding_analyses"):
        db.execute(f"DELETE FROM {table}")


def claim(db: DuckDBPyConnection) -> None:
    db.execute("INSERT INTO coding_analyses SELECT '' WHERE NOT EXISTS (FROM coding_analyses)")


def is_in_use(db: DuckDBPyConnection) -> bool:
    query = "SELECT EXISTS (FROM coded_materials) OR EXISTS (FROM coding_analyses)"
    return bool(db.execute(query).fetchall()[0][0])


def read(db: DuckDBPyConnection) -> Reading | None:
    """None if the tables are up to date."""
    rows = db.execute(
        f"""{_SHEETS} SELECT encode(work || chr(10)), ? || md5(work) AS made FROM line
        WHERE made NOT IN (SELECT stamp FROM coding_analyses)""",
        [f"foreword:{version('foreword')}|codings:"],
    ).fetchall()
    return Reading(*rows[0]) if rows else None


def store(db: DuckDBPyConnection, stamp: str, tables: dict[str, str]) -> bool:
    """False if somebody was erased since the claim."""
    [(is_claimed,)] = db.execute("UPDATE coding_analyses SET stamp = ?", [stamp]).fetchall()
    for table in TABLES if is_claimed else ():
        db.execute(f"DELETE FROM {table}")
        insert_json(db, table, tables[table])
    return bool(is_claimed)


def figures(db: DuckDBPyConnection) -> list[Figure]:
    query = """SELECT coding_agreement.* FROM coding_agreement LEFT JOIN codebook ON id = code
        ORDER BY unit, position NULLS FIRST, about DESC"""
    return found(db, Figure, query)


def disputes(db: DuckDBPyConnection, unit: str, code: str | None, page: int) -> list[Dispute]:
    """One more than a page. Slices that adjoin and are disputed alike make one."""
    query = f""", disputed AS (
        SELECT *, began_at - (ended_at - began_at) * row_number() OVER (
            PARTITION BY code, material, given_by, withheld_by ORDER BY began_at
        ) AS run
        FROM merged_codings
        WHERE unit = $unit AND len(withheld_by) > 0 AND code = coalesce($code, code)
    ), joined AS (
        SELECT code, participant_id, material, remark, given_by, withheld_by, applies, run,
            epoch_ms(min(began_at)) AS began_ms, epoch(max(ended_at) - min(began_at)) AS seconds
        FROM disputed GROUP BY ALL
    )
    SELECT joined.*, text FROM joined LEFT JOIN remarks ON remarks.id = remark
    LEFT JOIN participants ON participants.id = joined.participant_id
    ORDER BY length(label), label, joined.material, began_ms, remark, code
    LIMIT {PAGE_DISPUTES + 1} OFFSET $skipped"""
    return found(db, Dispute, query, unit=unit, code=code, skipped=(page - 1) * PAGE_DISPUTES)
