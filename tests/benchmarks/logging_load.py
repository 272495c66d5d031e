"""Logging with help off: many people at once, and the writer alone."""

import asyncio
import math
import tempfile
import time
import uuid
from collections import Counter
from contextlib import closing, suppress
from itertools import accumulate
from pathlib import Path

import click
import duckdb
import psutil

from foreword.clock import now
from foreword.store.database import Database
from foreword.store.writer import Writer
from foreword.text.log import Event
from foreword_studies.simulation.typist import KEY_GAP_SECONDS
from tests.benchmarks.typing_load import BACKSPACE, Load, Person, Script
from tests.support.accounts import member
from tests.support.server import PATIENCE_SECONDS, Server
from tests.support.studies import Guest, add_study

TARGET_MS = 250
KEYS_BETWEEN_PEOPLE = 1000
"""Each begins so much further on in the script."""


@click.command("logging")
@click.option("--people", default=500)
@click.option("--minutes", default=1.0)
@click.option("--gap-ms", default=KEY_GAP_SECONDS * 1000, help="Between one person's keys.")
@click.option("--study", is_flag=True, help="As participants, instead of with accounts.")
@click.option("--after-minutes", default=0.0, help="Begin with the texts and log of so long a run.")
@click.option("--every", default=60.0, help="Seconds between lines.")
def logging_load(people, minutes, gap_ms, study, after_minutes, every):
    """People type with help off: key down, edit and key up, each in a frame of its own."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "data", Path(folder) / "models") as server,
    ):
        faults = measure(server, people, minutes * 60, gap_ms / 1000, study, after_minutes, every)
    if faults:
        raise click.ClickException("\n".join(faults[:20]))


def measure(server, count, seconds, gap, in_study=False, after_minutes=0, every=60):
    """Prints as it goes, and returns what is wrong in the database."""
    keys, earlier = math.ceil(seconds / gap), round(after_minutes * 60 / KEY_GAP_SECONDS)
    if in_study and earlier:
        raise click.UsageError("A study begins empty. Leave out --after-minutes.")
    script = Script(count * KEYS_BETWEEN_PEOPLE + earlier + keys + 100)
    origins = [script.word_after(place * KEYS_BETWEEN_PEOPLE) for place in range(count)]
    if in_study:
        people = _participants(server, origins)
    else:
        people = [_member(server, script, origin, earlier) for origin in origins]
    [database] = server.data.glob("studies/*/foreword.duckdb" if in_study else "foreword.duckdb")
    if earlier:
        server.stop()
        _fill(database, 3 * earlier * count)
        server.start()
    with closing(Load(server.port, script, people, gap)) as load:
        _run(server, load, keys, seconds, every)
        server.kill()  # Whatever was acknowledged must be on the disk by now.
    began = time.monotonic()
    server.start()
    if in_study:
        server.http.get(f"/api/studies/{database.parent.name}").raise_for_status()
    click.echo(f"Killed, and serving again after {time.monotonic() - began:.1f} s.")
    server.stop()
    if not (faults := check(database, script, people)):
        click.echo("The database has each event once, and each text is right.")
    return faults


def _member(server, script, origin, earlier):
    first = script.word_after(origin + earlier) if earlier else origin
    with closing(member(server)) as browser:
        document = browser.draft(script.text(origin, first))
        cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in browser.cookies.jar)
    return Person(document, f"/ws/documents/{document}", {"Cookie": cookies}, origin, first)


def _participants(server, origins):
    keys = {"design": {"kind": "between"}, "conditions": {"alone": {"mode": "off"}}}
    study, people = add_study(server, **keys, recruitment={"at_once": len(origins)}), []
    for origin in origins:
        page = (guest := Guest(server, study)).consent().enter().complete().page()
        guest.http.close()
        people.append(Person(page["document_id"], page["socket"], {}, origin, origin))
    return people


def _fill(database, events):
    with duckdb.connect(database, config={"threads": "1"}) as db:
        db.execute(
            """INSERT INTO events (id, document_id, client, seq, type, t, received_at, key)
            SELECT 1_000_000 + i, ids[i % len(ids) + 1], 'earlier', i // len(ids), 'keydown',
                i / 11, TIMESTAMP '2020-01-01', 'a'
            FROM range(?) AS numbers(i), (SELECT list(id) AS ids FROM documents)""",
            [events],
        )
        db.execute("UPDATE documents SET saved_event = (SELECT max(id) FROM events)")


def _run(server, load, keys, seconds, every):
    """A time counts from when its event was due, so a stall on either side shows in it."""
    click.echo(f"{len(load.people)} people, {3 * len(load.people) / load.gap:,.0f} events a second")
    click.echo("minute  events/s  median   99th   most ms  CPU: server  own  MB: server  own  disk")
    meter, whole, total = _Meter(server), _Meter(server), Counter()
    load.begin(keys)
    for line in range(1, math.ceil(seconds / every) + 1):
        load.run_until(load.began + min(line * every, seconds))
        if load.latencies:
            click.echo(f"{(time.monotonic() - load.began) / 60:6.1f}{meter.line(load.latencies)}")
        total += load.latencies
        load.latencies.clear()
    load.finish(PATIENCE_SECONDS)
    total += load.latencies
    click.echo(f"   all{whole.line(total)}")
    in_time = sum(count for ms, count in total.items() if ms <= TARGET_MS)
    click.echo(
        f"{total.total():,} events acknowledged, of {3 * keys * len(load.people):,} planned; "
        f"{in_time / total.total():.3%} within {TARGET_MS} ms; {load.reconnections} reconnections."
    )


class _Meter:
    def __init__(self, server):
        self._server, self._own = server, psutil.Process()
        self._last = self._clocks()

    def _clocks(self):
        return time.monotonic(), sum(self._server.process.cpu_times()[:4]), time.process_time()

    def line(self, latencies):
        last, self._last = self._last, self._clocks()
        seconds, server, own = (new - old for old, new in zip(last, self._last, strict=True))
        median, high, most = (_percentile(latencies, share) for share in (0.5, 0.99, 1))
        memory, disk, process = 0, 0, self._server.process
        for each in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                memory += each.memory_info().rss
        for path in self._server.data.rglob("*"):
            with suppress(FileNotFoundError):
                disk += path.stat().st_size
        return (
            f"{latencies.total() / seconds:10,.0f}{median:8}{high:7}{most:7}"
            f"{server / seconds:16.0%}{own / seconds:5.0%}"
            f"{memory / 1e6:12.0f}{self._own.memory_info().rss / 1e6:5.0f}{disk / 1e6:6.0f}"
        )


def _percentile(counts, share):
    values, wanted = sorted(counts), share * counts.total()
    so_far = accumulate(counts[value] for value in values)
    return next(value for value, count in zip(values, so_far, strict=True) if count >= wanted)


def check(database, script, people):
    """Each `seq` once, with its own type and key, and the text that those keys make."""
    with duckdb.connect(database, config={"threads": "1"}) as db:
        db.execute("CREATE TEMP TABLE script (place INTEGER, key VARCHAR)")
        db.execute("CREATE TEMP TABLE people (client VARCHAR, first INTEGER)")
        with db.appender("script") as keys:
            keys.append_rows(enumerate(script.keys))
        with db.appender("people") as clients:
            clients.append_rows((person.client, person.first) for person in people)
        most = max(person.most_sent for person in people)
        rows = db.execute(
            f"""SELECT document_id, count(*), bit_count(bitstring_agg(seq, 1, {most})), max(seq),
                count(*) FILTER (type = ['keyup', 'keydown', 'edit'][seq % 3 + 1] AND script.key =
                    if(coalesce(text, events.key) IN ('', 'Backspace'), $1,
                        coalesce(text, events.key)))
            FROM events JOIN people USING (client)
            LEFT JOIN script ON place = first + (seq - 1) // 3
            GROUP BY document_id""",
            [BACKSPACE],
        ).fetchall()
        texts = dict(db.execute("SELECT document_id, text FROM segments").fetchall())
    logged, faults = {document: counts for document, *counts in rows}, []
    for person in people:
        sent, found = person.most_sent, logged.get(person.document, [0] * 4)
        if [person.acknowledged, *found] != [sent] * 5:
            faults.append(
                f"{person.document}: {sent} sent and {person.acknowledged} acknowledged, but "
                f"rows, different seqs, last seq and right rows are {found}."
            )
        if texts[person.document] != script.text(person.origin, person.first + (sent + 1) // 3):
            faults.append(f"{person.document}: the text is wrong.")
    return faults


@click.command()
@click.option("--rows", default=1_000_000)
@click.option("--batch", default=5000, help="Rows in a commit.")
def writer(rows, batch):
    """The one writer alone, with DuckDB's checkpoints, on the events of 500 people."""
    script, people = Script(batch + rows // 1500), [uuid.uuid4().hex for _ in range(500)]

    def event(number):
        seq, place = divmod(number, len(people))
        key, who = script.keys[(seq // 3 + 7 * place) % len(script.keys)], people[place]
        kind = ("keydown", "edit", "keyup")[seq % 3]
        head = (who, who, seq + 1, kind, number / 11, now())
        if kind == "edit":
            return Event(*head, 0, seq // 3, seq // 3, key, "h", "", "", "type")
        return Event(*head, key=key, detail='{"code":"KeyA","repeat":false}')

    async def run(database):
        log, seconds = Writer(database), []
        await log.start()
        for first in range(0, rows, batch):
            events = [event(number) for number in range(first, min(first + batch, rows))]
            began = time.perf_counter()
            for each in events:
                log.append("events", each)
            await log.commit_now()
            seconds.append(time.perf_counter() - began)
        await log.close()
        return sorted(seconds)

    with tempfile.TemporaryDirectory() as folder:
        seconds = asyncio.run(run(Database(Path(folder) / "foreword.duckdb")))
    click.echo(
        f"{rows / sum(seconds):,.0f} rows a second. A commit of {batch:,} takes "
        f"{1000 * seconds[len(seconds) // 2]:.1f} ms, and {1000 * seconds[-1]:.0f} at most."
    )
