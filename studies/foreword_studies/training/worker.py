"""A run's child process: it trains, converts, and takes the model to the gate.

Each stage leaves its result in the work folder, and is skipped if that is there.
"""

import asyncio
import os
import shutil
import signal
import sys
import threading
from pathlib import Path

import msgspec
from filelock import FileLock

from foreword.errors import BadInputError, ForewordError
from foreword_models.catalog.card import Card
from foreword_models.catalog.install import install
from foreword_models.catalog.shelf import Shelf
from foreword_models.errors import ModelError
from foreword_studies.training.curve import curve_of
from foreword_studies.training.example import Place, place_of
from foreword_studies.training.fitting.original import original_checkpoint
from foreword_studies.training.fitting.recipe import ADAPTER
from foreword_studies.training.gate import Gate
from foreword_studies.training.gathering.gathered import without
from foreword_studies.training.general.sampling import sampled
from foreword_studies.training.job import JOB, LEARNED, MODEL, Job
from foreword_studies.training.keys import Text, places_corrected
from foreword_studies.training.progress import Reporter, read_if_whole, write_whole
from foreword_studies.training.verdict import Verdict
from foreword_studies.workers import PROBLEM, serve


def carry_out(work: Path) -> Verdict:
    job, report = msgspec.json.decode((work / JOB).read_bytes(), type=Job), Reporter(work)
    if not (work / MODEL).exists():
        job = _without_held_out(job)
        _convert(job, _train(job, work, report), work)
    shutil.rmtree(work / "fitting", ignore_errors=True)
    return _judge(job, work, report)


def _without_held_out(job: Job) -> Job:
    examples = without(job.examples, job.held_out)
    if not (job.edit or any(each.kind == "text" and each.weight for each in examples)):
        raise BadInputError(
            "The texts repeat each other so much that none is left to train on, once some are "
            "held out. Discard this run, and try again when there is more."
        )
    return msgspec.structs.replace(job, examples=examples)


def _train(job: Job, work: Path, report: Reporter) -> Path:
    base, fitting = Path(job.base), work / "fitting"
    checkpoint = original_checkpoint(base, lambda _, percent: report("downloading", percent, 100))
    report("starting")
    languages = job.source_lang or None, job.target_lang or None
    if job.edit is None:
        from foreword_studies.training.fitting.fit import fit

        return fit(checkpoint, base, languages, job.examples, job.recipe, fitting, report.step)
    from foreword_studies.training.fitting.edit import edit

    parent = None if job.in_use == job.base else Path(job.in_use) / ADAPTER
    if parent and not parent.exists():
        raise ModelError("The model that this was to correct is gone. Discard this run.")
    given = job.examples, job.edit.others, fitting, report.step
    return edit(checkpoint, base, languages, *given, parent=parent, threads=job.recipe.threads)


def _convert(job: Job, merged: Path, work: Path) -> None:
    base, bench = Card.read(Path(job.base)), Shelf(work / "fitting" / "shelf")
    made = install(bench, base.name, lambda *_: None, merged, list(base.prompts))
    folder = bench.folder(base.name)
    msgspec.structs.replace(base, revision=made.revision, aligns=made.aligns).write(folder)
    shutil.copyfile(work / "fitting" / ADAPTER, folder / ADAPTER)
    learned = {place_of(example) for example in job.examples}
    if job.edit:
        learned |= read_if_whole(Path(job.in_use) / LEARNED, set[Place]) or set()
    write_whole(folder / LEARNED, sorted(learned))
    folder.rename(work / MODEL)


def _judge(job: Job, work: Path, report: Reporter) -> Verdict:
    new, base, in_use = work / MODEL, Path(job.base), Path(job.in_use)
    if not in_use.exists():  # It has been retired since the run began.
        in_use = base
    languages, general = (job.source_lang, job.target_lang), job.general
    if is_models := not all(text.text for text in general):
        path = work / "general.json"
        general = read_if_whole(path, list[Text]) or list(sampled(base, general, *languages))
        write_whole(path, general)
    gate = Gate(new, languages, work, lambda done, total: report("trying", done, total))
    found = gate.judge((in_use, job.theirs), (base, general))
    corrected, before, curve = None, 0, curve_of(report.progress.losses, 0)
    if job.edit:
        trial = job.edit.trial
        before, now = (asyncio.run(places_corrected(it, trial, *languages)) for it in (in_use, new))
        corrected = now, len(trial)
    return Verdict(
        found.get("theirs"),
        found["general"],
        is_models,
        job.by_document,
        corrected,
        before,
        (curve.first, curve.last) if curve else None,
    )


def _answer(folder: str) -> dict[str, object]:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        # The child of a server that was killed may not have noticed yet.
        with FileLock(Path(folder) / "lock"):
            return {"verdict": carry_out(Path(folder))}
    except (ForewordError, ModelError) as error:
        return {PROBLEM: str(error)}
    except OSError as error:
        return {PROBLEM: f"{error}. Check the free disk space, and resume."}


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the server too, which ends it.
    serve(str, _answer)
