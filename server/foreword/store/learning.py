"""The texts that a project learns from, and the table `unlearned`."""

from collections.abc import Iterable
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from foreword.store import retiring
from foreword_models.learning.erasures import Erasures

BRIEF = -1
"""A document's brief is learned as if it were this segment."""


class Text(NamedTuple):
    document_id: str
    segment: int
    source_lang: str
    target_lang: str
    source: str
    text: str
    origins: str
    confirmed: bool


def texts(
    db: DuckDBPyConnection,
    project_id: str,
    characters: int | None = None,
    document_id: str | None = None,
) -> list[Text]:
    """The latest come last. Of each pair of languages, about `characters` at most."""
    rows = db.execute(
        f"""SELECT document_id, parts.id, coalesce(source_lang, ''), coalesce(target_lang, ''),
            source, text, origins, confirmed
        FROM (
            SELECT document_id, id, position, source, text, origins, confirmed FROM segments
            UNION ALL
            SELECT id, {BRIEF}, {BRIEF}, '', assist ->> 'brief', '', false FROM documents
        ) AS parts JOIN documents ON documents.id = document_id
        WHERE project_id = $project AND document_id = coalesce($document, document_id)
            AND text != '' AND (confirmed OR source = '' OR regexp_matches(origins, '[hp]'))
        QUALIFY $characters IS NULL OR $characters > sum(length(text)) OVER (
            PARTITION BY source_lang, target_lang
            ORDER BY updated_at DESC, document_id DESC, position DESC
        ) - length(text)
        ORDER BY updated_at, document_id, position""",
        {"project": project_id, "document": document_id, "characters": characters},
    ).fetchall()
    return [Text(*row) for row in rows]


def latest_segments(db: DuckDBPyConnection, project_id: str, count: int) -> list[Text]:
    """Translated or not. The latest come first."""
    rows = db.execute(
        """SELECT document_id, segments.id, coalesce(source_lang, ''), coalesce(target_lang, ''),
            source, text, origins, confirmed
        FROM segments JOIN documents ON documents.id = document_id
        WHERE project_id = ? ORDER BY updated_at DESC, document_id, position LIMIT ?""",
        [project_id, count],
    ).fetchall()
    return [Text(*row) for row in rows]


def erasures(db: DuckDBPyConnection, project_id: str) -> Erasures:
    return Erasures(*erased_digests(db, project_id))


def erased_digests(db: DuckDBPyConnection, project_id: str) -> tuple[list[int], list[int]]:
    """Of words and phrases, and of sentences."""
    rows = db.execute(
        "SELECT document_id IS NULL, list(digest) FROM unlearned WHERE project_id = ? GROUP BY 1",
        [project_id],
    ).fetchall()
    digests = dict(rows)
    return digests.get(True, []), digests.get(False, [])


def erase_item(db: DuckDBPyConnection, project_id: str, digest: int) -> None:
    retiring.learners(db, "project_id", project_id, "erased")
    db.execute(
        "INSERT INTO unlearned SELECT ?, NULL, ? EXCEPT FROM unlearned", [project_id, digest]
    )


def restore_items(db: DuckDBPyConnection, project_id: str) -> None:
    db.execute("DELETE FROM unlearned WHERE project_id = ? AND document_id IS NULL", [project_id])
    db.execute("UPDATE meta SET erasure_due = true")


def erase_sentences(
    db: DuckDBPyConnection, project_id: str, digests: Iterable[tuple[str, int]]
) -> None:
    """Each with its document, which may have been deleted meanwhile."""
    retiring.learners(db, "project_id", project_id, "erased")
    query = "SELECT id FROM documents WHERE project_id = ?"
    present = {id for (id,) in db.execute(query, [project_id]).fetchall()}
    query = "SELECT document_id, digest FROM unlearned WHERE project_id = ?"
    new = set(digests) - set(db.execute(query, [project_id]).fetchall())
    with db.appender("unlearned") as appender:
        appender.append_rows((project_id, *row) for row in new if row[0] in present)
