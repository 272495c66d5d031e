"""Foreword against its peers, side by side."""

import asyncio
import os
import re
import tempfile
import timeit
from functools import partial
from pathlib import Path

import click

from foreword_models.engines.vocabulary import read_splitter
from tests.benchmarks import texts
from tests.benchmarks.jobs import load_memory
from tests.benchmarks.runs import scratch_server, with_foreword, with_peer
from tests.support.models import SMOLLM, T5, checkpoint, installed_models, stock_conversion

FILES = click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
SCOPE = click.option("--scope", default="phrase")
ALONE = click.option("--alone", is_flag=True, help="Leave the peers out.")
TUNING = click.option("--tuning", is_flag=True, help="Use the first half of the text.")
EVERYTHING = click.option(
    "--everything", is_flag=True, help="Also as people have it: learning, and the default scope."
)
THREADS = sorted({1, min(2, os.cpu_count()), min(4, os.cpu_count())})
RATIOS = ("median ms", "p95 ms", "CPU ms a character")
INMT_SENTENCES = 2


@click.command()
@FILES
@click.option("--sentences", default=16)
@click.option("--units", default=0, help="Load a memory of this size first.")
@SCOPE
@ALONE
@TUNING
@EVERYTHING
def translation(files, sentences, units, scope, alone, tuning, everything):
    """FILES: English and French, a sentence on each line."""
    from tests.benchmarks.stock_peer import InmtPeer, StockPeer

    tasks = texts.translation_tasks(sentences, files, tuning)
    ours = run_foreword(tasks, T5, units, scope=scope)
    others = {"All on": run_foreword(tasks, T5, units, learn=True)} if everything else {}
    if alone:
        return report(ours, {}, others)
    folder = stock_conversion(T5)
    peers = {f"stock, {n} thread(s)": with_peer(StockPeer(folder, n), tasks) for n in THREADS}
    inmt = with_peer(InmtPeer(folder, THREADS[-1]), tasks[:INMT_SENTENCES])
    return report(ours, peers, others | {f"INMT, {INMT_SENTENCES} sentences": inmt})


@click.command()
@FILES
@click.option("--passages", default=6)
@click.option("--model", default=SMOLLM)
@SCOPE
@ALONE
@TUNING
@EVERYTHING
def writing(files, passages, model, scope, alone, tuning, everything):
    """FILES: English prose."""
    tasks = texts.writing_tasks(passages, files, tuning)
    ours = run_foreword(tasks, model, scope=scope)
    others = {"All on": run_foreword(tasks, model, learn=True)} if everything else {}
    if alone:
        return report(ours, {}, others)
    from tests.benchmarks.llama_peer import LlamaPeer, write_gguf

    with tempfile.TemporaryDirectory() as folder:
        write_gguf(checkpoint(model), weights := Path(folder) / "model.gguf")
        peers = {
            f"llama.cpp, {n} thread(s)": with_peer(LlamaPeer(weights, n), tasks) for n in THREADS
        }
    return report(ours, peers, others)


def run_foreword(tasks, model, units=0, **assist):
    with scratch_server(model) as server:
        if units:
            load_memory(server, units, [task.source for task in tasks])
        run = asyncio.run(with_foreword(server, tasks, model=model, **assist))
        metrics = server.http.get("/metrics").text
    in_model = float(re.search(r"^foreword_model_seconds_total (.*)", metrics, re.M)[1])
    in_model, whole = (1000 * seconds / len(run.first) for seconds in (in_model, run.cpu))
    print(
        f"{assist}: a key takes {whole:.1f} ms of CPU, and {in_model:.1f} ms in model calls. "
        f"A bare step takes {_step_ms(model, tasks[0]):.1f} ms."
    )
    return run


def _step_ms(model, task):
    """What one more token costs in a stock call on one thread."""
    import ctranslate2

    folder = installed_models(model).folder(model)
    tokens = read_splitter(folder, "source")(task.source or task.text)[:128]
    if task.source:
        engine = ctranslate2.Translator(str(folder), intra_threads=1).translate_batch
        lengths = ("min_decoding_length", "max_decoding_length")
    else:
        generate = ctranslate2.Generator(str(folder), intra_threads=1).generate_batch
        engine = partial(generate, include_prompt_in_result=False)
        lengths = ("min_length", "max_length")

    def seconds(steps):
        call = partial(engine, [tokens], beam_size=1, **dict.fromkeys(lengths, steps))
        return min(timeit.repeat(call, number=1, repeat=3))

    return 1000 * (seconds(21) - seconds(1)) / 20


def report(ours, peers, others=None):
    columns = {
        name: run.figures() for name, run in {"Foreword": ours, **peers, **(others or {})}.items()
    }
    print("| |", " | ".join(columns), "|")
    for figure in columns["Foreword"]:
        print(f"| {figure} |", " | ".join(f"{run[figure]:.2f}" for run in columns.values()), "|")
    if not peers:
        return
    print("\nAgainst the peer's best thread count for each figure:")
    for figure in RATIOS:
        best = min(columns[name][figure] for name in peers)
        print(f"  {figure}: {best / columns['Foreword'][figure]:.1f}x lower")
    saved, theirs = ours.tally.keys_saved, max(run.tally.keys_saved for run in peers.values())
    print(f"  keys saved: {100 * (saved - theirs):+.1f} points, {saved / theirs:.2f}x")
