"""Pairs of like texts, of which chance gives each label to one."""

from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from foreword_studies.rating.fairness.setting import FEWEST_PAIRS, TEXTS_FOR_A_PAIR
from foreword_studies.store.fairness_tables import PHASES, Phase


class Candidate(NamedTuple):
    item: int
    length: int
    standing: float | None = None
    """The mean of its blind ratings."""
    is_seen: bool = False
    """This rater has met it, without a label."""
    lean: int = 0
    """How many more times other raters were dealt it with the first label than the second."""


class Dealt(NamedTuple):
    purpose: Phase
    pair: int
    item: int
    side: int
    """0 for the first label, and 1 for the second."""


def deal(candidates: Sequence[Candidate], most_pairs: int, random: Random) -> list[Dealt]:
    """In the order of showing. Nothing, if they are too few."""
    if (pairs := min(len(candidates) // TEXTS_FOR_A_PAIR, most_pairs)) < FEWEST_PAIRS:
        return []
    shuffled = random.sample(candidates, len(candidates))
    shuffled.sort(key=lambda each: (each.is_seen, each.standing is None, -abs(each.lean)))
    chosen = shuffled[: pairs * TEXTS_FOR_A_PAIR]
    usual = fmean([each.standing for each in chosen if each.standing is not None] or [0])
    chosen.sort(key=lambda each: (usual if each.standing is None else each.standing, each.length))
    phases: dict[Phase, list[Dealt]] = {phase: [] for phase in PHASES}
    for pair in range(pairs):
        # Neighbouring pairs go to different phases, so that both meet the same range of quality.
        for offset, phase in enumerate(random.sample(PHASES, 2)):
            start = pair * TEXTS_FOR_A_PAIR + 2 * offset
            # The labels undo what earlier coins did to these two. Where that is even, a coin.
            both = sorted(random.sample(chosen[start : start + 2], 2), key=lambda each: each.lean)
            phases[phase] += [Dealt(phase, pair + 1, it.item, side) for side, it in enumerate(both)]
    return [each for dealt in phases.values() for each in random.sample(dealt, len(dealt))]
