"""Planted themes, and how well a grouping finds them."""

import tomllib
from collections import Counter
from math import comb
from pathlib import Path

PLANTED = tomllib.loads(Path(__file__).with_name("planted_remarks.toml").read_text("utf-8"))


def planted(name):
    """Each remark of a set, with its theme."""
    return {text: theme for theme, texts in PLANTED[name].items() for text in texts}


def themes_of(made, texts):
    """Each one that is set apart is a group of its own."""
    entries = (made.places[text].entry for text in texts)
    return [entry.parent or entry if entry else row for row, entry in enumerate(entries)]


def adjusted_rand(one, other):
    def pairs(labels):
        return sum(comb(count, 2) for count in Counter(labels).values())

    first, second = pairs(one), pairs(other)
    by_chance = first * second / comb(len(one), 2)
    return (pairs(zip(one, other, strict=True)) - by_chance) / ((first + second) / 2 - by_chance)
