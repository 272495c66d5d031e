"""The analyses' tables: which rounds they lack, what those hold, storing and forgetting."""

from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from foreword_studies.rating.results.analyses import ANALYSES, Analysis
from foreword_studies.store.derived import insert_json
from foreword_studies.workers import PROBLEM

_VIEW = Path(__file__).with_name("views") / "6_1_given_judgements.sql"
GIVEN = _VIEW.read_text("utf-8").partition(" AS\n")[2].rstrip(";\n")
"""That view's query, since the live database has no views."""
_ONE = "round_id = $round AND analysis = $analysis"


class Reading(NamedTuple):
    material: bytes
    """As JSON."""
    stamp: str
    of: tuple[str, tuple[str, ...]]
    """Its round, and the further tables in it."""


def forget(db: DuckDBPyConnection, round_id: str | None = None) -> None:
    """Call in the transaction that erases. What is being worked out meanwhile is not stored."""
    for table in ("analyses", *(table for each in ANALYSES for table in each.tables)):
        db.execute(f"DELETE FROM {table} WHERE round_id = coalesce(?, round_id)", [round_id])


def due(db: DuckDBPyConnection, analysis: Analysis, round_id: str | None) -> list[str]:
    stamps = _stamps(db, analysis, round_id)
    query = "SELECT round_id, stamp FROM analyses WHERE analysis = ?"
    done = dict(db.execute(query, [analysis.module]).fetchall())
    return [id for id, stamp in stamps.items() if done.get(id) != stamp]


def claim(db: DuckDBPyConnection, analysis: Analysis, round_id: str) -> None:
    """Before `read`. Only a claim that no erasure has taken away lets `store` go ahead."""
    db.execute(
        f"""INSERT INTO analyses (round_id, analysis) SELECT id, $analysis FROM rating_rounds
        WHERE id = $round AND NOT EXISTS (FROM analyses WHERE {_ONE})""",
        {"round": round_id, "analysis": analysis.module},
    )


def read(
    db: DuckDBPyConnection, analysis: Analysis, round_id: str, earlier: Reading | None = None
) -> Reading | None:
    """`earlier` serves again if nothing has changed. None if the round is gone."""
    db.begin()
    try:
        if (stamp := _stamps(db, analysis, round_id).get(round_id)) is None:
            return None
        of = round_id, analysis.reads
        if earlier and (earlier.stamp, earlier.of) == (stamp, of):
            return earlier
        return Reading(_material(db, analysis, round_id), stamp, of)
    finally:
        db.rollback()


def _material(db: DuckDBPyConnection, analysis: Analysis, round_id: str) -> bytes:
    """DuckDB writes the JSON, since making Python's objects of it would hold up the typists."""

    def rows(table: str, order: str = "") -> str:
        return f"(SELECT coalesce(list(it {order}), []) FROM {table} it WHERE round_id = $round)"

    tables = ", ".join(f"'{table}', {rows(table)}" for table in analysis.reads)
    [(material,)] = db.execute(
        f"""WITH marked AS (
            SELECT rater, turn, list(struct_pack(
                criterion, label, side, start := start_offset, "end" := end_offset
            ) ORDER BY mark) AS marks
            FROM rating_marks WHERE round_id = $round GROUP BY ALL
        ), answers AS (
            SELECT round_id, rater, turn, item, purpose, other_item, shown_label, correct, shown_at,
                seconds, counts, coalesce(marks, []) AS marks
            FROM ({GIVEN}) LEFT JOIN marked USING (rater, turn)
        )
        SELECT encode(json_object(
            'round', it, 'tables', json_object({tables}),
            'items', {rows("rating_items", "ORDER BY item")},
            'raters', {rows("raters", "ORDER BY rater")},
            'every_answer', {rows("answers", "ORDER BY rater, turn")}
        ))
        FROM rating_rounds it WHERE id = $round""",
        {"round": round_id},
    ).fetchall()
    return bytes(material)


def store(
    db: DuckDBPyConnection, analysis: Analysis, round_id: str, stamp: str, tables: dict[str, str]
) -> bool:
    """`tables` has each one's rows as JSON. False if something was erased since the claim."""
    [(is_claimed,)] = db.execute(
        f"""UPDATE analyses SET stamp = $stamp, problem = $problem::JSON ->> '$' WHERE {_ONE}""",
        {
            "round": round_id,
            "analysis": analysis.module,
            "stamp": stamp,
            "problem": tables.get(PROBLEM),
        },
    ).fetchall()
    if is_claimed:
        for table in analysis.tables:
            db.execute(f"DELETE FROM {table} WHERE round_id = ?", [round_id])
            insert_json(db, table, tables.get(table, "[]"), round_id=round_id)
    return bool(is_claimed)


def _stamps(db: DuckDBPyConnection, analysis: Analysis, round_id: str | None) -> dict[str, str]:
    """Each round's differs whenever the analysis would be told anything else of it."""
    sources = ("rating_items", "raters", f"({GIVEN})", "rating_marks", *analysis.reads)
    hashes = " UNION ALL ".join(f"SELECT round_id, hash(it) FROM {each} it" for each in sources)
    found = db.execute(
        f"""SELECT id, $recipe || hex(hash(scheme, source_lang, target_lang, sum(hash)))
        FROM rating_rounds LEFT JOIN ({hashes}) parts(round_id, hash) ON round_id = id
        WHERE id = coalesce($round, id)
            AND coalesce(list_contains($tasks::VARCHAR[], scheme ->> 'task'), true)
        GROUP BY id, scheme, source_lang, target_lang""",
        {
            "round": round_id,
            "tasks": analysis.tasks and list(analysis.tasks),
            "recipe": f"foreword:{_release()}|version:{analysis.version}|answers:",
        },
    )
    return dict(found.fetchall())


@cache
def _release() -> str:
    return version("foreword")
