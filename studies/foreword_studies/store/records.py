"""Rows of the studies' small tables, as structs whose fields are the columns."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, ClassVar, TypeVar

import msgspec
from duckdb import DuckDBPyConnection
from msgspec import Struct

from foreword.text.log import to_json

ERASED = ("withdrawn", "expired")


class Record(Struct, frozen=True):
    """A field that is no plain value goes in a JSON column."""

    table: ClassVar[str]
    unique: ClassVar[tuple[str, ...]]


R = TypeVar("R", bound=Record)


def put(db: DuckDBPyConnection, *records: Record) -> None:
    """Each replaces any row with the same unique fields. None is added for an erased person."""
    people = {getattr(record, "participant_id", None) for record in records}
    query = "SELECT id FROM participants WHERE status IN ? AND id IN ?::VARCHAR[]"
    erased = {id for (id,) in db.execute(query, [list(ERASED), list(people)]).fetchall()}
    for record in records:
        if getattr(record, "participant_id", None) not in erased:
            remove(db, type(record), **{name: getattr(record, name) for name in record.unique})
            names = record.__struct_fields__
            db.execute(
                f"INSERT INTO {record.table} ({_columns(names)}) VALUES ({'?, ' * len(names)})",
                [_stored(value) for value in msgspec.structs.astuple(record)],
            )


def append(db: DuckDBPyConnection, alike: Sequence[Record]) -> None:
    """Many new rows of one table, far quicker than `put`."""
    if alike:
        with db.appender(alike[0].table, columns=list(alike[0].__struct_fields__)) as appender:
            appender.append_rows(tuple(map(_stored, msgspec.structs.astuple(r))) for r in alike)


def load(db: DuckDBPyConnection, kind: type[R], /, **where: object) -> list[R]:
    """In the order of their unique fields."""
    names = kind.__struct_fields__
    found = db.execute(
        f"""SELECT {_columns(names)} FROM {kind.table} WHERE {_matching(where)}
        ORDER BY {_columns(kind.unique)}""",
        list(where.values()),
    )
    nested = {name for name, type, *_ in found.description if str(type) == "JSON"}
    decoded = [
        {
            name: msgspec.json.decode(value) if name in nested and value else value
            for name, value in zip(names, row, strict=True)
        }
        for row in found.fetchall()
    ]
    return [msgspec.convert(row, kind) for row in decoded]


def rows(
    db: DuckDBPyConnection, sql: str, *values: object, **named: object
) -> list[dict[str, Any]]:
    """Each by its columns' names."""
    found = db.execute(sql, values or named or None)
    names = [name for name, *_ in found.description]
    return [dict(zip(names, row, strict=True)) for row in found.fetchall()]


def remove(db: DuckDBPyConnection, kind: type[Record], /, **where: object) -> None:
    db.execute(f"DELETE FROM {kind.table} WHERE {_matching(where)}", list(where.values()))


def _columns(names: tuple[str, ...]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _matching(where: dict[str, object]) -> str:
    return " AND ".join(f'"{name}" = ?' for name in where) or "true"


def _stored(value: Any) -> Any:
    is_plain = value is None or isinstance(value, str | int | float | bytes | datetime)
    return value if is_plain else to_json(value)
