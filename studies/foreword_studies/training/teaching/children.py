"""The server's side of teaching's child processes."""

import asyncio
from typing import TypeVar

import msgspec

from foreword.services import Services
from foreword.text.document import Document
from foreword_studies import workers

T = TypeVar("T")
TURNS = asyncio.Semaphore(2)
"""Each child may load a model, so more of them wait."""


async def worked_out(module: str, job: object, shape: type[T], purpose: str) -> T:
    async with TURNS:
        tables = await workers.ask_once(module, job, purpose)
    return msgspec.json.decode(tables["answer"], type=shape)


async def model_folder(services: Services, person: str, job: Document) -> str:
    """That of the model which serves this document. Empty if none is installed."""
    await services.lineup.settled()
    pool, pinned = services.models, services.serving(person, job).model
    name = pool.choose(*job.languages, pinned, start=False).name
    if not (name and (card := pool.card(name)) and card.kind == job.kind):
        return ""
    return str(pool.folder(name))
