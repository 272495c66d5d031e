"""The tables `term_votes`, `term_states` and `term_weights`, which change together."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from foreword.sharing.listing import Pair
from foreword.sharing.voting import Ballots, Tally, Trust, Verdict, Vote
from foreword.store import shares

_HERE = "share_id = ? AND source_lang = ? AND target_lang = ?"
_PLACES = "SELECT DISTINCT share_id, source_lang, target_lang FROM term_weights"


class Update(NamedTuple):
    ballots: Ballots
    """Of the terms whose votes have changed."""
    verdicts: dict[str, Verdict | None]
    """Those that have changed, or are gone."""
    trust: list[Trust]
    steers_otherwise: bool
    erases: bool


def load(db: DuckDBPyConnection, share_id: str, pair: Pair) -> tuple[Ballots, Tally]:
    def rows(table: str, columns: tuple[str, ...], order: str = "") -> list[Any]:
        query = f"SELECT {', '.join(columns)} FROM {table} WHERE {_HERE} {order}"
        return db.execute(query, [share_id, *pair]).fetchall()

    ballots: dict[str, dict[str, Vote]] = {}
    for vote in map(Vote._make, rows("term_votes", Vote._fields, "ORDER BY created_at, rowid")):
        ballots.setdefault(vote.term, {})[vote.owner] = vote
    verdicts = {row[0]: Verdict(*row) for row in rows("term_states", Verdict._fields)}
    trust = {row[0]: Trust(*row) for row in rows("term_weights", Trust._fields)}
    return ballots, Tally(verdicts, trust)


def store(db: DuckDBPyConnection, share_id: str, pair: Pair, update: Update) -> None:
    def append(table: str, rows: Iterable[tuple[object, ...]]) -> None:
        with db.appender(table) as appender:
            appender.append_rows((share_id, *pair, *row) for row in rows)

    shares.check(db, share_id)
    for table, terms in (("term_votes", update.ballots), ("term_states", update.verdicts)):
        # A term's key has no line break, and one text is bound much faster than a list.
        db.execute(
            f"""DELETE FROM {table}
            WHERE {_HERE} AND term IN (SELECT unnest(string_split(?, chr(10))))""",
            [share_id, *pair, "\n".join(terms)],
        )
    db.execute(f"DELETE FROM term_weights WHERE {_HERE}", [share_id, *pair])
    append("term_votes", (vote for votes in update.ballots.values() for vote in votes.values()))
    append("term_states", filter(None, update.verdicts.values()))
    append("term_weights", update.trust)
    if update.erases:
        db.execute("UPDATE meta SET erasure_due = true")


def voted_by(db: DuckDBPyConnection, owner: str) -> list[tuple[str, str, str]]:
    """Shares, each with a language pair."""
    return db.execute(f"{_PLACES} WHERE owner = ?", [owner]).fetchall()


def voted_in(db: DuckDBPyConnection, collection_ids: list[str]) -> list[tuple[str, str, str]]:
    theirs = "SELECT id FROM shares WHERE list_contains(?::VARCHAR[], collection_id)"
    return db.execute(f"{_PLACES} WHERE share_id IN ({theirs})", [collection_ids]).fetchall()
