"""Ratings of shared things, comments on them, and the recommendations that follow."""

import secrets
from datetime import datetime
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from foreword.clock import now
from foreword.errors import BadInputError, NotFoundError
from foreword.sharing import limits
from foreword.sharing.advice import Advice, Question, Recommended
from foreword.store import shares
from foreword_models.recommending.opinions import Comment, Standing, Stars


class Rating(NamedTuple):
    owner: str
    stars: int
    updated_at: datetime


class Remark(NamedTuple):
    id: str
    owner: str
    text: str
    created_at: datetime


def on(db: DuckDBPyConnection, share_id: str) -> tuple[list[Rating], list[Remark]]:
    ratings, remarks = (
        db.execute(f"SELECT {columns} WHERE share_id = ? ORDER BY {order}", [share_id]).fetchall()
        for columns, order in (
            ("owner, stars, updated_at FROM share_ratings", "updated_at"),
            ("id, owner, text, created_at FROM share_comments", "created_at"),
        )
    )
    return [Rating(*row) for row in ratings], [Remark(*row) for row in remarks]


def rate(db: DuckDBPyConnection, share_id: str, owner: str, stars: int | None) -> None:
    """None takes the rating back."""
    if shares.get(db, share_id).owner == owner:
        raise BadInputError("You cannot rate what you share.")
    db.execute("DELETE FROM share_ratings WHERE share_id = ? AND owner = ?", [share_id, owner])
    if stars:
        db.execute("INSERT INTO share_ratings VALUES (?, ?, ?, ?)", [share_id, owner, stars, now()])
    else:
        db.execute("UPDATE meta SET erasure_due = true")


def comment(db: DuckDBPyConnection, share_id: str, owner: str, text: str) -> Remark:
    shares.check(db, share_id)
    query = "SELECT count(*) FROM share_comments WHERE share_id = ? AND owner = ?"
    if db.execute(query, [share_id, owner]).fetchall()[0][0] >= limits.COMMENTS:
        raise BadInputError(f"You may have {limits.COMMENTS} comments here. Delete one first.")
    remark = Remark(secrets.token_hex(8), owner, text, now())
    db.execute(
        "INSERT INTO share_comments VALUES (?, ?, ?, ?, ?, NULL)",
        [remark.id, share_id, *remark[1:]],
    )
    return remark


def delete_comment(db: DuckDBPyConnection, comment_id: str, author: str | None) -> None:
    """Without an `author`, anybody's."""
    query = "DELETE FROM share_comments WHERE id = ? AND owner = coalesce(?, owner) RETURNING 1"
    if not db.execute(query, [comment_id, author]).fetchall():
        raise NotFoundError("You have no such comment. It may have been deleted.")
    db.execute("UPDATE meta SET erasure_due = true")


def question(db: DuckDBPyConnection, member: str, compares: bool) -> Question:
    """What sharers say of their own things does not count."""
    unused = db.execute(
        """SELECT id FROM shares WHERE owner != $member
            AND id NOT IN (SELECT share_id FROM share_attachments WHERE owner = $member)""",
        {"member": member},
    ).fetchall()
    ratings = db.execute("SELECT owner, share_id, stars FROM share_ratings ORDER BY ALL").fetchall()
    said = db.execute(
        """SELECT said.id, said.owner, share_id, text FROM share_comments AS said
        JOIN shares ON shares.id = share_id AND shares.owner != said.owner ORDER BY said.id"""
    ).fetchall()
    comments = {row[0]: Comment(*row[1:]) for row in said}
    return Question(
        member, [id for (id,) in unused], [*map(Stars._make, ratings)], comments, compares
    )


def keep(db: DuckDBPyConnection, member: str, advice: Advice) -> None:
    db.execute("DELETE FROM share_recommendations WHERE owner = ?", [member])
    with db.appender("share_recommendations") as appender:
        appender.append_rows((member, *each) for each in advice.recommended)
    if advice.standings is None:
        return
    db.execute("DELETE FROM recommender_standings")
    with db.appender("recommender_standings") as appender:
        appender.append_rows(
            (it.method, it.members, it.pairs, it.right, it.gain, it.low, it.high)
            for it in advice.standings
        )
    db.execute(
        """UPDATE share_comments SET sentiment = read.sentiment
        FROM (SELECT unnest(?::VARCHAR[]) AS id, unnest(?::DOUBLE[]) AS sentiment) AS read
        WHERE share_comments.id = read.id""",
        [list(advice.sentiments), list(advice.sentiments.values())],
    )


def advice_for(db: DuckDBPyConnection, member: str) -> tuple[list[Recommended], list[Standing]]:
    query = "SELECT * EXCLUDE (owner) FROM share_recommendations WHERE owner = ? ORDER BY place"
    recommended = [Recommended(*row) for row in db.execute(query, [member]).fetchall()]
    standings = db.execute("FROM recommender_standings ORDER BY rowid").fetchall()
    return recommended, [Standing(*row) for row in standings]
