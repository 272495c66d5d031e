"""What there is to code: replays, and remarks."""

from datetime import datetime
from typing import Any, TypeVar

import msgspec
from duckdb import DuckDBPyConnection
from msgspec import Struct

from foreword.errors import BadInputError, NotFoundError
from foreword_studies.store.records import rows
from foreword_studies.store.replay import views

T = TypeVar("T")
WHOLE_KINDS = ("speech", "review", "comment", "interview", "note")
"""Each is one source, while each open question is its own."""
_VIEWS = views(
    *("transcript", "review_speech", "switches", "materials", "remarks"),
    *("coded_sources", "codebook", "excerpts"),
)
WITH_VIEWS = f"""WITH {_VIEWS}, chosen AS (
    FROM remarks SEMI JOIN coded_sources USING (source)
), chosen_codings AS (
    FROM codings WHERE remark IS NULL OR remark IN (SELECT id FROM chosen)
)"""
"""Whatever reaches a coder, a draft or agreement is read from the last two."""
DONE = """done AS (
    SELECT coder, material, done_at FROM coded_materials
    JOIN materials ON materials.id = material
    LEFT JOIN (SELECT material, list(id) AS held FROM chosen GROUP BY ALL) USING (material)
    WHERE list_has_all(coded_materials.remarks::VARCHAR[], coalesce(held, []))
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
    is_chosen: bool


def found(db: DuckDBPyConnection, kind: type[T], query: str, **given: Any) -> list[T]:
    """`query` may use the views of coding, and may begin with a comma and further ones."""
    return [msgspec.convert(row, kind) for row in rows(db, f"{WITH_VIEWS} {query}", **given)]


def one(db: DuckDBPyConnection, id: str) -> tuple[Material, list[Remark]]:
    if not (materials := found(db, Material, "FROM materials WHERE id = $id", id=id)):
        raise NotFoundError(
            "There is no such material. Its task may not have ended, or its writer have withdrawn."
        )
    query = """SELECT *, epoch_ms(began_at) AS began_ms, epoch_ms(ended_at) AS ended_ms
        FROM chosen WHERE material = $id ORDER BY began_at, step, said_at, source"""
    return materials[0], found(db, Remark, query, id=id)


def progress(db: DuckDBPyConnection, coder: str) -> list[Progress]:
    """Each person's replays, and then their other remarks."""
    query = f""", {DONE}
    SELECT materials.*, coalesce(held, 0) AS remarks, coalesce(given, 0) AS codings,
        materials.id IN (SELECT material FROM done WHERE coder = $coder) AS is_done
    FROM materials
    LEFT JOIN (SELECT material AS id, count(*) AS held FROM chosen GROUP BY ALL) USING (id)
    LEFT JOIN (
        SELECT material AS id, count(*) AS given FROM chosen_codings
        WHERE coder = $coder GROUP BY ALL
    ) USING (id)
    LEFT JOIN participants ON participants.id = participant_id
    WHERE document_id IS NOT NULL OR held > 0
    ORDER BY length(label), label, began_at"""
    return found(db, Progress, query, coder=coder)


def sources(db: DuckDBPyConnection) -> list[Source]:
    """Every kind, whether or not it has a remark yet, and each question that has an answer."""
    query = """SELECT source, kind, max(question) FILTER (kind = 'answer') AS question,
        count(id) AS remarks, count(id) FILTER (remark IS NULL) AS undrafted,
        source IN (FROM coded_sources) AS is_chosen
    FROM (FROM remarks UNION ALL BY NAME SELECT unnest($kinds) AS source, unnest($kinds) AS kind)
    LEFT JOIN drafted_remarks ON remark = id
    GROUP BY source, kind ORDER BY list_position($kinds, kind), source"""
    return found(db, Source, query, kinds=list(WHOLE_KINDS))


def choose(db: DuckDBPyConnection, wanted: list[str]) -> None:
    """These are coded, and no others. What was coded in the others is kept."""
    known = [each.source for each in sources(db)]
    for source in set(wanted).difference(known):
        raise BadInputError(f"The study has no “{source}”. Choose among: {', '.join(known)}.")
    db.execute("DELETE FROM source_choices")
    db.execute(
        """INSERT INTO source_choices SELECT source, list_contains(?::VARCHAR[], source)
        FROM unnest(?) known(source)""",
        [wanted, known],
    )


def is_chosen(db: DuckDBPyConnection, source: str) -> bool:
    query = f"{WITH_VIEWS} FROM coded_sources WHERE source = $source"
    return bool(rows(db, query, source=source))


def forget_remark(db: DuckDBPyConnection, *key: str) -> None:
    """For one that is being deleted. `key` is what the view `remarks` makes its id of."""
    for table in ("code_terms", "drafted_remarks", "codings"):
        db.execute(f"DELETE FROM {table} WHERE remark = md5(?)[:16]", [" ".join(key)])
