"""The child process that writes an export, as one archive in its working folder."""

import zipfile
from pathlib import Path, PurePosixPath

from foreword.meanings import meaning
from foreword.spreadsheets import to_csv
from foreword.store import workshop
from foreword.store.snapshots import TEAM_TABLES
from foreword.store.workshop import Connection
from foreword_studies.exporting import readme
from foreword_studies.exporting.censoring import Censor
from foreword_studies.exporting.decisions import CONSULTED, DETAILS, PUBLISHED, WITHHELD_VIEWS
from foreword_studies.exporting.orders import ARCHIVE, Order
from foreword_studies.store import exports, publishing
from foreword_studies.store.exports import Written

DATABASE = Path("study.duckdb")
HEADINGS = ("table", "column", "type", "meaning")
BLOCK_BYTES = 2**20


def pack(db: Connection, order: Order) -> bytes:
    wanted = order.wanted
    if wanted.public:
        Censor(db, order.recruiter_ids).redact()
        columns = {name: each.published for name, each in (PUBLISHED | CONSULTED).items()}
        publishing.keep_only(db, columns, DETAILS)
    elif wanted.recruitment_ids:
        exports.add_recruits(db, order.recruiter_ids)
    method = zipfile.ZIP_DEFLATED if wanted.compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(ARCHIVE, "w", method, compresslevel=1) as archive:
        tables = _add_tables(db, order, archive)
        _add_study(db, order, archive)
        lost = _add_audio(db, order, archive) if wanted.audio else []
        if "csv" in wanted.formats:
            archive.writestr("read.R", Path(__file__).with_name("read.R").read_bytes())
        archive.writestr("dictionary.csv", to_csv([HEADINGS, *_dictionary(tables)]))
        archive.writestr("README.md", readme.text(db, order, tables, archive.namelist(), lost))
    return b""


def _add_tables(db: Connection, order: Order, archive: zipfile.ZipFile) -> list[Written]:
    copy, tables, is_public = exports.Copy(db, DATABASE), [], order.wanted.public
    writers = {"parquet": copy.to_parquet, "csv": copy.to_csv}
    for name, is_view in exports.relations(db).items():
        if name in TEAM_TABLES:
            continue
        if is_public and (name in WITHHELD_VIEWS if is_view else name not in PUBLISHED):
            continue
        table = copy.add(name, _withheld(db, name) if is_public else ())
        if is_public and is_view and not table.rows:  # Most are made of tables that are withheld.
            copy.drop(name)
            continue
        tables.append(table)
        for format in writers.keys() & order.wanted.formats:
            writers[format](table, path := Path(f"table.{format}"))
            _move(path, archive, f"{format}/{name}.{format}")
    if "duckdb" in order.wanted.formats:
        copy.describe(_dictionary(tables))
        copy.close()
        _move(DATABASE, archive, DATABASE.name)
    return tables


def _withheld(db: Connection, name: str) -> set[str]:
    decision = PUBLISHED.get("participants" if name == "counted_participants" else name)
    return set(exports.columns_of(db, name)) - set(decision.published) if decision else set()


def _move(path: Path, archive: zipfile.ZipFile, name: str) -> None:
    archive.write(path, name)
    path.unlink()


def _add_study(db: Connection, order: Order, archive: zipfile.ZipFile) -> None:
    files = list(order.files)
    for version, file_name, toml, definition, _ in exports.versions(db):
        files.append((version, "definition.json", definition.encode()))
        if file_name and toml:
            files.append((version, file_name, toml.encode()))
    for version, name, data in files:
        parts = PurePosixPath(name.replace("\\", "/")).parts
        inside = "/".join(part for part in parts if part.strip("./"))
        archive.writestr(f"study/version-{version}/{inside}", data)


def _add_audio(db: Connection, order: Order, archive: zipfile.ZipFile) -> list[str]:
    """Each is as long as its row says, though its file may be growing. Returns those not found."""
    lost = []
    for person, label, number, samples in exports.recordings(db):
        from foreword_studies.speech import tape

        name = f"audio/{label}-{number}.wav"
        path = Path(order.sound_folders.get(person, person)) / f"{number}.wav"
        if not path.is_file():
            lost.append(name)
            continue
        with path.open("rb") as sound, archive.open(name, "w") as entry:
            entry.write(tape.header(samples))
            sound.seek(tape.HEADER_BYTES)
            while block := sound.read(min(BLOCK_BYTES, tape.offset_of(samples) - sound.tell())):
                entry.write(block)
    return lost


def _dictionary(tables: list[Written]) -> list[tuple[str, str, str, str]]:
    return [
        (table.name, column, type, meaning(table.name).of(column))
        for table in tables
        for column, type in table.types.items()
    ]


if __name__ == "__main__":
    workshop.serve(Order, pack)
