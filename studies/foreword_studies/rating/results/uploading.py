"""An upload of ratings on the server: a child process reads it, and one transaction stores it."""

import asyncio
from typing import Literal

import msgspec
from msgspec import Struct

from foreword.errors import BadInputError
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.rating.rounds.limits import ROUNDS
from foreword_studies.store import records, results
from foreword_studies.store.analysed import PROBLEM
from foreword_studies.store.rating_tables import Round
from foreword_studies.workers import ask, worker

Kind = Literal["categories", "scales", "pairwise", "mqm"]
RATINGS = 250_000
NOTES = "notes"
"""Among the child's tables, what it has to say of the file."""
_one_at_a_time = asyncio.Lock()


class Upload(Struct):
    round: Round
    """Its scheme is for the file to decide."""
    kind: Kind | None
    data: bytes
    truth: bytes | None = None


async def read(upload: Upload) -> tuple[dict[str, str], list[str]]:
    """The new round's tables as JSON, and remarks on the file."""
    async with _one_at_a_time:
        with worker("foreword_studies.rating.results.uploads") as child:
            line = msgspec.json.encode(upload) + b"\n"
            tables = await asyncio.to_thread(ask, child, line, "the file's ratings")
    if PROBLEM in tables:
        raise BadInputError(msgspec.json.decode(tables[PROBLEM]))
    return tables, msgspec.json.decode(tables.pop(NOTES))


async def store(fieldwork: Fieldwork, tables: dict[str, str]) -> None:
    writer = fieldwork.services.writer
    async with fieldwork.rating_lock:
        if len(await writer.read(records.load, Round)) >= ROUNDS:
            raise BadInputError(f"A study may have {ROUNDS} rounds. Delete one.")
        await writer.run(results.add_uploaded, tables)
