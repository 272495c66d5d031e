"""Importance maps of the real T5, against simulated raters and cues of known sway."""

import time

import click
import numpy as np

from foreword_models.catalog.card import Card
from foreword_models.engines.loading import load_engine
from tests.support.analysed import falls_of, importance_tables
from tests.support.cues import CASES, marked, sway
from tests.support.models import T5, installed_models

USED, IGNORED = 2.0, 0.5
"""In log odds: the least sway of a cue that the model uses, and the most of one that it ignores."""


@click.command()
@click.option("--raters", default=8)
@click.option("--show", is_flag=True, help="Each sentence's sway and verdict.")
def importance(raters, show):
    """Alignment on cues that the model uses and ignores, and which sentences are listed."""
    folder = installed_models(T5).folder(T5)
    engine = load_engine(folder, Card.read(folder))
    began = time.process_time()
    falls = {case: falls_of(engine, case) for case in CASES}
    click.echo(f"{(time.process_time() - began) / len(CASES) * 1000:.0f} ms of CPU a sentence")
    sways = {case: sway(engine, case) for case in CASES}
    used = [case for case in CASES if sways[case] >= USED]
    groups = {
        "used": (used, {}),
        "weakly used": ([case for case in CASES if IGNORED <= sways[case] < USED], {}),
        "ignored": ([case for case in CASES if sways[case] < IGNORED], {}),
        "used, marked at random": (used, {"on_cue": 0.15, "elsewhere": 0.15}),
    }
    for name, (cases, habits) in groups.items():
        random = np.random.default_rng(0)
        markings = [[marked(case, random, **habits) for _ in range(raters)] for case in cases]
        tables = importance_tables(cases, markings, [falls[case] for case in cases])
        listed = sum(row["overlooked"] for row in tables["importance_items"])
        click.echo(f"{name}: {listed} of {len(cases)} sentences listed")
        for row in tables["importance_alignment"]:
            if row["low"] is not None:
                click.echo("  {measure} {value:.2f} ({low:.2f} to {high:.2f})".format(**row))
        for row in tables["importance_items"] if show and not habits else ():
            case = cases[row["item"]]
            click.echo(f"    {sways[case]:5.2f} {row['overlooked']!s:5} {case.source}")
