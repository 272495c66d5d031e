"""Foreword against its peers, side by side."""

import asyncio
import os
import tempfile
from pathlib import Path

import click

from tests.benchmarks import texts
from tests.benchmarks.jobs import load_memory
from tests.benchmarks.runs import scratch_server, with_foreword, with_peer
from tests.support.models import SMOLLM, T5, checkpoint, stock_conversion

FILES = click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
SCOPE = click.option("--scope", default="phrase")
ALONE = click.option("--alone", is_flag=True, help="Leave the peers out.")
TUNING = click.option("--tuning", is_flag=True, help="Use the first half of the text.")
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
def translation(files, sentences, units, scope, alone, tuning):
    """FILES: English and French, a sentence on each line."""
    from tests.benchmarks.stock_peer import InmtPeer, StockPeer

    tasks = texts.translation_tasks(sentences, files, tuning)
    ours = run_foreword(tasks, T5, scope, units)
    if alone:
        return report(ours, {})
    folder = stock_conversion(T5)
    peers = {f"stock, {n} thread(s)": with_peer(StockPeer(folder, n), tasks) for n in THREADS}
    inmt = with_peer(InmtPeer(folder, THREADS[-1]), tasks[:INMT_SENTENCES])
    return report(ours, peers, {f"INMT, {INMT_SENTENCES} sentences": inmt})


@click.command()
@FILES
@click.option("--passages", default=6)
@click.option("--model", default=SMOLLM)
@SCOPE
@ALONE
@TUNING
def writing(files, passages, model, scope, alone, tuning):
    """FILES: English prose."""
    tasks = texts.writing_tasks(passages, files, tuning)
    ours = run_foreword(tasks, model, scope)
    if alone:
        return report(ours, {})
    from tests.benchmarks.llama_peer import LlamaPeer, write_gguf

    with tempfile.TemporaryDirectory() as folder:
        write_gguf(checkpoint(model), weights := Path(folder) / "model.gguf")
        peers = {
            f"llama.cpp, {n} thread(s)": with_peer(LlamaPeer(weights, n), tasks) for n in THREADS
        }
    return report(ours, peers)


def run_foreword(tasks, model, scope, units=0):
    with scratch_server(model) as server:
        if units:
            load_memory(server, units, [task.source for task in tasks])
        return asyncio.run(with_foreword(server, tasks, model=model, scope=scope))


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
