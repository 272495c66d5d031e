"""Reading one round's results for its page, a few rows at a time, and storing uploaded ratings."""

from duckdb import DuckDBPyConnection

from foreword_studies.rating.results.telling.digest import Digest, Row, digests
from foreword_studies.store.derived import insert_json
from foreword_studies.store.records import rows

RATERS_A_PAGE, ITEMS_A_PAGE, STRONGEST = 25, 10, 10
CONFUSIONS_A_RATER = 100
QUOTED_CHARACTERS = 1500
_CHOSEN = "round_id = $round AND criterion = $criterion"


def add_uploaded(db: DuckDBPyConnection, tables: dict[str, str]) -> None:
    for table, added in tables.items():
        insert_json(db, table, added)


def digest(db: DuckDBPyConnection, round_id: str) -> Digest | None:
    def ask(_: str, query: str) -> list[Row]:
        return rows(db, f"FROM ({query}) WHERE round_id = $round", round=round_id)

    return next(iter(digests(ask)), None)


def problems(db: DuckDBPyConnection, round_id: str) -> list[str]:
    query = """SELECT DISTINCT problem FROM analyses
        WHERE round_id = ? AND problem IS NOT NULL AND analysis LIKE 'results.%'"""
    return [problem for (problem,) in db.execute(query, [round_id]).fetchall()]


def has_systems(db: DuckDBPyConnection, round_id: str) -> bool:
    query = "SELECT count(DISTINCT system) > 1 FROM rating_items WHERE round_id = ?"
    return bool(db.execute(query, [round_id]).fetchall()[0][0])


def methods(db: DuckDBPyConnection, round_id: str, criterion: str) -> list[Row]:
    return rows(db, f"FROM label_methods WHERE {_CHOSEN}", round=round_id, criterion=criterion)


def is_uploaded(db: DuckDBPyConnection, round_id: str) -> bool:
    query = "FROM raters WHERE round_id = $round AND status = 'imported' LIMIT 1"
    return bool(rows(db, query, round=round_id))


def strongest(db: DuckDBPyConnection, round_id: str, criterion: str) -> list[Row]:
    """None unless all can be compared."""
    query = f"""SELECT item_strengths.*, name, system, left(text, 200) AS text
        FROM item_strengths JOIN rating_items USING (round_id, item) WHERE {_CHOSEN}
        QUALIFY max(league) OVER () = 1
        ORDER BY strength DESC, item LIMIT {STRONGEST}"""
    return rows(db, query, round=round_id, criterion=criterion)


def raters(db: DuckDBPyConnection, round_id: str, criterion: str, start: int) -> list[Row]:
    """Those who count come first, and of them the least reliable."""
    query = f"""WITH means AS (
            SELECT rater, avg(score) AS mean FROM judgement_scores
            WHERE {_CHOSEN} AND other_item IS NULL GROUP BY rater
        ), shown AS (
            SELECT *, count(*) OVER () AS total, row_number() OVER (
                ORDER BY counted = 0, peer_agreement, accuracy, length(rater), rater) AS place
            FROM rater_reliability JOIN raters USING (round_id, rater)
            LEFT JOIN (FROM rater_abilities WHERE {_CHOSEN}) USING (round_id, rater)
            LEFT JOIN means USING (rater)
            WHERE round_id = $round ORDER BY place LIMIT {RATERS_A_PAGE} OFFSET $start
        ), confused AS (
            SELECT rater,
                list((truth, label, share) ORDER BY votes DESC)[:{CONFUSIONS_A_RATER}] AS confusions
            FROM rater_confusions WHERE {_CHOSEN} AND rater IN (SELECT rater FROM shown)
            GROUP BY rater
        )
        FROM shown LEFT JOIN confused USING (rater) ORDER BY place"""
    return rows(db, query, round=round_id, criterion=criterion, start=start)


def ambiguous(
    db: DuckDBPyConnection, round_id: str, criterion: str, method: str, start: int
) -> list[Row]:
    query = f"""WITH split AS (
            SELECT *, count(*) OVER () AS total, row_number() OVER (ORDER BY
                coalesce(spread, entropy) DESC, margin, votes DESC, item, other_item, fact) AS place
            FROM item_votes WHERE {_CHOSEN} AND len(labels) > 1
            ORDER BY place LIMIT {ITEMS_A_PAGE} OFFSET $start
        ), texts AS (
            SELECT item, name, system, facts, {_cut("text")}, {_cut("source")}
            FROM rating_items WHERE round_id = $round
        )
        SELECT split.*, one, other, one.facts ->> (split.fact - 1) AS claim, label, share, ties,
            correct, valid
        FROM split JOIN texts one USING (item) LEFT JOIN texts other ON other.item = other_item
        LEFT JOIN (FROM item_labels WHERE {_CHOSEN} AND method = $method) chosen
            ON chosen.item = split.item AND chosen.fact IS NOT DISTINCT FROM split.fact
                AND chosen.other_item IS NOT DISTINCT FROM split.other_item
        ORDER BY place"""
    return rows(db, query, round=round_id, criterion=criterion, method=method, start=start)


def _cut(column: str) -> str:
    most = QUOTED_CHARACTERS
    return f"left({column}, {most}) || if(length({column}) > {most}, '…', '') AS {column}"
