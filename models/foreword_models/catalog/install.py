"""Putting a model on the shelf.

A server runs this module as a child process, which reports in lines of JSON: conversion holds
the interpreter for seconds and needs several times the model's size in memory.
"""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path

from filelock import FileLock

from foreword_models.catalog import checksums, opus
from foreword_models.catalog.card import Card
from foreword_models.catalog.shelf import Shelf
from foreword_models.errors import HubRefusalError, ModelError
from foreword_models.processes import lower_priority

Report = Callable[[str, int], None]
"""Takes the stage (`downloading` or `converting`) and the percentage downloaded."""


def install(
    shelf: Shelf, name: str, report: Report, folder: Path | None = None, pairs: Sequence[str] = ()
) -> Card:
    """Install `name` from a folder or else from the hub, unless it is there already."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Read when the hub's client is imported.
    from foreword_models.catalog.convert import convert
    from foreword_models.catalog.describe import describe
    from foreword_models.catalog.download import download

    bench = shelf.workbench(name)
    bench.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{bench}.lock"):
        if shelf.has(name):
            checksums.verify(shelf.folder(name), name)
        else:
            source, converted = folder or bench / "download", bench / "converted"
            shutil.rmtree(converted, ignore_errors=True)
            try:
                commit = None
                if folder is None:
                    commit = download(
                        name, source, lambda done, due: report("downloading", 100 * done // due)
                    )
                report("converting", 100)
                convert(source, converted)
                revision = commit or _digest(converted / "model.bin")
                _finish(converted, describe(converted, source, name, revision, pairs))
            except HubRefusalError as error:
                shutil.rmtree(bench, ignore_errors=True)
                if not opus.is_opus(name):
                    raise ModelError(f"Cannot install {name}. {error}") from error
                shelf.note_refusal(name, problem := f"The hub refused {name} ({error.status}).")
                raise ModelError(problem) from error
            except Exception as error:  # Damaged files fail in the readers of four libraries.
                raise ModelError(f"Cannot install {name}. {error}") from error
            _flush(converted)
            converted.rename(shelf.folder(name))
        shelf.forget_refusal(name)
        shutil.rmtree(bench, ignore_errors=True)
    return Card.read(shelf.folder(name))


def _finish(folder: Path, card: Card) -> None:
    """Loading it shows now, and not at first use, if something is missing."""
    from foreword_models.engines.embedder import Embedder
    from foreword_models.engines.loading import load_engine
    from foreword_models.engines.whisper import WhisperEngine
    from foreword_models.prediction.lexicon import write_lexicon

    if card.kind == "speech":
        WhisperEngine(folder)
    elif card.kind == "embedding":
        Embedder(folder)
    else:
        engine = load_engine(folder, card)
        engine.close()
        if card.kind == "writing":
            write_lexicon(folder, engine.vocabulary)
    card.write(folder)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _flush(folder: Path) -> None:
    """Make sure that a power cut after the rename cannot leave empty files on the shelf."""
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def _report_to_parent(stage: str, percent: int) -> None:
    print(json.dumps({"stage": stage, "percent": percent}), file=sys.__stdout__, flush=True)


if __name__ == "__main__":
    lower_priority()
    try:
        with redirect_stdout(sys.stderr):  # Libraries print, and the parent expects only JSON.
            install(Shelf(Path(sys.argv[1])), sys.argv[2], _report_to_parent, pairs=sys.argv[3:])
    except (ModelError, OSError) as failure:
        print(json.dumps({"stage": "failed", "problem": str(failure)}), flush=True)
        sys.exit(1)
