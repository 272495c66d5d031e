"""Storing, loading and erasing whole rating rounds, and parts of them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from foreword_studies.store import analysed, records
from foreword_studies.store.rating_tables import (
    Example,
    Guidelines,
    Item,
    Judgement,
    Rater,
    RaterKey,
    Rating,
    Round,
)
from foreword_studies.store.records import Record

_OF_A_TURN = {"round_id", "rater", "turn"}


class Contents(NamedTuple):
    round: Round
    items: Sequence[Item]
    guidelines: Sequence[Guidelines] = ()
    raters: Sequence[Rater] = ()
    judgements: Sequence[Judgement] = ()
    marks: Sequence[Rating] = ()
    examples: Sequence[Example] = ()


class Listed(NamedTuple):
    round: Round
    items: int
    raters: int
    answers: int
    is_uploaded: bool


class Written(NamedTuple):
    id: int
    number: int
    """As the editor shows it."""
    source: str
    separator: str
    text: str


def segments_of(db: DuckDBPyConnection, ids: Sequence[str | None]) -> dict[str, list[Written]]:
    """By document. A locked segment is nobody's work."""
    found = defaultdict(list)
    rows = db.execute(
        """SELECT document_id, id, row_number() OVER (PARTITION BY document_id ORDER BY position),
            source, separator, text
        FROM segments WHERE document_id IN (SELECT unnest(?::VARCHAR[]))
        QUALIFY NOT locked ORDER BY position""",
        [list(ids)],
    )
    for document_id, *row in rows.fetchall():
        found[document_id].append(Written(*row))
    return found


def add(db: DuckDBPyConnection, contents: Contents) -> None:
    round, *tables = contents
    for rows in ([round], *tables):
        records.append(db, rows)


def load(db: DuckDBPyConnection, round_id: str) -> Contents | None:
    found = records.load(db, Round, id=round_id)
    kinds = (Item, Guidelines, Rater, Judgement, Rating, Example)
    tables = (records.load(db, kind, round_id=round_id) for kind in kinds)
    return Contents(found[0], *tables) if found else None  # type: ignore[arg-type]


def load_keys(db: DuckDBPyConnection, round_id: str) -> list[RaterKey]:
    return records.load(db, RaterKey, round_id=round_id)


def listed(db: DuckDBPyConnection) -> list[Listed]:
    """The oldest first."""
    counted = db.execute(
        """SELECT id,
            (SELECT count(*) FROM rating_items WHERE round_id = id AND role = 'rating'),
            (SELECT count(*) FROM raters WHERE round_id = id AND status != 'invited'),
            (SELECT count(*) FROM judgements JOIN raters USING (round_id, rater)
                WHERE round_id = id AND (answered_at IS NOT NULL OR status = 'imported')),
            EXISTS (FROM raters WHERE round_id = id AND status = 'imported')
        FROM rating_rounds ORDER BY created_at, id"""
    ).fetchall()
    rounds = {round.id: round for round in records.load(db, Round)}
    return [Listed(rounds[id], *counts) for id, *counts in counted]


def save(
    db: DuckDBPyConnection, changed: Sequence[Record], new: Sequence[Sequence[Record]]
) -> None:
    """`new` has the rows of one table after another."""
    if changed:
        records.put(db, *changed)
    for rows in new:
        records.append(db, rows)


def change_answers(db: DuckDBPyConnection, *items: Item) -> None:
    """Nobody stays right or wrong by an answer that has been taken back."""
    for item in items:
        earlier = records.load(db, Item, round_id=item.round_id, item=item.item)
        if earlier and earlier[0].answer != item.answer:
            db.execute(
                """UPDATE judgements SET correct = NULL
                WHERE round_id = ? AND ? IN (item, other_item) AND correct IS NOT NULL""",
                [item.round_id, item.item],
            )
    records.put(db, *items)


def delete(db: DuckDBPyConnection, round_id: str) -> None:
    records.remove(db, Round, id=round_id)
    for table in _tables_with(db, {"round_id"}):
        db.execute(f"DELETE FROM {table} WHERE round_id = ?", [round_id])
    _forget_derived(db, round_id)


def ledger_id(rater: Rater, key: RaterKey | None) -> str:
    """An erased rater's name may go to another after a restart, but their key does not."""
    return f"{rater.round_id} {key.key if key else rater.rater}"


def erase_rater(db: DuckDBPyConnection, round_id: str, rater: str) -> None:
    for table in _tables_with(db, {"round_id", "rater"}):
        db.execute(f"DELETE FROM {table} WHERE round_id = ? AND rater = ?", [round_id, rater])
    _forget_derived(db, round_id)


def erase_participant(db: DuckDBPyConnection, participant_id: str) -> None:
    """What they rated, their texts, and all that anybody said of those."""
    query = "SELECT round_id, rater FROM raters WHERE participant_id = ?"
    for round_id, rater in db.execute(query, [participant_id]).fetchall():
        erase_rater(db, round_id, rater)
    theirs = db.execute(
        """SELECT round_id, list(item) FROM rating_items WHERE participant_id = $id
            OR document_id IN (SELECT id FROM documents WHERE owner = $id) GROUP BY round_id""",
        {"id": participant_id},
    ).fetchall()
    for round_id, items in theirs:
        _erase_items(db, round_id, items)


def _erase_items(db: DuckDBPyConnection, round_id: str, items: list[int]) -> None:
    given = {"round": round_id, "items": items}
    for table in _tables_with(db, _OF_A_TURN) - {Judgement.table}:
        db.execute(
            f"""DELETE FROM {table} AS said USING judgements AS about
            WHERE said.round_id = $round AND about.round_id = $round
                AND said.rater = about.rater AND said.turn = about.turn
                AND (about.item IN $items OR about.other_item IN $items)""",
            given,
        )
    for column in ("item", "other_item"):
        for table in _tables_with(db, {"round_id", column}):
            db.execute(
                f"""DELETE FROM {table}
                WHERE round_id = $round AND try_cast({column} AS INTEGER) IN $items""",
                given,
            )
    _forget_derived(db, round_id)


def _forget_derived(db: DuckDBPyConnection, round_id: str) -> None:
    """Nothing that was worked out from the erased rows may stay, nor may their bytes."""
    analysed.forget(db, round_id)
    db.execute("UPDATE meta SET erasure_due = true")


def _tables_with(db: DuckDBPyConnection, columns: set[str]) -> set[str]:
    found = db.execute(
        """SELECT table_name FROM duckdb_columns() WHERE database_name = current_database()
            AND column_name IN ? GROUP BY table_name HAVING count(*) = ?""",
        [list(columns), len(columns)],
    )
    return {table for (table,) in found.fetchall()}
