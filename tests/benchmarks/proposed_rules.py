"""Habits planted in simulated post-editing, and which of them are proposed as rules."""

import random
from collections import Counter, defaultdict

import click
from scipy.stats import binomtest

from foreword_studies.training.example import Example
from foreword_studies.training.gathering.gathered import Correction
from foreword_studies.training.teaching.proposing import propose
from foreword_studies.training.teaching.telling_words import telling_words
from tests.benchmarks import medical

RATES = {"habit": 0.9, "toss-up": 0.5, "whim": 0.2}
"""How often the editor changes such a word to their own."""
PLANTED = 6
SEGMENTS = 300
ALIGNED = 0.8


@click.command()
@click.option("--editors", default=40)
def proposed_rules(editors):
    """The corrections are made up directly, with the medical translations as the drafts."""
    planted, found, stray = Counter(), Counter(), 0
    for seed in range(editors):
        chance = random.Random(seed)
        start = chance.randrange(medical.TRAINING_SEGMENTS - SEGMENTS)
        kinds, corrections, texts = _work(medical.training()[start : start + SEGMENTS], chance)
        rules = {each.rule[:2] for each in propose(corrections, texts, "en", "fr")}
        planted.update(kinds.values())
        found.update(kinds[rule] for rule in rules if rule in kinds)
        stray += len(rules - kinds.keys())
    for (kind, is_rare), count in sorted(planted.items()):
        low, high = binomtest(hits := found[kind, is_rare], count).proportion_ci()
        uses = "3 to 5" if is_rare else "6 or more"
        print(f"{kind}, in {uses} segments: {hits} of {count} proposed ({low:.0%} to {high:.0%})")
    print(f"proposed and never planted: {stray}")


def _work(lines, chance):
    """Besides the planted changes, one word of each segment becomes any other."""
    places = defaultdict(set)
    for number, line in enumerate(lines):
        for word in telling_words("fr").content(line.text):
            places[word.text.lower()].add(number)
    vocabulary = sorted(places)
    chosen = chance.sample([w for w in vocabulary if len(places[w]) >= 3], PLANTED * len(RATES))
    kinds = dict(zip(chosen, [*RATES] * PLANTED, strict=True))
    sources = {word: _source_word(lines, places[word]) for word in chosen}
    corrections, texts = [], []
    for number, line in enumerate(lines):
        text, words = line.text, telling_words("fr").content(line.text)
        noise = chance.choice(words or [None])
        changed = {w for w in kinds if number in places[w] and chance.random() < RATES[kinds[w]]}
        for word in reversed(words):
            if (old := word.text.lower()) in changed or word is noise:
                new = f"{old}x" if old in changed else chance.choice(vocabulary)
                tie = sources.get(old, "") if chance.random() < ALIGNED else ""
                tie = tie if tie in line.source.lower() else ""
                text, place = text[: word.start] + new + text[word.end :], ("", "job", number)
                corrections.append(
                    Correction("draft", old, new, tie, line.source, text[: word.start], *place, 1)
                )
        texts.append(Example("text", line.source, "", text))
    planted = {(w, f"{w}x"): (kind, len(places[w]) < 6) for w, kind in kinds.items()}
    return planted, corrections, texts


def _source_word(lines, places):
    words = telling_words("en").content
    counts = Counter(w.text.lower() for n in sorted(places) for w in words(lines[n].source))
    return max(counts, key=counts.get, default="")
