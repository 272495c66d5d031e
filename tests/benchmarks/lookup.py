"""Fuzzy look-ups in a large memory, against a plain scan."""

import random
import statistics
import time
from pathlib import Path

import click
from rapidfuzz import fuzz, process

from foreword_models.matching.memory import MIN_SCORE, TranslationMemory
from tests.benchmarks.memories import MAKERS

SHORT_CHARACTERS = 40


@click.command()
@click.option("--units", default=500_000)
@click.option("--queries", default=600)
@click.option("--seed", default=2, help="Tuning used 1.")
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
def lookup(units, queries, seed, files):
    """CPU time and recall of a look-up. FILES, with a source on each line, replace the memories."""
    rng = random.Random(seed)
    for made in files or MAKERS:
        if files:
            lines = [line for line in made.read_text("utf-8").split("\n") if line.strip()]
            rng.shuffle(lines)
            sources, unseen = lines[queries : queries + units], lines[:queries]
        else:
            sources, unseen = made(units, rng)
        entries = ((place, source, source) for place, source in enumerate(sources))
        memory, seconds = _timed(TranslationMemory, entries)
        name = made.name if files else made.__name__
        print(f"{name}: {len(sources):,} units, indexed in {seconds:.1f} s")
        _compare(memory, sources, make_queries(sources, unseen, queries, rng))


def make_queries(sources, unseen, count, rng):
    """A quarter are new sentences. The rest have up to 40% of words, or 25% of letters, changed."""
    queries = []
    for number in range(count):
        source, lender = rng.choice(sources), " ".join(rng.sample(sources, 3))
        if number % 4 == 0:
            queries.append(rng.choice(unseen))
        elif number % 4 == 1 or " " not in source:
            queries.append("".join(_edited(list(source), lender, rng.uniform(0, 0.25), rng)))
        else:
            words = _edited(source.split(), lender.split(), rng.uniform(0, 0.4), rng)
            queries.append(" ".join(words))
    return queries


def _edited(pieces, others, share, rng):
    for _ in range(max(1, round(share * len(pieces)))):
        place = rng.randrange(len(pieces))
        removed, added = rng.choice([(1, 1), (1, 1), (0, 1), (1, int(len(pieces) == 1))])
        pieces[place : place + removed] = rng.choices(others, k=added)
    return pieces


def _compare(memory, sources, queries):
    groups = {"all": [], "short": [], "long": [], "70 to 79": [], "no match": []}
    for query in queries:
        best, scan = _timed(
            process.extractOne, query, sources, scorer=fuzz.ratio, score_cutoff=MIN_SCORE
        )
        matches, ours = _timed(memory.matches, query, 3)
        found = best and bool(matches) and fuzz.ratio(query, matches[0][1].source) >= best[1] - 1e-6
        names = ["all", "short" if len(query) <= SHORT_CHARACTERS else "long"]
        names += ["no match"] if best is None else ["70 to 79"] * (best[1] < 80)
        for name in names:
            groups[name].append((scan, ours, found))
    for name, rows in groups.items():
        if rows:
            scans, ours, found = zip(*rows, strict=True)
            scan, mean = statistics.mean(scans), statistics.mean(ours)
            print(
                f"  {name:9}{len(rows):5} queries: scan {1000 * scan:5.1f} ms,",
                f"index {1000 * mean:4.2f} ms (most {1000 * max(ours):4.1f}),",
                f"{scan / mean:3.0f} times faster;",
                f"best found {found.count(True)} of {len(found) - found.count(None)}",
            )


def _timed(action, *arguments, **options):
    began = time.process_time()
    return action(*arguments, **options), time.process_time() - began
