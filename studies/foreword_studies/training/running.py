"""The server's side of a run. Only one goes on at a time, and its whole state is on disk."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Literal

import msgspec

from foreword.errors import BadInputError, ForewordError, StorageError
from foreword.services import Services
from foreword.trained import making
from foreword.trained.records import Version
from foreword_models.catalog.card import CARD_FILE, Card
from foreword_studies import workers
from foreword_studies.training.job import JOB, MODEL, Job
from foreword_studies.training.progress import (
    Progress,
    read_if_whole,
    read_progress,
    write_whole,
)
from foreword_studies.training.verdict import Verdict

logger = logging.getLogger(__name__)
WORKER = "foreword_studies.training.worker"
PROBLEM_FILE = "problem.json"
DIED = "The training process ended. It may have run out of memory; the server's log may say."
_concluding: set[str] = set()
"""Runs whose verdict is being stored. It is too late to stop them."""


class Run(msgspec.Struct):
    id: str
    name: str
    state: Literal["running", "stopped", "failed", "offered", "refused", "retired"]
    pair: str
    progress: Progress | None = None
    news: str = ""
    """One line, on the progress or on why it ended."""
    findings: list[str] = []
    figures: object = None


def run_of(services: Services, version: Version) -> Run:
    known = version.id, version.name
    if version.state != "training":
        news = " ".join(version.objections)
        if version.retired_because:
            news = f"It was retired, because {version.retired_because}."
        more = version.findings, version.figures
        return Run(*known, version.state, version.pair, None, news, *more)
    work = services.trained.work(version.name)
    progress = read_progress(work)
    if _is_running(services, version.name):
        return Run(*known, "running", version.pair, progress, progress.line)
    progress.seconds_left = None
    problem = read_if_whole(work / PROBLEM_FILE, str)
    state: Literal["failed", "stopped"] = "failed" if problem else "stopped"
    return Run(*known, state, version.pair, progress, problem or progress.line)


def check_free(services: Services) -> None:
    if any(keeper.workers for keeper in services.lineup.keepers):
        raise BadInputError(
            "A model is being trained on this server, which trains one at a time. "
            "Try again when it is done."
        )


async def launch(services: Services, name: str, prepare: Callable[[], Awaitable[Job]]) -> None:
    """Returns once the job is on disk. If it cannot be made, no trace of the run is left."""
    work, is_ready = services.trained.work(name), asyncio.Event()

    async def whole() -> None:
        await asyncio.to_thread(write_whole, work / JOB, await prepare())
        is_ready.set()
        await _carry_on(services, name)

    try:
        check_free(services)
        task = asyncio.create_task(whole())
        task.add_done_callback(lambda _: is_ready.set())
        making.guard(services, name, task)
        await is_ready.wait()
        if task.cancelled():
            raise BadInputError("The run was stopped before it began, or its text was deleted.")
        if task.done():
            task.result()
    except Exception:
        await making.discard(services, name)
        raise


async def resume(services: Services, version: Version) -> None:
    name, work = version.name, services.trained.work(version.name)
    if version.state != "training":
        raise BadInputError("This run has ended, so there is nothing to resume.")
    if _is_running(services, name):
        return
    check_free(services)
    if not (work / JOB).exists():
        await making.discard(services, name)
        raise BadInputError("This run was cut off before it began. Start a new one.")
    if problem := _lost_base(services, name):
        raise BadInputError(problem)
    (work / PROBLEM_FILE).unlink(missing_ok=True)
    making.guard(services, name, asyncio.create_task(_carry_on(services, name)))


async def stop(services: Services, version: Version) -> None:
    if task := services.trained.workers.get(version.name):
        if version.name not in _concluding:
            task.cancel()
        await asyncio.wait([task])


def _lost_base(services: Services, name: str) -> str:
    """`foreword models remove` takes it from the disk, and tells no server."""
    if version := services.lineup.find(name):
        base = read_if_whole(services.models.shelf.folder(version.base) / CARD_FILE, Card)
        if not base or base.revision != version.base_revision:
            return f"{version.base} has been removed or changed. Add it again, or discard this run."
    return ""


def _is_running(services: Services, name: str) -> bool:
    return name in services.trained.workers or name in _concluding


async def _carry_on(services: Services, name: str) -> None:
    work = services.trained.work(name)
    try:
        verdict = await _in_child(work, services.settings.train_when_idle)
        _concluding.add(name)
        if verdict.objections:
            await making.refuse(services, name, verdict, verdict.findings, verdict.objections)
        else:
            await making.offer(services, name, work / MODEL, verdict, verdict.findings)
    except (ForewordError, OSError) as error:
        logger.warning("Training %s has failed. %s", name, error)
        if work.exists():
            write_whole(work / PROBLEM_FILE, _lost_base(services, name) or str(error))
    finally:
        _concluding.discard(name)


async def _in_child(work: Path, when_idle: bool) -> Verdict:
    line = msgspec.json.encode(str(work)) + b"\n"
    with workers.worker(WORKER, is_ahead=when_idle) as child:
        try:
            answer = await asyncio.to_thread(workers.ask, child, line, "a model")
        except StorageError:
            raise StorageError(DIED) from None
        finally:
            child.kill()
            await asyncio.to_thread(child.wait)
    if workers.PROBLEM in answer:
        raise BadInputError(msgspec.json.decode(answer[workers.PROBLEM]))
    return msgspec.json.decode(answer["verdict"], type=Verdict)
