"""The files that jobs came in, byte for byte."""

from duckdb import DuckDBPyConnection

PIECE_BYTES = 1024 * 1024


def store(db: DuckDBPyConnection, document_id: str, data: bytes) -> None:
    with db.appender("files") as appender:
        appender.append_rows(
            (document_id, piece, data[start : start + PIECE_BYTES])
            for piece, start in enumerate(range(0, len(data), PIECE_BYTES))
        )


def load(db: DuckDBPyConnection, document_id: str) -> bytes:
    query = "SELECT piece, data FROM files WHERE document_id = ?"
    return b"".join(data for _, data in sorted(db.execute(query, [document_id]).fetchall()))
