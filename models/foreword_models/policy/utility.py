"""Choosing among actions by expected utility (Horvitz 1999)."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Costs:
    """Milliseconds of a person's time. These are assumptions, not measurements of them."""

    key: float = 200
    accept: float = 300
    glance: float = 100
    word: float = 50


def best_action(utilities: Mapping[str, float]) -> str:
    """Ties go to the action listed first, so list the quieter ones first."""
    return max(utilities, key=utilities.__getitem__)


def inline_utilities(words: list[tuple[str, float]], costs: Costs) -> list[float]:
    """The expected time saved by showing the first 1, 2, 3... words as grey text.

    Each word comes with the probability that everything up to its end is right. If all that is
    shown is right, one key takes it; otherwise its right words are taken one at a time.
    """
    utilities = []
    characters, one_at_a_time, partly_right, previous = 0, 0.0, 0.0, 1.0
    for count, (word, probability) in enumerate(words, 1):
        partly_right += (previous - probability) * one_at_a_time
        characters += len(word)
        all_right = probability * max(0.0, characters * costs.key - costs.accept)
        utilities.append(all_right + partly_right - costs.glance - count * costs.word)
        one_at_a_time += max(0.0, len(word) * costs.key - costs.accept)
        previous = probability
    return utilities


def list_utility(rows: list[tuple[str, float]], costs: Costs) -> float:
    """The expected time saved by a list. Each row costs a look, and a key to step down to it."""
    gains = (
        probability * max(0.0, (len(text) - place) * costs.key - costs.accept)
        for place, (text, probability) in enumerate(rows)
    )
    return sum(gains) - len(rows) * (costs.glance + costs.word)
