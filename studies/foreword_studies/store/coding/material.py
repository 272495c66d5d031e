"""What there is to code: replays, and remarks."""

from datetime import datetime
from typing import Any, TypeVar

import msgspec
from duckdb import DuckDBPyConnection
from msgspec import Struct

from foreword.errors import NotFoundError
from foreword_studies.store.records import rows
from foreword_studies.store.replay import views

T = TypeVar("T")
WITH_VIEWS = "WITH " + views(
    "transcript", "review_speech", "switches", "materials", "remarks", "codebook", "excerpts"
)
DONE = """done AS (
    SELECT coder, material, done_at FROM coded_materials
    JOIN materials ON materials.id = material
    LEFT JOIN (SELECT material, count(*) AS held FROM remarks GROUP BY ALL) USING (material)
    WHERE coded_materials.remarks >= coalesce(held, 0)
)"""
"""Material that has gained a remark since is not done."""


class Material(Struct):
    id: str
    participant_id: str | None
    document_id: str | None
    position: int | None
    began_at: datetime | None
    ended_at: datetime | None


class Progress(Material):
    remarks: int
    codings: int
    is_done: bool


class Remark(Struct):
    """As a coder is told of it."""

    id: str
    kind: str
    question: str | None
    text: str
    began_ms: int | None
    ended_ms: int | None


class Source(Struct):
    source: str
    kind: str
    question: str | None
    remarks: int
    undrafted: int


def found(db: DuckDBPyConnection, kind: type[T], query: str, **given: Any) -> list[T]:
    """`query` may use the views of coding, and may begin with a comma and further ones."""
    return [msgspec.convert(row, kind) for row in rows(db, f"{WITH_VIEWS} {query}", **given)]


def one(db: DuckDBPyConnection, id: str) -> tuple[Material, list[Remark]]:
    if not (materials := found(db, Material, "FROM materials WHERE id = $id", id=id)):
        raise NotFoundError(
            "There is no such material. Its task may not have ended, or its writer have withdrawn."
        )
    query = """SELECT *, epoch_ms(began_at) AS began_ms, epoch_ms(ended_at) AS ended_ms
        FROM remarks WHERE material = $id ORDER BY began_at, step, said_at, source"""
    return materials[0], found(db, Remark, query, id=id)


def progress(db: DuckDBPyConnection, coder: str) -> list[Progress]:
    """Each person's replays, and then their other remarks."""
    query = f""", {DONE}
    SELECT materials.*, coalesce(held, 0) AS remarks, coalesce(given, 0) AS codings,
        materials.id IN (SELECT material FROM done WHERE coder = $coder) AS is_done
    FROM materials
    LEFT JOIN (SELECT material AS id, count(*) AS held FROM remarks GROUP BY ALL) USING (id)
    LEFT JOIN (
        SELECT material AS id, count(*) AS given FROM codings WHERE coder = $coder GROUP BY ALL
    ) USING (id)
    LEFT JOIN participants ON participants.id = participant_id
    WHERE document_id IS NOT NULL OR held > 0
    ORDER BY length(label), label, began_at"""
    return found(db, Progress, query, coder=coder)


def sources(db: DuckDBPyConnection) -> list[Source]:
    query = """SELECT source, kind, max(question) FILTER (kind = 'answer') AS question,
        count(*) AS remarks, count(*) FILTER (remark IS NULL) AS undrafted
    FROM remarks LEFT JOIN drafted_remarks ON remark = id
    GROUP BY source, kind ORDER BY kind DESC, source"""
    return found(db, Source, query)


def forget_remark(db: DuckDBPyConnection, *key: str) -> None:
    """For one that is being deleted. `key` is what the view `remarks` makes its id of."""
    for table in ("code_terms", "drafted_remarks", "codings"):
        db.execute(f"DELETE FROM {table} WHERE remark = md5(?)[:16]", [" ".join(key)])
