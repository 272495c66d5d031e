"""A study's log of any size, made by repeating its simulated people under new ids."""

import math
from pathlib import Path

import click
import duckdb

from foreword.store.schema import bring_up_to_date
from foreword.text.log import LOGS

_IDS = {"participant_id", "document_id", "project_id", "owner", "client", "suggestion"}
_OWN_ID = {"participants", "documents", "projects", "comments", "notes", "wizard_suggestions"}


def multiply(path, events):
    """No server may have the file open. Returns the number of events, which is a few more."""
    with duckdb.connect(path, config={"threads": "1"}) as db:
        bring_up_to_date(db)
        [(present,)] = db.execute("SELECT count(*) FROM events").fetchall()
        newest = ", ".join(f"(SELECT max(id) FROM {log})" for log in LOGS)
        [(stride,)] = db.execute(f"SELECT greatest({newest})").fetchall()
        copies = math.ceil(events / present)
        tables = db.execute(
            """SELECT table_name, list(column_name) FROM duckdb_columns()
            WHERE database_name = current_database() AND NOT internal GROUP BY 1"""
        ).fetchall()
        for table, columns in tables:
            if not _IDS.intersection(columns) and table not in _OWN_ID:
                continue
            db.execute(f"CREATE OR REPLACE TEMP TABLE seed AS FROM {table}")
            values = ", ".join(_value(table, column, stride) for column in columns)
            db.execute(
                f"""INSERT INTO {table} ({", ".join(f'"{column}"' for column in columns)})
                SELECT {values} FROM (SELECT range AS copy, printf('x%03x', range) AS mark
                    FROM range(1, {copies})), seed
                {"ORDER BY copy, seed.id" if table in LOGS else ""}"""
            )
        return present * copies


def _value(table, column, stride):
    if column in _IDS or (column == "id" and table in _OWN_ID):
        return f"mark || {column}[5:]"
    if (column == "id" and table in LOGS) or column in ("saved_event", "event_id"):
        return f"{column} + copy * {stride}"
    if (table, column) == ("participants", "label"):
        return "label[1] || (label[2:]::INTEGER + copy * (SELECT count(*) FROM seed))"
    if (table, column) == ("recruits", "key"):
        return f"{column} || '-' || copy"
    return f'"{column}"'


@click.command()
@click.argument("database", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--events", default=1_000_000)
def big_log(database, events):
    """Multiply the people in a copy of a study's foreword.duckdb."""
    click.echo(f"{multiply(database, events):,} events")
