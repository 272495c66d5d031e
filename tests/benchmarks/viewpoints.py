"""CrowDEA on its authors' data (Baba, Li and Kashima 2020), and on simulated tastes."""

import time

import click
import numpy as np

from foreword_models.aggregation.bradley_terry import bradley_terry
from foreword_models.aggregation.crowdea import Fit, Votes, fit
from foreword_models.aggregation.viewpoints import find_viewpoints
from tests.benchmarks.texts import DATA
from tests.support.analysed import viewpoint_tables
from tests.support.tastes import choices, one_taste, two_tastes

CROWDEA = DATA / "ratings" / "crowdea"
SETS = ("olympic", "meeting")
PANELS = ((4, 15, 5, 1), (6, 9, 3, 1), (12, 24, 6, 1), (12, 24, 6, 0.3), (30, 32, 8, 0.15))
"""Items, the majority, the minority, and the share of pairs that each rater meets."""


def published(name):
    """The votes, the items' ratings from each viewpoint, and the authors' fit."""
    pairs, ratings, theirs = (
        np.loadtxt(CROWDEA / f"{name}_{part}.csv", delimiter=",", skiprows=1)
        for part in ("pairs", "viewpoint_ratings", "authors_fit_d2")
    )
    return pairs.astype(int), ratings[:, 1:], Fit(theirs[:, 1:3], np.empty(0), theirs[:, 3:], 0)


def ndcg(positions, ratings):
    """At five, from the whole degree that suits each viewpoint best."""
    angles, discounts = np.radians(np.arange(91)), 1 / np.log2(np.arange(2, 7))
    top = np.argsort(-positions @ [np.cos(angles), np.sin(angles)], axis=0)[:5]
    gains = np.einsum("r,rav->av", discounts, ratings[top]).max(axis=0)
    return (gains / (discounts @ -np.sort(-ratings, axis=0)[:5])).mean()


def strengths(pairs):
    found = bradley_terry(*pairs.T[:2].astype(str).tolist())
    return np.array([each.strength for each in sorted(found, key=lambda each: int(each.item))])


@click.command()
@click.option("--seeds", default=10)
def crowdea(seeds):
    """The published figures, our own fit's, and how many votes a map needs."""
    for name in SETS:
        pairs, ratings, theirs = published(name)
        votes, began = Votes.of(*pairs.T), time.process_time()
        fits = [fit(votes, seed=seed) for seed in range(seeds)]
        fitted_at = time.process_time()
        held = [len(each.holders) for each in find_viewpoints(votes, fits[0])]
        click.echo(
            f"{name}: viewpoints of {held} raters, found in {time.process_time() - fitted_at:.1f} s"
        )
        click.echo(f"  a fit takes {(fitted_at - began) / seeds:.2f} s of CPU")
        click.echo(f"  nDCG@5 of the authors' fit {ndcg(theirs.positions, ratings):.6f}")
        click.echo(f"  of Bradley-Terry {ndcg(np.outer(strengths(pairs), [1, 1]), ratings):.6f}")
        for title, values in {
            "of ours": [ndcg(each.positions, ratings) for each in fits],
            "priorities' r": [np.corrcoef(f.priorities, theirs.priorities)[0, 1] for f in fits],
        }.items():
            click.echo(f"  {title} {values[0]:.3f} (seeds: {min(values):.3f} to {max(values):.3f})")
        for each in (10, 20, 30, 40, 80):
            ours, plain = np.mean(
                [_foretold(pairs, each * len(ratings), n) for n in range(seeds)], 0
            )
            click.echo(f"  {each} votes an item: map {ours:.1%}, Bradley-Terry {plain:.1%}")


def _foretold(pairs, size, seed):
    """The shares of the other votes that the map and Bradley-Terry get right."""
    seen, unseen = np.split(np.random.default_rng(seed).permutation(pairs), [size])
    winners, losers, raters = unseen[np.isin(unseen[:, 2], seen[:, 2])].T
    fitted, strength = fit(Votes.of(*seen.T)), strengths(seen)
    gaps = fitted.positions[winners] - fitted.positions[losers]
    leads = ((gaps * fitted.tastes[raters]).sum(axis=1), strength[winners] - strength[losers])
    return [(1 + np.sign(lead).mean()) / 2 for lead in leads]


@click.command()
@click.option("--runs", default=40)
def minorities(runs):
    """How often a planted minority's best survives, and how often one is invented."""
    for items, majority, minority, share in PANELS:
        counts = np.zeros(5, int)
        for seed in range(runs):
            tastes = two_tastes(items, majority, minority, seed)
            tables = viewpoint_tables(choices(tastes, seed, share))
            listed = [row["item"] for row in tables["shortlists"]]
            rank = tables["viewpoint_items"][-1]["strength_rank"]
            alike = (one_taste(items, len(tastes), seed, careless) for careless in (0, minority))
            invented = [viewpoint_tables(choices(w, seed, share))["viewpoints"][1:] for w in alike]
            is_split = len(tables["viewpoints"]) == 2
            counts += [is_split, items - 1 in listed, rank <= len(listed), *map(bool, invented)]
        click.echo(
            f"{items} items, {majority} + {minority} raters, {share:.0%} of pairs each, of {runs}: "
            + "two viewpoints {}, shortlisted {}, by Bradley-Terry {}; ".format(*counts[:3])
            + "invented {}, with careless raters {}".format(*counts[3:])
        )
