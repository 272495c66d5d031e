"""What each code has been given to, for the researcher. No coder's page may use this."""

from duckdb import DuckDBPyConnection
from msgspec import Struct

from foreword_studies.store.coding.material import found

PAGE_EXCERPTS = 100
_UNDER = "$code IN (code, theme, apart)"


class Tally(Struct):
    """A theme's includes its subthemes'. `code` may also say why remarks are apart."""

    code: str
    drafted: int
    codings: int
    people: int
    example: str | None


class Count(Struct):
    coder: str | None
    condition: str | None
    excerpts: int
    people: int


class Excerpt(Struct):
    code: str | None
    coders: list[str]
    is_drafted: bool
    model_labelled: bool
    participant_id: str | None
    material: str
    document_id: str | None
    remark: str | None
    began_ms: int | None
    seconds: float | None
    condition: str | None
    text: str | None


def tallies(db: DuckDBPyConnection) -> dict[str, Tally]:
    query = """SELECT under AS code, count(*) FILTER (coder IS NULL) AS drafted,
        count(coder) AS codings, count(DISTINCT participant_id) AS people,
        arg_max(left(text, 300), centrality) AS example
    FROM (SELECT *, unnest(list_distinct([code, theme, apart])) AS under FROM excerpts)
    GROUP BY under"""
    return {tally.code: tally for tally in found(db, Tally, query)}


def of_code(db: DuckDBPyConnection, code: str, page: int) -> tuple[list[Count], list[Excerpt]]:
    """People's come first, and then the draft's, most central first. One more than a page."""
    counts = f"""SELECT coder, condition, count(*) AS excerpts,
        count(DISTINCT participant_id) AS people
    FROM excerpts WHERE {_UNDER} GROUP BY ALL ORDER BY ALL"""
    listed = f"""SELECT code, participant_id, material, document_id, remark, condition, text,
        epoch_ms(began_at) AS began_ms, epoch(ended_at - began_at) AS seconds,
        list_sort(list_distinct(list(coder))) AS coders, bool_or(coder IS NULL) AS is_drafted,
        bool_or(model_labelled) AS model_labelled, max(centrality) AS central
    FROM excerpts WHERE {_UNDER} GROUP BY ALL
    ORDER BY len(coders) = 0, central DESC, material, began_ms, remark, code, seconds
    LIMIT {PAGE_EXCERPTS + 1} OFFSET $skipped"""
    skipped = (page - 1) * PAGE_EXCERPTS
    return found(db, Count, counts, code=code), found(
        db, Excerpt, listed, code=code, skipped=skipped
    )
