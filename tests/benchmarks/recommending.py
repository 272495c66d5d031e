"""The recommender against its baselines, on hidden ratings of simulated teams."""

import time
from random import Random

import click
import numpy as np

from foreword_models.recommending.comparing import compare
from foreword_models.recommending.opinions import METHODS
from foreword_models.recommending.recommender import Recommender
from tests.benchmarks.state import with_interval
from tests.support.teams import simulated_team

SIZES = [(6, 12), (15, 25), (40, 40)]


@click.command()
@click.option("--teams", default=30, help="For each row.")
def recommending(teams):
    """Percent of a member's hidden pairs put in their order, and points gained, with intervals."""
    click.echo(f"| Members, things | Tastes | {' | '.join(METHODS)} | Gain | From sentiment |")
    for members, things in SIZES:
        for name, tastes in (("none", 0), ("planted", 1)):
            found = [
                compare(*simulated_team(Random(seed), members, things, tastes), shuffles=1)
                for seed in range(teams)
            ]
            right = 100 * np.array([[each.right for each in team] for team in found if team])
            shares = " | ".join(f"{share:.1f}" for share in right.mean(axis=0))
            gains = " | ".join(with_interval(right[:, 0] - right[:, other]) for other in (3, 1))
            click.echo(f"| {members}, {things} | {name} | {shares} | {gains} |")
    ratings, comments = simulated_team(Random(0), 200, 500, 1, rated=0.1, silent=0.02)
    began = time.process_time()
    Recommender(ratings, comments).recommend("m0", [f"t{n}" for n in range(500)])
    fitted = time.process_time()
    compare(ratings, comments)
    click.echo(
        f"{len(ratings)} ratings, {len(comments)} comments: {fitted - began:.2f} s of CPU "
        f"to recommend, {time.process_time() - fitted:.1f} s to compare"
    )
