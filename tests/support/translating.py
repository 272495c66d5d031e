"""The real translation model, for tests of what is built on its alignments."""

import os
from contextlib import contextmanager
from unittest.mock import patch

from foreword_models.engines.device import COMPUTE_TYPE
from foreword_models.engines.scheduler import Scheduler
from foreword_models.prediction.model import Model


def in_float32():
    """For tests of a model's very words. In int8, those differ from one processor to another."""
    return patch.dict(os.environ, {COMPUTE_TYPE: "float32"})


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
