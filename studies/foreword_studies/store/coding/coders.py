"""Who codes, and what each has coded."""

from collections.abc import Mapping
from datetime import datetime

from duckdb import DuckDBPyConnection
from msgspec import Struct

from foreword.accounts import Account
from foreword.errors import BadInputError
from foreword_studies.store import records
from foreword_studies.store.coding.codebook import code_of, folded
from foreword_studies.store.coding.material import DONE, found
from foreword_studies.store.records import Record

MAX_CODERS = 50
MAX_CODINGS = 5000


class Coder(Record, frozen=True):
    table, unique = "coders", ("id",)

    id: str
    name: str | None
    """None for an account, whose name is kept in one place, so that it goes with the account."""
    is_invited: bool
    added_at: datetime


class Key(Record, frozen=True):
    """The secret in an invited coder's link, which no query sees."""

    table, unique = "coder_keys", ("coder",)

    coder: str
    key: str


class Coding(Record, frozen=True):
    table, unique = "codings", ("coder", "id")

    coder: str
    id: str
    code: str
    participant_id: str | None
    material: str
    remark: str | None
    began_at: datetime | None
    ended_at: datetime | None
    coded_at: datetime


class Done(Record, frozen=True):
    table, unique = "coded_materials", ("coder", "material")

    coder: str
    material: str
    participant_id: str | None
    done_at: datetime
    remarks: tuple[str, ...]
    """The ids of those that it had."""


class Standing(Struct):
    id: str
    is_invited: bool
    key: str | None
    codings: int
    done: int


def names(db: DuckDBPyConnection, accounts: Mapping[str, Account]) -> dict[str, str]:
    """By id."""
    return {
        it.id: it.name
        or (account.name if (account := accounts.get(it.id)) else f"Removed account {it.id[:4]}")
        for it in records.load(db, Coder)
    }


def invite(db: DuckDBPyConnection, coder: Coder, key: str, accounts: Mapping[str, Account]) -> None:
    others = names(db, accounts).values()
    if len(others) >= MAX_CODERS:
        raise BadInputError(f"A study may have {MAX_CODERS} coders.")
    if folded(coder.name or "") in map(folded, others):
        raise BadInputError(f"There is a coder called {coder.name} already. Choose another name.")
    records.put(db, coder, Key(coder.id, key))


def with_key(db: DuckDBPyConnection, key: str) -> Coder | None:
    keys = records.load(db, Key, key=key)
    return records.load(db, Coder, id=keys[0].coder)[0] if keys else None


def standings(db: DuckDBPyConnection) -> list[Standing]:
    query = f""", {DONE}
    SELECT *, (SELECT count(*) FROM codings WHERE coder = coders.id) AS codings,
        (SELECT count(*) FROM done WHERE coder = coders.id) AS done
    FROM coders LEFT JOIN coder_keys ON coder = id ORDER BY is_invited, added_at"""
    return found(db, Standing, query)


def put_coding(db: DuckDBPyConnection, coder: Coder, coding: Coding) -> None:
    """The same code on the same place is kept once."""
    code_of(db, coding.code)
    db.execute(
        """DELETE FROM codings WHERE (coder, material, code) = (?, ?, ?)
            AND remark IS NOT DISTINCT FROM ?
            AND (remark IS NOT NULL OR began_at = ?::TIMESTAMP AND ended_at = ?::TIMESTAMP)""",
        [coder.id, coding.material, coding.code, coding.remark, coding.began_at, coding.ended_at],
    )
    where = [coder.id, coding.material]
    query = "SELECT count(*) FROM codings WHERE coder = ? AND material = ?"
    if db.execute(query, where).fetchall()[0][0] >= MAX_CODINGS:
        raise BadInputError(f"A coder may give {MAX_CODINGS:,} codes in one replay or list.")
    # They have now seen it with the codebook as it is.
    query = "UPDATE coded_materials SET done_at = ? WHERE coder = ? AND material = ?"
    db.execute(query, [coding.coded_at, *where])
    put_work(db, coder, coding)


def put_work(db: DuckDBPyConnection, coder: Coder, work: Coding | Done) -> None:
    """Somebody with an account becomes a coder by their first."""
    records.put(db, work, *([] if records.load(db, Coder, id=coder.id) else [coder]))
