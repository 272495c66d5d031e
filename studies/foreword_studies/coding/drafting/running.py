"""The server's side of drafting: one draft at a time, and how far each has come."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import msgspec

from foreword.clock import real_now
from foreword.errors import BadInputError, ForewordError, StorageError
from foreword.services import Services
from foreword_models.errors import ModelError
from foreword_studies.coding.drafting.errand import News
from foreword_studies.store.coding import drafts
from foreword_studies.workers import Worker, worker

logger = logging.getLogger(__name__)
STOPPED = "The process that drafts stopped. Is memory short? The server's log may say why."


@dataclass
class Job:
    news: News = field(default_factory=lambda: News("waiting"))
    task: asyncio.Task[None] | None = None

    @property
    def is_running(self) -> bool:
        return self.news.stage not in ("done", "failed")


JOBS: WeakKeyDictionary[Services, Job] = WeakKeyDictionary()
"""Each study's latest, since the server started."""
_one_at_a_time = asyncio.Lock()


async def start(services: Services, sources: list[str], model: str, themes: int | None) -> Job:
    await services.writer.read(drafts.unsettled, sources)  # Refuses too few or too many now.
    if (earlier := JOBS.get(services)) and earlier.is_running:
        raise BadInputError("A draft is being made already. Wait for it, or stop it.")
    job = JOBS[services] = Job()
    job.task = asyncio.create_task(_run(services, job, sources, model, themes))
    return job


def stop(services: Services) -> None:
    if (job := JOBS.pop(services, None)) and job.task:
        job.task.cancel()


async def _run(
    services: Services, job: Job, sources: list[str], model: str, themes: int | None
) -> None:
    try:
        async with _one_at_a_time:
            read = await services.writer.read(drafts.unsettled, sources)
            remarks, shelf = msgspec.Raw(read), str(services.models.shelf.root)
            errand = {"shelf": shelf, "model": model, "themes": themes, "remarks": remarks}
            with worker("foreword_studies.coding.drafting.worker") as child:
                tables = await asyncio.to_thread(_follow, child, msgspec.json.encode(errand), job)
            await services.writer.run(drafts.replace, read, tables, real_now())
        job.news = News("done", 100)
    except (ForewordError, ModelError) as error:
        job.news = News("failed", problem=str(error))
    except Exception:  # The page must not wait for ever.
        logger.exception("A draft of a codebook failed.")
        job.news = News("failed", problem=STOPPED)
    finally:
        job.task = None


def _follow(child: Worker, errand: bytes, job: Job) -> dict[str, str]:
    assert child.stdin
    assert child.stdout
    with suppress(OSError, ValueError):  # Which covers a closed pipe, and an answer cut short.
        child.stdin.write(errand + b"\n")
        child.stdin.flush()
        for line in child.stdout:
            news = msgspec.json.decode(line, type=News)
            if news.problem:
                raise ModelError(news.problem)
            job.news = News(news.stage, news.percent)
            if news.tables is not None:
                return news.tables
    raise StorageError(STOPPED)
