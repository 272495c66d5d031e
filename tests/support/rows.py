"""Rows for a bare database."""

from datetime import datetime

NOW = datetime(2000, 1, 2)


def insert(db, table, **given):
    """Columns that must have a value get an empty one."""
    empty = {"VARCHAR": "", "JSON": "{}", "TIMESTAMP": NOW, "BLOB": b""}
    columns = db.execute(f"DESCRIBE {table}").fetchall()
    row = {name: empty.get(type, 0) for name, type, null, *_ in columns if null == "NO"} | given
    names = ", ".join(f'"{name}"' for name in row)
    db.execute(f"INSERT INTO {table} ({names}) VALUES ({'?, ' * len(row)})", list(row.values()))
