"""Large translation memories, made in several ways from a few thousand real sentences."""

import random
import re

from babel.messages.pofile import read_po

from tests.benchmarks.texts import DATA, half

_TEXTS = ["news/news", "medical/medical", "tagged/test-eurlex"]
_MARKUP = re.compile(r"</?(?:g|[be]?x)\b[^>]*>")
_NUMBER = re.compile(r"\d+")


def realistic_memory(count=500_000, seed=0):
    """English and French pairs: a fifth from software, the rest news, medicine and law.

    Most join stretches of two or three real pairs. One in ten revises an earlier pair, and one in
    twenty repeats one. The French lines up only roughly, so it serves for timing alone.
    """
    rng = random.Random(seed)
    prose, software = (
        [(source.split(), target.split()) for source, target in _kept(pairs)]
        for pairs in (_prose(), _software())
    )
    memory = [*_kept(_prose()), *_kept(_software())][:count]
    while len(memory) < count:
        chance = rng.random()
        if chance < 0.05:
            pair = rng.choice(memory)
        elif chance < 0.15:
            pair = _revised(rng.choice(memory), rng.choice(prose), rng)
        elif chance < 0.35:
            pair = _spliced(rng.sample(software, 2), [0, 1, 0, 1])
        else:
            cuts = sorted(rng.random() for _ in range(rng.choice([1, 2, 2])))
            pair = _spliced(rng.sample(prose, len(cuts) + 1), [0, *sorted(cuts * 2), 1])
        memory.append(pair)
    return memory


def realistic(count, rng):
    """Each maker gives sources, and real sentences that had no part in making them."""
    sources = [source for source, _ in realistic_memory(count, rng.random())]
    return sources, [source for source, _ in _left_out(_prose()) + _left_out(_software())]


def random_words(count, rng):
    """Words by their frequency, in no order: no phrase tells one text from another."""
    words = " ".join(source for source, _ in _kept(_prose())).split()
    sources = [" ".join(rng.choices(words, k=rng.randint(3, 30))) for _ in range(count)]
    return sources, [source for source, _ in _left_out(_prose())]


def near_copies(count, rng):
    """Each sentence hundreds of times over, with a word and a number changed."""
    pairs = _kept(_prose())
    words = " ".join(source for source, _ in pairs).split()
    sources = []
    for number in range(count):
        copy = rng.choice(pairs)[0].split()
        copy[rng.randrange(len(copy))] = rng.choice(words)
        sources.append(f"{' '.join(copy)} ({number})")
    return sources, [source for source, _ in _left_out(_prose())]


def labels(count, rng):
    """Only a few words each, where many texts reach 70% by chance."""
    words = " ".join(source for source, _ in _kept(_software()) + _kept(_prose())[:200]).split()
    sources = [" ".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(count)]
    return sources, [source for source, _ in _left_out(_software())]


def part_numbers(count, rng):
    """One sentence with other numbers, so that nearly every unit is a match."""
    verbs = ["Replace part", "Tighten bolt", "Order item"]
    sources = [
        f"{rng.choice(verbs)} {rng.randrange(10**4)}-{rng.randrange(10**6)} "
        f"before {rng.randrange(10**5)} km."
        for _ in range(count + 1000)
    ]
    return sources[1000:], sources[:1000]


def japanese(count, rng):
    lines = _lines("news/news.ja")
    kept = _kept(lines)

    def stretch():
        line = rng.choice(kept)
        start = rng.randrange(len(line))
        return line[start : start + rng.randint(4, 24)]

    sources = ["".join(stretch() for _ in range(rng.randint(1, 6))) for _ in range(count)]
    return sources, _left_out(lines)


MAKERS = [realistic, random_words, near_copies, labels, part_numbers, japanese]


def _kept(items):
    return half(items, tuning=True) + half(items, tuning=False)[::2]


def _left_out(items):
    return half(items, tuning=False)[1::2]


def _lines(name):
    return _MARKUP.sub("", (DATA / "translation" / name).read_text("utf-8")).strip().split("\n")


def _prose():
    sides = (
        [line for name in _TEXTS for line in _lines(f"{name}.{lang}")] for lang in ("en", "fr")
    )
    return [pair for pair in zip(*sides, strict=True) if all(map(str.strip, pair))]


def _software():
    with (DATA / "translation/software/wagtail-admin.fr.po").open("rb") as file:
        messages = [m for m in read_po(file) if m.id and m.string and not m.pluralizable]
    return [(message.id, message.string) for message in messages]


def _spliced(pairs, shares):
    """Takes from each pair the words between two shares of its length."""
    return tuple(
        " ".join(
            word
            for words, start, end in zip(side, shares[::2], shares[1::2], strict=True)
            for word in words[round(start * len(words)) : round(end * len(words))]
        )
        or side[0][0]
        for side in zip(*pairs, strict=True)
    )


def _revised(pair, lender, rng):
    number, place = str(rng.randint(2, 2030)), rng.random()
    revised = []
    for text, lent in zip(pair, lender, strict=True):
        words = _NUMBER.sub(number, text, count=1).split()
        words[int(place * len(words))] = lent[int(place * len(lent))]
        revised.append(" ".join(words))
    return tuple(revised)
