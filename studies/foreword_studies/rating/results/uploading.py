"""An upload of ratings on the server: a child process reads it, and one transaction stores it."""

import asyncio
from typing import Literal

import msgspec
from msgspec import Struct

from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.rating.rounds.finding import check_room
from foreword_studies.store import results
from foreword_studies.store.rating_tables import Round
from foreword_studies.workers import ask_once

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
        tables = await ask_once("foreword_studies.rating.results.uploads", upload, "uploads")
    return tables, msgspec.json.decode(tables.pop(NOTES))


async def store(fieldwork: Fieldwork, tables: dict[str, str]) -> None:
    async with fieldwork.rating_lock:
        await check_room(fieldwork)
        await fieldwork.services.writer.run(results.add_uploaded, tables)
