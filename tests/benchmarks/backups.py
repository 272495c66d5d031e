"""What a backup and a restore cost, and what a backup costs somebody who is typing meanwhile."""

import os
import random
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import numpy as np

from tests.benchmarks.big_log import multiply
from tests.support.server import Server
from tests.support.studies import Guest, add_study

KEYS = 2000
"""Of the participant who is multiplied."""


def _type_task(server, study):
    chance = random.Random(0)
    with Guest(server, study).consent().start() as client:
        for place in range(KEYS):
            key = chance.choice("etaoin shrdlu cmfwyp ")
            client.send("keydown", key=key, code=f"Key{key.upper()}")
            client.edit(place, key)
            client.send("keyup", key=key, code=f"Key{key.upper()}")
            if place % 100 == 99:
                client.acknowledged()


def _run(server, *arguments):
    began = time.monotonic()
    command = subprocess.Popen(
        [*server.command, *arguments], env=server.environment, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(command.pid, 0)
    assert status == 0
    cpu = usage.ru_utime + usage.ru_stime
    return f"{time.monotonic() - began:.1f} s, {cpu:.1f} s of CPU"


def _waits(client, goes_on):
    waits = []
    while goes_on(len(waits)):
        began = time.monotonic()
        client.edit(0, "x")
        client.acknowledged()
        waits.append(1000 * (time.monotonic() - began))
        time.sleep(0.05)
    return f"median {np.median(waits):.0f} ms, slowest {max(waits):.0f} ms of {len(waits)}"


@click.command()
@click.option("--events", default=3_000_000)
@click.option("--audio-mb", default=500, help="Random bytes, as one participant's recording.")
def backups(events, audio_mb):
    """Back a study up while somebody types in it, and with no server, and restore it."""
    with tempfile.TemporaryDirectory() as scratch:
        server, file = Server(Path(scratch, "data"), Path(scratch, "models")), f"{scratch}/backup"
        with server:
            _type_task(server, study := add_study(server, recruitment={"at_once": 10_000}))
        folder = server.data / "studies" / study
        events = multiply(folder / "foreword.duckdb", events)
        (folder / "people/somebody").mkdir(parents=True)
        with (folder / "people/somebody/1.wav").open("wb") as audio:
            audio.writelines(os.urandom(10**6) for _ in range(audio_mb))
        size = sum(path.stat().st_size for path in server.data.rglob("*")) / 1e6
        click.echo(f"{events:,} events and {audio_mb} MB of audio: {size:.0f} MB")
        with server, Guest(server, study).consent().start() as client, ThreadPoolExecutor() as pool:
            click.echo(f"Acknowledgements before: {_waits(client, lambda n: n < 60)}")
            cpu = sum(server.process.cpu_times()[:2])
            running = pool.submit(_run, server, "backup", file)
            click.echo(f"Acknowledgements during: {_waits(client, lambda _: not running.done())}")
            cpu = sum(server.process.cpu_times()[:2]) - cpu
            click.echo(f"Backup, with a server: {running.result()}; the server's CPU {cpu:.1f} s")
        click.echo(f"Backup, with none: {_run(server, 'backup', file, '--overwrite')}")
        click.echo(f"The file has {Path(file).stat().st_size / 1e6:.1f} MB")
        click.echo(f"Restore: {_run(server, 'restore', file)}")
        with server:
            api = f"/api/studies/{study}/participants"
            [[person]] = server.sql("SELECT min(id) FROM participants", study)
            server.http.delete(f"{api}/{person}").raise_for_status()
        click.echo(f"Restore, with one withdrawal since: {_run(server, 'restore', file)}")
