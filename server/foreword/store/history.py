"""Reading the log back."""

import json

from duckdb import DuckDBPyConnection

from foreword.text.log import Event
from foreword.text.origins import Piece


def events(db: DuckDBPyConnection, document_id: str, after: int = 0) -> list[Event]:
    rows = db.execute(
        "SELECT * EXCLUDE (id) FROM events WHERE id > ? AND document_id = ? ORDER BY id",
        [after, document_id],
    ).fetchall()
    return [Event(*row) for row in rows]


def held_text(db: DuckDBPyConnection, document_id: str, client: str, seq: int) -> Piece | None:
    """The text that an event removed or copied."""
    rows = db.execute(
        """SELECT coalesce(removed, text), coalesce(removed_origins, origins) FROM events
        WHERE seq = ? AND document_id = ? AND client = ? AND type IN ('edit', 'accept', 'copy')""",
        [seq, document_id, client],
    ).fetchall()
    return Piece(*rows[0]) if rows else None


def offers(
    db: DuckDBPyConnection, document_id: str, suggestion: str
) -> list[tuple[int, int, str, tuple[str, ...], bool, str]]:
    """The fields of an `Offer` after its id, for each of its answers."""
    rows = db.execute(
        """SELECT segment, start_offset, text, alternatives, choice = 'draft', origins FROM answers
        WHERE suggestion = ? AND document_id = ? ORDER BY id""",
        [suggestion, document_id],
    ).fetchall()
    return [
        (segment, start, text, tuple(json.loads(others)), draft, origins or "")
        for segment, start, text, others, draft, origins in rows
    ]
