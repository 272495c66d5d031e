"""Single uses of a model, on the scheduler's workers."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from foreword_models.engines.scheduler import Job
from foreword_models.errors import ModelError
from foreword_models.prediction.model import Model

T = TypeVar("T")


async def run_errand(model: Model, function: Callable[[], T], live: bool) -> T:
    """Unless it is `live`, keys go before it. Cancelled before it starts, it never runs."""
    return await _run(model, lambda _: function(), live)


async def run_stoppable(model: Model, function: Callable[[Callable[[], bool]], T]) -> T:
    """An errand that lets keys go first, and asks between its steps whether it must stop.

    It must when it is cancelled, and when a typist needs its worker.
    """
    return await _run(model, lambda job: function(partial(model.scheduler.must_stop, job)), False)


async def _run(model: Model, function: Callable[[Job], T], live: bool) -> T:
    result: Future[T] = Future()

    def work(job: Job) -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(function(job))
            except Exception as error:
                result.set_exception(ModelError(f"{model.engine.card.name} failed: {error}"))
                raise

    model.scheduler.submit(job := Job(work, live, is_errand=True))
    try:
        return await asyncio.wrap_future(result)
    finally:
        job.cancelled = True
