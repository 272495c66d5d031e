"""Themes and their subthemes, and what a researcher does to them."""

import secrets
import unicodedata
from datetime import datetime

from duckdb import DuckDBPyConnection
from msgspec import Struct, structs

from foreword.errors import BadInputError, NotFoundError
from foreword_studies.store import records
from foreword_studies.store.coding.material import found
from foreword_studies.store.records import Record

MAX_CODES = 500
DESCRIPTION_CHARACTERS = 2000
GONE = "That code is no longer in the codebook. Reload the page."


class Code(Record, frozen=True):
    table, unique = "codes", ("id",)

    id: str
    parent: str | None
    position: int
    name: str | None
    """None while its title is the model's."""
    description: str | None
    model: str | None
    created_at: datetime
    confirmed_at: datetime | None
    pruned_at: datetime | None = None


class Entry(Struct):
    """All that a coder is told of a code."""

    id: str
    parent: str | None
    title: str
    description: str
    model_labelled: bool


def entries(db: DuckDBPyConnection) -> list[Entry]:
    return found(db, Entry, "FROM codebook ORDER BY position")


def code_of(db: DuckDBPyConnection, id: str) -> Code:
    if not (codes := records.load(db, Code, id=id)):
        raise NotFoundError(GONE)
    return codes[0]


def add(db: DuckDBPyConnection, name: str, about: str, parent: str | None, at: datetime) -> str:
    check_room(db, 1)
    _check_name(db, name)
    code = Code(secrets.token_hex(6), parent, last_position(db) + 1, name, about, None, at, at)
    _check_parent(db, code)
    records.put(db, code)
    return code.id


def change(db: DuckDBPyConnection, id: str, changes: dict[str, str | None], at: datetime) -> None:
    """Of `name`, `description` and `parent`. With none, it is only confirmed."""
    before = code_of(db, id)
    code = structs.replace(before, **changes, confirmed_at=at)
    if code.parent != before.parent:
        _check_parent(db, code)
        _prune(db, before.parent, at)
        code = structs.replace(code, position=last_position(db) + 1)
    if code.name == next(entry.title for entry in entries(db) if entry.id == id):
        # The model's words stay tied to those who said them, and go if they withdraw.
        code = structs.replace(code, name=before.name)
    elif code.name is not None:
        _check_name(db, code.name, id)
    if code.name is not None:
        db.execute("DELETE FROM code_terms WHERE code = ?", [id])
    records.put(db, code)


def merge(db: DuckDBPyConnection, id: str, into: str, at: datetime) -> None:
    """All that was coded with the one is then coded with the other."""
    code, kept = code_of(db, id), code_of(db, into)
    if id in (kept.id, kept.parent):
        raise BadInputError("A theme cannot be merged into itself, or into a subtheme of its own.")
    about = "\n".join(filter(None, dict.fromkeys((kept.description, code.description))))
    if len(about) > DESCRIPTION_CHARACTERS:
        raise BadInputError(
            f"Together their descriptions have {len(about):,} characters, and one may have "
            f"{DESCRIPTION_CHARACTERS:,}. Shorten either, and merge again."
        )
    since = min(code.created_at, kept.created_at)
    records.put(db, structs.replace(kept, description=about, created_at=since, confirmed_at=at))
    db.execute("UPDATE codes SET parent = ? WHERE parent = ?", [kept.parent or kept.id, id])
    for table in ("codings", "drafted_remarks"):
        db.execute(f"UPDATE {table} SET code = ? WHERE code = ?", [into, id])
    db.execute(
        """DELETE FROM codings WHERE (coder, id) IN (
            SELECT coder, id FROM codings WHERE code = ? QUALIFY row_number() OVER (
                PARTITION BY coder, material, remark, began_at, ended_at ORDER BY coded_at
            ) > 1
        )""",
        [into],
    )
    _prune(db, code.parent, at)
    discard(db, [id])


def remove(db: DuckDBPyConnection, id: str, at: datetime) -> None:
    """With its subthemes and their codings. Its drafted remarks go to its theme, or stand alone."""
    parent = code_of(db, id).parent
    ids = [id, *(code.id for code in records.load(db, Code, parent=id))]
    db.execute(
        """UPDATE drafted_remarks SET code = $parent, centrality = NULL,
            apart = if($parent::VARCHAR IS NULL, 'alone', NULL),
            moved_at = if($parent::VARCHAR IS NULL, NULL, moved_at)
        WHERE code IN $ids""",
        {"parent": parent, "ids": ids},
    )
    db.execute("DELETE FROM codings WHERE code IN ?", [ids])
    _prune(db, parent, at)
    discard(db, ids)


def move_remarks(db: DuckDBPyConnection, ids: list[str], code: str | None, at: datetime) -> None:
    """Within the draft. None sets them apart."""
    if code is not None:
        code_of(db, code)
    db.execute(
        """UPDATE drafted_remarks SET code = $code, centrality = NULL, moved_at = $at,
            apart = if($code::VARCHAR IS NULL, 'alone', NULL)
        WHERE remark IN (SELECT unnest($ids::VARCHAR[]))""",
        {"code": code, "ids": ids, "at": at},
    )


def discard(db: DuckDBPyConnection, ids: list[str]) -> None:
    for table, column in (("codes", "id"), ("code_terms", "code")):
        db.execute(f"DELETE FROM {table} WHERE {column} IN (SELECT unnest(?::VARCHAR[]))", [ids])


def check_room(db: DuckDBPyConnection, more: int) -> None:
    if db.execute("SELECT count(*) FROM codes").fetchall()[0][0] + more > MAX_CODES:
        raise BadInputError(f"A codebook may have {MAX_CODES} entries. Merge or delete some.")


def last_position(db: DuckDBPyConnection) -> int:
    return int(db.execute("SELECT coalesce(max(position), 0) FROM codes").fetchall()[0][0])


def folded(name: str) -> str:
    """Names that read the same are the same."""
    return unicodedata.normalize("NFKC", name).casefold()


def _check_name(db: DuckDBPyConnection, name: str, own: str | None = None) -> None:
    """In the whole codebook, since a lane, a chip or a dispute shows a subtheme by itself."""
    for entry in entries(db):
        if entry.id != own and folded(entry.title) == folded(name):
            raise BadInputError(
                f"There is a code called “{entry.title}” already. Choose another name, or merge "
                "the two."
            )


def _prune(db: DuckDBPyConnection, theme: str | None, at: datetime) -> None:
    """Losing a subtheme keeps a theme through the next draft, but does not confirm its title."""
    db.execute("UPDATE codes SET pruned_at = ? WHERE id = ?", [at, theme])


def _check_parent(db: DuckDBPyConnection, code: Code) -> None:
    if code.parent is None:
        return
    if code.parent == code.id or code_of(db, code.parent).parent:
        raise BadInputError("A subtheme can only be under a theme other than itself.")
    if records.load(db, Code, parent=code.id):
        raise BadInputError("A theme that has subthemes cannot become one. Move or merge them.")
