"""Tidying the model's words before they are offered."""

import re

from foreword_models.engines.vocabulary import UNKNOWN
from foreword_models.prediction.search import Word


def mended(word: Word, source: str) -> Word:
    """Take characters that the model cannot write from the source, if the word stands there."""
    if UNKNOWN not in word.text:
        return word
    core = word.text.split()[-1]
    pattern = r"[^\s\x00-\x7f]{1,4}".join(map(re.escape, core.split(UNKNOWN)))
    found = re.search(rf"(?<!\w){pattern}(?!\w)", source)
    return word._replace(text=word.text.removesuffix(core) + found[0]) if found else word


def distinct_rivals(first: Word, others: list[Word]) -> list[Word]:
    """Leave out single letters, and words that differ only in case or in their apostrophe."""
    found = {_plain(first): first}
    for word in others:
        if len(word.text.strip()) > 1:
            found.setdefault(_plain(word), word)
    return list(found.values())[1:]


def _plain(word: Word) -> str:
    return word.text.casefold().replace("\u2019", "'")
