"""Single uses of a model, on the scheduler's workers."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from foreword_models.engines.scheduler import Job
from foreword_models.errors import ModelError
from foreword_models.prediction.model import Model

T = TypeVar("T")


async def run_errand(model: Model, function: Callable[[], T], live: bool) -> T:
    """Unless it is `live`, it waits for every typist. Cancelled before it starts, it never runs."""
    result: Future[T] = Future()

    def work(_: Job) -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(function())
            except Exception as error:
                result.set_exception(ModelError(f"{model.engine.card.name} failed: {error}"))
                raise

    model.scheduler.submit(Job(work, live))
    return await asyncio.wrap_future(result)
