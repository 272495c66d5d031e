"""The real translation model, for tests of what is built on its alignments."""

from contextlib import contextmanager

from foreword_models.engines.scheduler import Scheduler
from foreword_models.prediction.model import Model


@contextmanager
def loaded(folder):
    scheduler = Scheduler(1)
    model = Model.load(folder, scheduler)
    try:
        yield model
    finally:
        scheduler.close()
        model.engine.close()


@contextmanager
def spied(engine, method):
    """Collects the arguments of each call."""
    original, calls = getattr(engine, method), []
    setattr(engine, method, lambda *arguments: calls.append(arguments) or original(*arguments))
    try:
        yield calls
    finally:
        delattr(engine, method)
