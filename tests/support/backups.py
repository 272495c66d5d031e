"""The kept data folders of each format, and ways to see that a folder has not changed."""

import hashlib
import json
import tarfile

import duckdb

from tests.backups.make_format import FORMATS

KEPT = sorted(path.name.removesuffix(".tar.xz") for path in FORMATS.glob("*.tar.xz"))


def unpack(version, folder):
    """Makes `folder`/data, and returns the facts that were noted when it was made."""
    with tarfile.open(FORMATS / f"{version}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return json.loads((folder / "facts.json").read_text())


def fingerprint(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_dir()
        or hashlib.sha256(path.read_bytes()).digest()
        for path in folder.rglob("*")
        if path.name != "lock"
    }


def holds(folder, text):
    return any(text.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())


def tables_of(file):
    """Each column's values, by table and column."""
    with duckdb.connect(file, read_only=True) as db:
        found = {}
        for (table,) in db.execute("SELECT table_name FROM duckdb_tables()").fetchall():
            rows = db.execute(f"FROM {table}").fetchall()
            for place, (column, *_) in enumerate(db.description):
                found[table, column] = [row[place] for row in rows]
        return found
