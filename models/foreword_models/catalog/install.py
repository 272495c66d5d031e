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
from pathlib import Path

import psutil
from filelock import FileLock

from foreword_models.catalog import opus
from foreword_models.catalog.card import T5_PROMPTS, Card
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
    from foreword_models.catalog.download import download

    bench = shelf.workbench(name)
    bench.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{bench}.lock"):
        if not shelf.has(name):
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
                _describe(converted, name, commit, pairs).write(converted)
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


def _describe(folder: Path, name: str, commit: str | None, pairs: Sequence[str]) -> Card:
    from foreword_models.engines.engine import read_config
    from foreword_models.engines.loading import load_engine
    from foreword_models.engines.vocabulary import read_vocabulary
    from foreword_models.prediction.lexicon import write_lexicon

    if commit is None:
        with (folder / "model.bin").open("rb") as weights:
            commit = hashlib.file_digest(weights, "sha256").hexdigest()
    if any(folder.glob("vocabulary.*")):
        card = Card(name, "writing", commit)
        write_lexicon(folder, read_vocabulary(folder))
    else:
        is_t5 = "<extra_id_0>" in read_vocabulary(folder).tokens
        known = T5_PROMPTS if is_t5 else {}
        prompts = {pair: known.get(pair, "") for pair in pairs or known}
        if not prompts:
            raise ModelError("It translates, so name its languages, as in --pair en-fr.")
        card = Card(name, "translation", commit, prompts, read_config(folder).get("aligns", False))
    load_engine(folder, card).close()
    return card


def _flush(folder: Path) -> None:
    """Make sure that a power cut after the rename cannot leave empty files on the shelf."""
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def _report_to_parent(stage: str, percent: int) -> None:
    print(json.dumps({"stage": stage, "percent": percent}), flush=True)


if __name__ == "__main__":
    lower_priority(psutil.Process())
    try:
        install(Shelf(Path(sys.argv[1])), sys.argv[2], _report_to_parent)
    except (ModelError, OSError) as failure:
        print(json.dumps({"stage": "failed", "problem": str(failure)}), flush=True)
        sys.exit(1)
