"""The tables behind the maps of viewpoints and of importance, and what their pages read."""

from collections.abc import Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from foreword_studies.store import records
from foreword_studies.store.rating_tables import Item
from foreword_studies.store.records import Record, rows

Row = dict[str, Any]


class ModelMap(Record, frozen=True):
    """It does not depend on any rater, so it is worked out once."""

    table, unique = "model_reliance", ("round_id", "item")

    round_id: str
    item: int
    participant_id: str | None
    model: str
    revision: str
    is_pinned: bool
    log_probability: float | None = None
    falls: tuple[float, ...] = ()
    problem: str | None = None

    @property
    def signature(self) -> str:
        return f"{self.model}@{self.revision[:12]}"


def keep(db: DuckDBPyConnection, made: Sequence[ModelMap]) -> None:
    """None is kept of an item that was erased while the model read it."""
    for each in made:
        if records.load(db, Item, round_id=each.round_id, item=each.item):
            records.put(db, each)


def unmapped(db: DuckDBPyConnection, round_id: str) -> list[Row]:
    """The items that lack a model's map, by their languages and the model of their condition."""
    return rows(
        db,
        """SELECT list(item ORDER BY item) AS items,
            first_assist ->> 'model' AS model, participants.version,
            coalesce(documents.source_lang, rating_rounds.source_lang) AS source_lang,
            coalesce(documents.target_lang, rating_rounds.target_lang) AS target_lang
        FROM rating_items ANTI JOIN model_reliance USING (round_id, item)
        JOIN rating_rounds ON rating_rounds.id = round_id
        LEFT JOIN documents ON documents.id = document_id
        LEFT JOIN participants ON participants.id = participant_id
        WHERE round_id = ? AND role = 'rating' AND focus IS NOT NULL GROUP BY ALL ORDER BY items""",
        round_id,
    )


def models_used(db: DuckDBPyConnection, round_id: str) -> list[Row]:
    query = """SELECT model, revision, is_pinned, count(*) AS items FROM model_reliance
        WHERE round_id = ? GROUP BY ALL ORDER BY items DESC, model"""
    return rows(db, query, round_id)


def forget_other_models(db: DuckDBPyConnection, round_id: str, model: str, revision: str) -> None:
    db.execute(
        """DELETE FROM model_reliance
        WHERE round_id = ? AND NOT is_pinned AND (model != ? OR revision != ?)""",
        [round_id, model, revision],
    )


def importance_page(db: DuckDBPyConnection, round_id: str, start: int, size: int) -> Row:
    db.begin()
    [totals] = rows(
        db,
        """SELECT count(*) AS total, count(*) FILTER (overlooked) AS overlooked,
            count(overlooked) AS judged
        FROM importance_items WHERE round_id = ?""",
        round_id,
    )
    measures = rows(db, "FROM importance_alignment WHERE round_id = ?", round_id)
    sentences = rows(
        db,
        """SELECT listed.*, name, source, text, focus::INTEGER[] AS focus, log_probability, problem,
            (SELECT coalesce(list(it ORDER BY start_offset), []) FROM importance_words it
            WHERE it.round_id = listed.round_id AND it.item = listed.item) AS words
        FROM importance_items listed JOIN rating_items USING (round_id, item)
        LEFT JOIN model_reliance USING (round_id, item)
        WHERE round_id = ? AND place BETWEEN ? AND ? ORDER BY place""",
        *(round_id, start + 1, start + size),
    )
    db.commit()
    return {**totals, "measures": measures, "sentences": sentences}


def viewpoint_page(db: DuckDBPyConnection, round_id: str, number: int, most: int) -> Row:
    """Up to `most` of the round's maps, and of the items of the one with that number."""
    one = "WHERE round_id = $1 AND map = $2"
    texts = "JOIN (SELECT round_id, item, name, text, source, system FROM rating_items)"
    queries = {
        "maps": f"""SELECT *, (SELECT min(left(source, 100)) FROM rating_items AS items
                WHERE items.round_id = $1 AND items.family = maps.family) AS source
            FROM viewpoint_maps AS maps WHERE round_id = $1 AND (map <= {most} OR map = $2)
            ORDER BY map""",
        "shown": """SELECT *, count(*) OVER () AS maps FROM viewpoint_maps WHERE round_id = $1
            QUALIFY map = $2""",
        "entries": f"""FROM viewpoint_items {texts} USING (round_id, item) {one}
            ORDER BY strength_rank, item LIMIT {most}""",
        "shortlist": f"FROM shortlists {texts} USING (round_id, item) {one} ORDER BY place",
        "viewpoints": f"FROM viewpoints {one} ORDER BY viewpoint",
        "directions": f"""SELECT round(degrees(atan2(w2, w1)) / 3) * 3 AS degrees,
                count(*) AS raters
            FROM viewpoint_raters {one} GROUP BY ALL ORDER BY ALL""",
    }
    db.begin()
    found = {name: rows(db, query, round_id, number) for name, query in queries.items()}
    db.commit()
    return found
