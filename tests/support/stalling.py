"""A server with one worker, whose translation model stands still or fails when a test says so."""

import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.client import Client
from tests.support.models import T5
from tests.support.server import Server, eventually


def stalling_server(folder, shelf):
    settings = {"FOREWORD_WORKERS": "1", "FOREWORD_SHED_LOAD": "true"}
    root = Path(__file__).parents[2]
    start = f"import sys; sys.path.append({str(root)!r}); import {__name__} as it; it.main()"
    return Server(folder / "data", shelf.root, (sys.executable, "-c", start), **settings)


@contextmanager
def flagged(server, name):
    (flag := server.data.parent / name).touch()
    try:
        yield
    finally:
        flag.unlink()


@contextmanager
def overloaded(server):
    """Another document has the only worker."""
    with flagged(server, "stall"), Client(server, server.create(["Wait."], model=T5)) as other:
        other.caret(0)
        eventually((stalled := server.data.parent / "stalled").exists)
        yield
    eventually(lambda: not stalled.exists())


def main():
    import runpy

    sys.modules["torch"] = None
    from foreword_models.engines.translator import TranslatorEngine
    from foreword_models.errors import ModelError

    decode = TranslatorEngine.decode

    def stalling(*arguments):
        if Path("fail").exists():
            raise ModelError("The model has gone.")
        while Path("stall").exists():
            Path("stalled").touch()
            time.sleep(0.02)
        Path("stalled").unlink(missing_ok=True)
        decode(*arguments)

    TranslatorEngine.decode = stalling
    runpy.run_module("foreword", run_name="__main__")
