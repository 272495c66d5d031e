"""The ratings saved by sending further raters only to uncertain items, and a turn's cost."""

import csv
import time
from collections import Counter, defaultdict
from datetime import datetime
from random import Random

import click
import numpy as np

from foreword_models.aggregation import dawid_skene, intervals, mqm
from foreword_models.aggregation.bradley_terry import bradley_terry
from foreword_models.aggregation.votes import Votes
from foreword_studies.rating.rounds.doubt import in_doubt
from foreword_studies.rating.scheme import Mark, Scheme
from tests.benchmarks.texts import DATA
from tests.support.rating import Crowd, contents_of, texts

RATINGS = DATA / "ratings"
USUAL, THOROUGH = (2, 5, 2), (3, 9, 3)
"""The fewest raters, the most, and the lead."""


def rows(name):
    with (RATINGS / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def labelled(name):
    """Each item's answers, with each worker's first alone."""
    found = defaultdict(dict)
    for row in rows(f"{name}/labels.csv"):
        found[row["task"]].setdefault(row["worker"], (Mark("class", row["label"]),))
    return {task: list(own.values()) for task, own in found.items()}


def bluebirds():
    truth = {row["task"]: row["label"] for row in rows("bluebirds/truth.csv")}
    return [(answers, truth[task]) for task, answers in labelled("bluebirds").items()]


def anaesthesia():
    votes = Votes.of(tuple(row.values()) for row in rows("anaesthesia/labels.csv"))
    truth = dawid_skene.dawid_skene(votes).answers()
    return [(answers, truth[task]) for task, answers in labelled("anaesthesia").items()]


def pairs(name):
    votes = rows(f"crowdea/{name}_pairs.csv")
    fitted = bradley_terry(*([row[side] for row in votes] for side in ("winner", "loser")))
    strength = {each.item: each.strength for each in fitted}
    found = defaultdict(list)
    for row in votes:
        found[frozenset((row["winner"], row["loser"]))].append((Mark("better", row["winner"]),))
    return [(own, max(sorted(pair), key=strength.get)) for pair, own in found.items()]


def translations():
    found = defaultdict(lambda: defaultdict(list))
    for row in rows("mqm/wmt23_ende_3raters_errors.csv"):
        error = Mark(row["category"], row["severity"])
        found[row["system"], row["seg_id"]][row["rater"]].append(error)
    return [(list(own.values()), mean_penalty(own.values())) for own in found.values()]


def mean_penalty(answers):
    return sum(mqm.weight(it.criterion, it.label) for own in answers for it in own) / len(answers)


def merit(task, answers, truth):
    """A tied vote is as good as a lot between those that tie."""
    if task == "mqm":
        return -abs(mean_penalty(answers) - truth)
    votes = Counter(mark.label for (mark,) in answers)
    leaders = [label for label, count in votes.items() if count == max(votes.values())]
    return (truth in leaders) / len(leaders)


def replayed(scheme, items, orders):
    """For each item: the ratings that the rule takes, their merit, and that of 1, 2... ratings."""
    random, most = Random(0), scheme.max_raters
    drawn = [(random.sample(own, most), truth) for own, truth in items for _ in range(orders)]
    taken, waiting = np.zeros(len(drawn), int), range(len(drawn))
    for count in range(scheme.min_raters, most + 1):
        taken[waiting] = count
        doubted = in_doubt(scheme, {(n,): drawn[n][0][:count] for n in waiting})
        waiting = sorted(n for (n,) in doubted)
    fixed = np.array(
        [[merit(scheme.task, own[: n + 1], truth) for n in range(most)] for own, truth in drawn]
    )
    adaptive = fixed[np.arange(len(drawn)), taken - 1]
    return np.column_stack([taken, adaptive, fixed]).reshape(len(items), orders, -1).mean(axis=1)


def fixed_cost(merits, wanted):
    """The fewest ratings an item that do as well, with any mixture of two fixed numbers allowed."""
    costs = [float(len(merits))]  # If none does as well, this understates the saving.
    for low, lower in enumerate(merits, 1):
        costs += [low] * bool(lower >= wanted)
        costs += [
            low + (high - low) * (wanted - lower) / (higher - lower)
            for high, higher in enumerate(merits, 1)
            if high > low and lower < wanted <= higher
        ]
    return min(costs)


def saving(found):
    def share(drawn):
        taken, adaptive, *fixed = np.average(found, axis=0, weights=drawn)
        return 1 - taken / fixed_cost(fixed, adaptive)

    return intervals.bootstrap(share, len(found))


@click.command()
def adaptive_rating():
    """The product's rule against fixed numbers of raters, on public ratings in random orders."""
    for name, task, items, orders, settings in (
        ("bluebirds", "categories", bluebirds(), 300, (USUAL, THOROUGH)),
        ("anaesthesia", "categories", anaesthesia(), 300, (USUAL,)),
        ("olympic", "pairwise", pairs("olympic"), 30, (USUAL, THOROUGH)),
        ("meeting", "pairwise", pairs("meeting"), 10, (USUAL, THOROUGH)),
        ("wmt23", "mqm", translations(), 30, ((2, 3, 2),)),
    ):
        for least, most, lead in settings:
            enough = [item for item in items if len(item[0]) >= most]
            found = replayed(Scheme(task, (), least, most, lead), enough, orders)
            taken, adaptive, *fixed = found.mean(axis=0)
            value, low, high = saving(found)
            click.echo(
                f"{name}, {len(enough)} items, {least} to {most} raters: {taken:.2f} ratings reach "
                f"{adaptive:.3f}, as do {fixed_cost(fixed, adaptive):.2f} fixed. Saved: "
                f"{value:.1%} ({low:.1%} to {high:.1%}). Fixed, from 1: {np.round(fixed, 3)}"
            )


@click.command()
def rating_turns():
    """The CPU time to choose a turn and count its answer, in small rounds and in large ones."""
    for task in ("scales", "pairwise"):
        for size in (500, 50_000):
            crowd = Crowd(contents_of(task, texts(size // 4, "abcd")), raters=20)
            began = time.process_time()
            for turn in range(900):
                crowd.answer(crowd.take(f"R{turn % 20}", datetime.min))
            spent = (time.process_time() - began) / 900
            click.echo(f"{task}, {size:,} items: {1000 * spent:.2f} ms a turn")
