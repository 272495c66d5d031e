"""How well votes validate a glossary's terms, and what they cost in a large one."""

import statistics
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import click
import duckdb

from tests.support.accounts import member
from tests.support.server import Server
from tests.support.sharing import (
    ballots_of,
    job,
    offered_terms,
    scores,
    shared,
    simulated_votes,
    vote,
)

TEAMS = {
    "No bloc": {"bloc": 0},
    "A bloc of 4": {"bloc": 4},
    "A bloc of 8": {"bloc": 8},
    "A bloc of 4 that first validates 40 terms of its own": {"bloc": 4, "seeded": 40},
    "A bloc of 4 that first validates 200": {"bloc": 4, "seeded": 200},
}


@click.command()
@click.option("--teams", default=20)
def term_votes(teams):
    """Pl@ntNet's weighting against a majority, with 3 experts, 12 novices and a hostile bloc."""
    for name, options in TEAMS.items():
        total, weights = Counter(), defaultdict(list)
        for seed in range(teams):
            counts, weighed = scores(simulated_votes(Random(seed), **options))
            total += counts
            for voter, weight in weighed.items():
                weights[voter.split()[0]].append(weight)
        shares = {
            "majority right": total["majority right"] / total["terms"],
            "weighted right": total["weighted right"] / total["terms"],
            "validated": total["validated"] / total["terms"],
            "of those, right": total["validated right"] / total["validated"],
        }
        figures = [f"{what} {share:.1%}" for what, share in shares.items()]
        figures += [f"{who} {statistics.fmean(weights[who]):.1f}" for who in sorted(weights)]
        click.echo(f"{name}: {'; '.join(figures)}")


@click.command()
@click.option("--terms", default=50_000)
@click.option("--votes", multiple=True, default=[0, 10_000, 99_000], help="Cast beforehand.")
def shared_glossary(terms, votes):
    """The server's CPU time for a vote, a page and a search."""
    with (
        tempfile.TemporaryDirectory() as at,
        Server(Path(at, "data"), Path(at, "models")) as server,
    ):
        people = [member(server) for _ in range(3)]
        table = "".join(f"{_word(n)},mot {n}\n" for n in range(terms))
        share = shared(people[0], f"en,fr\n{table}")
        for count in votes:
            server.stop()
            _cast_beforehand(server.data / "foreword.duckdb", share["id"], count, terms)
            server.start()
            click.echo(f"{terms:,} terms, {count:,} votes: {_measure(server, people, share)}")


def _measure(server, people, share):
    times = defaultdict(list)

    def timed(name, work, *arguments):
        began = sum(server.process.cpu_times()[:2])
        result = work(*arguments)
        times[name].append(sum(server.process.cpu_times()[:2]) - began)
        return result

    def page(query=""):
        people[0].get(f"/team/{share['id']}?q={query}").raise_for_status()

    timed("first page", page)
    vote(people[0], share, "first", "premier")  # Counts the votes that were cast beforehand.
    new = [f"new{time.time_ns()}x{n}" for n in range(4)]
    with job(people[0], " ".join(new)) as client:
        timed("first look-up", offered_terms, client)
        for word in new:
            for person in people:
                timed("vote", vote, person, share, word, f"{word}e")
            assert f"{word}e" in timed("look-up after a validation", offered_terms, client)
            timed("page", page)
            timed("search", page, "mot 4711")
    return "; ".join(f"{name} {1000 * statistics.fmean(it):.0f} ms" for name, it in times.items())


def _cast_beforehand(path, share_id, count, terms):
    """By 50 people, three to a term, of whom one in five dissents."""
    random = Random(0)
    rows = [
        (_word(n), f"voter {voter}", f"mot {n}" if random.random() < 0.8 else f"autre {n}")
        for n in random.sample(range(terms), count // 3)
        for voter in random.sample(range(50), 3)
    ]
    cast = (each for votes in ballots_of(rows).values() for each in votes.values())
    with duckdb.connect(path) as db:
        db.execute("DELETE FROM term_votes; DELETE FROM term_states; DELETE FROM term_weights")
        with db.appender("term_votes") as appender:
            appender.append_rows((share_id, "en", "fr", *each) for each in cast)
        db.execute(
            """INSERT INTO term_weights SELECT share_id, source_lang, target_lang, owner, count(*),
            0, 1 FROM term_votes GROUP BY ALL"""
        )


def _word(number):
    return f"term {number * 7919 % 100_003}x{number}"
