"""What a participant adds to their own replay. docs/replay.md explains each column."""

from datetime import datetime
from typing import NamedTuple

from duckdb import DuckDBPyConnection
from msgspec import structs

from foreword.errors import BadInputError
from foreword.store import documents
from foreword_studies.store import records
from foreword_studies.store.coding.material import forget_remark
from foreword_studies.store.coding.terms import follow_rewording
from foreword_studies.store.records import Record
from foreword_studies.store.replay import views

MAX_COMMENTS = 1000
MAX_PLAYBACKS = 200_000


class Comment(Record, frozen=True):
    table, unique = "comments", ("document_id", "id")

    participant_id: str
    document_id: str
    id: str
    moment_at: datetime
    event_id: int | None
    text: str
    written_at: datetime
    edited_at: datetime


class Playback(NamedTuple):
    seq: int
    played_at: datetime
    moment_at: datetime
    speed: float


def put_comment(db: DuckDBPyConnection, comment: Comment) -> None:
    """One that is there already keeps its moment, and the time at which it was first written."""
    if earlier := records.load(db, Comment, document_id=comment.document_id, id=comment.id):
        comment = structs.replace(earlier[0], text=comment.text, edited_at=comment.edited_at)
        follow_rewording(db, comment.text, comment.document_id, comment.id)
    elif _count(db, "comments", comment.document_id) >= MAX_COMMENTS:
        raise BadInputError(f"A replay may have {MAX_COMMENTS:,} comments.")
    records.put(db, comment)


def remove_comment(db: DuckDBPyConnection, document_id: str, id: str) -> bool:
    """Returns whether there are bytes to erase."""
    if found := records.load(db, Comment, document_id=document_id, id=id):
        records.remove(db, Comment, document_id=document_id, id=id)
        forget_remark(db, document_id, id)
        db.execute("UPDATE meta SET erasure_due = true")
    return bool(found)


def add_playbacks(
    db: DuckDBPyConnection, where: tuple[str, str, int, str], playbacks: list[Playback]
) -> None:
    """`where` is the participant, document, step and client. What is sent twice is kept once."""
    participant_id, document_id, _, client = where
    documents.check_owner(db, participant_id, document_id)  # They may have withdrawn meanwhile.
    query = "SELECT coalesce(max(seq), 0) FROM playbacks WHERE document_id = ? AND client = ?"
    [(stored,)] = db.execute(query, [document_id, client]).fetchall()
    new = {each.seq: each for each in playbacks if each.seq > stored}
    if _count(db, "playbacks", document_id) + len(new) > MAX_PLAYBACKS:
        raise BadInputError(f"A replay may log {MAX_PLAYBACKS:,} changes of what is playing.")
    with db.appender("playbacks") as appender:
        appender.append_rows((*where, *each) for each in new.values())


def said_in_review(db: DuckDBPyConnection, document_id: str) -> list[tuple[datetime, str]]:
    """Each line, with the moment that was playing when it began."""
    return db.execute(
        f"""WITH {views("transcript", "review_speech")}
        SELECT moment_at, text FROM review_speech WHERE document_id = ? ORDER BY began_at""",
        [document_id],
    ).fetchall()


def _count(db: DuckDBPyConnection, table: str, document_id: str) -> int:
    query = f"SELECT count(*) FROM {table} WHERE document_id = ?"
    return int(db.execute(query, [document_id]).fetchall()[0][0])
