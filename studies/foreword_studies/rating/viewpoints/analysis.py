"""One map for each family and criterion of a pairwise round."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from foreword_models.aggregation import crowdea
from foreword_models.aggregation.bradley_terry import bradley_terry
from foreword_models.aggregation.viewpoints import find_viewpoints, shortlist
from foreword_studies.rating.results.material import Material, Rows
from foreword_studies.rating.viewpoints.needs import (
    LEAST_ITEMS,
    LEAST_RATERS,
    MOST_ITEMS,
    VOTES_PER_ITEM,
    raters_of_a_pair,
)


class Choice(NamedTuple):
    winner: int
    loser: int
    rater: str
    is_tie: bool


def analyse(material: Material) -> Rows:
    pools: dict[tuple[str, str], list[Choice]] = defaultdict(list)
    for answer in material.answers:
        if (other := answer.other_item) is not None and other != answer.item:
            for mark in answer.marks:
                pair = (other, answer.item) if mark.label == "second" else (answer.item, other)
                key = (material.item[answer.item].family, mark.criterion)
                pools[key].append(Choice(*pair, answer.rater, mark.label == "tie"))

    firsts = {item.family: item.item for item in reversed(material.items)}
    order = sorted(pools, key=lambda key: (firsts[key[0]], key[1]))
    for number, (family, criterion) in enumerate(order, 1):
        for table, row in _map(family, criterion, pools[family, criterion]):
            yield table, row | {"map": number}


def _obstacle(items: int, raters: int, votes: int, pairs: int, groups: int) -> str | None:
    if groups > 1:
        return (
            f"These items fall into {groups} groups that were never compared with one another, "
            "so even their ranks compare only within a group."
        )
    if not LEAST_ITEMS <= items <= MOST_ITEMS:
        return f"A map holds {LEAST_ITEMS} to {MOST_ITEMS} items, and these are {items:,}."
    if votes < VOTES_PER_ITEM * items:
        return (
            f"A map of {items} items needs {VOTES_PER_ITEM * items:,} votes that are no ties, and "
            f"there are {votes:,}. With fewer, one ranking for everybody foretells choices better. "
            f"Ask for {raters_of_a_pair(items, pairs)} raters of each pair, to allow for ties."
        )
    if raters < LEAST_RATERS:
        return f"Two viewpoints take at least {LEAST_RATERS} raters, and {raters} have chosen."
    return None


def _map(family: str, criterion: str, choices: list[Choice]) -> Rows:
    winners, losers, _, ties = zip(*choices, strict=True)
    strengths = bradley_terry([*map(str, winners)], [*map(str, losers)], ties)
    strengths.sort(key=lambda each: int(each.item))
    items = [int(each.item) for each in strengths]
    scores = np.array([each.strength for each in strengths])
    ranks = rankdata(-scores.round(6), "min").astype(int)
    decided = [choice for choice in choices if not choice.is_tie]
    raters, voters = np.unique([choice.rater for choice in decided], return_inverse=True)
    sizes = {"items": len(items), "raters": len(raters), "votes": len(decided)}
    met = {frozenset(choice[:2]) for choice in choices}
    reason = _obstacle(**sizes, pairs=len(met), groups=max(each.group for each in strengths))
    rows = [
        {"item": item, "strength": score, "strength_rank": rank}
        for item, score, rank in zip(items, scores, ranks, strict=True)
    ]
    bests = {}
    if reason is None:
        pairs = np.searchsorted(items, [choice[:2] for choice in decided]).T
        votes = crowdea.Votes.of(pairs[0], pairs[1], voters)._replace(item_count=len(items))
        fitted = crowdea.fit(votes)
        found = find_viewpoints(votes, fitted)
        if len(found) > 1:
            scores = fitted.priorities
        else:  # Priorities would reward whatever is odd, where nobody is shown to want it.
            found = [found[0]._replace(best=int(scores.argmax()))]
        placed = np.column_stack([fitted.positions, fitted.vantages, fitted.priorities])
        for row, values in zip(rows, placed, strict=True):
            row.update(zip(("x1", "x2", "v1", "v2", "priority"), values, strict=True))
        cast = np.bincount(voters)
        for number, (best, holders, degrees) in enumerate(found, 1):
            bests[best] = {"viewpoint": number, "raters": len(holders)}
            yield "viewpoints", bests[best] | {"item": items[best], "degrees": degrees}
            for n, (w1, w2) in zip(holders, fitted.tastes[holders], strict=True):
                holder = {"rater": str(raters[n]), "w1": w1, "w2": w2, "votes": cast[n]}
                yield "viewpoint_raters", holder | {"viewpoint": number}
    yield from (("viewpoint_items", row) for row in rows)
    for place, n in enumerate(shortlist([*bests], scores), 1):
        listed = {"place": place, "item": items[n], "strength_rank": ranks[n]}
        yield "shortlists", listed | bests.get(n, {})
    method = "bradley-terry" if reason else "crowdea"
    outcome = {"method": method, "reason": reason, "viewpoints": len(bests) or None}
    yield "viewpoint_maps", {"family": family, "criterion": criterion, **sizes, **outcome}
