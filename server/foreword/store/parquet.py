"""A query's result as a Parquet file."""

import tempfile
from pathlib import Path

import duckdb

from foreword.store.database import NO_EXTENSIONS


def to_parquet(columns: list[str], types: list[str], rows: list[list[str | None]]) -> bytes:
    """Takes every value as DuckDB's own text for it, which casts back without loss."""
    with duckdb.connect(config={**NO_EXTENSIONS}) as db, tempfile.TemporaryDirectory() as folder:
        places = range(len(columns))
        db.execute(f"CREATE TABLE result ({', '.join(f'c{place} VARCHAR' for place in places)})")
        with db.appender("result") as appender:
            appender.append_rows(rows)
        typed = (
            duckdb.ColumnExpression(f"c{place}")
            .cast(db.sqltype(types[place]))
            .alias(columns[place])
            for place in places
        )
        path = Path(folder) / "result.parquet"
        db.table("result").select(*typed).write_parquet(str(path))
        return path.read_bytes()
