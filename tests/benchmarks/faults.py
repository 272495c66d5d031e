"""The faults that are counted: kills, and inputs for each reader."""

import random
import tempfile
from itertools import cycle
from pathlib import Path

import click


@click.command()
@click.option("--count", default=100)
@click.option("--seed", default=1)
def kills(count, seed):
    """SIGKILL the server at random moments, and check every event."""
    from tests.faults.kills import MOMENTS, Ordeal

    with (
        tempfile.TemporaryDirectory() as folder,
        Ordeal(Path(folder), random.Random(seed)) as server,
    ):
        for moment in cycle(("typing", *MOMENTS)):
            if server.hits.total() - server.hits["missed"] == count:
                break
            server.live_until(moment)
        server.check()
    events = sum(typist.acknowledged for typist in server.typists)
    click.echo(f"{count} kills: {dict(server.hits)}")
    click.echo(
        f"{events:,} events, each stored once. {len(server.deletions)} deletions, all erased."
    )


@click.command()
@click.argument("names", nargs=-1)
@click.option("--count", default=2000, help="Inputs for each reader.")
@click.option("--seed", default=1)
@click.option("--keep", type=Path, help="A folder for the inputs that were faults.")
def fuzz(names, count, seed, keep):
    """Feed mutated samples to each reader, or to those named."""
    from tests.faults.fuzzing import files, frames, harness, research

    readers, faults = frames.readers() | files.readers() | research.readers(), 0
    click.echo(
        "| Reader | Accepted | Refused | Kinds of fault | Slowest, ms |\n|---|---|---|---|---|"
    )
    for name in names or readers:
        tally = harness.fuzz(readers[name], count, seed)
        counts = (tally.accepted, tally.refused, len(tally.faults), round(1000 * tally.slowest))
        click.echo(f"| {name} | {' | '.join(f'{number:,}' for number in counts)} |")
        for kind, (number, data) in tally.faults.items():
            click.echo(f"  Input {number}: {kind}")
            if keep:
                keep.mkdir(exist_ok=True)
                (keep / f"{name}-{seed}-{number}").write_bytes(data)
        faults += len(tally.faults)
    raise SystemExit(bool(faults))
