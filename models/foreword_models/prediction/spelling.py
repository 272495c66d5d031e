"""Tidying the model's words before they are offered."""

import re

from foreword_models.catalog.card import base_language
from foreword_models.engines.vocabulary import UNKNOWN
from foreword_models.prediction.search import Word

# T5 lacks these letters, and no other that it lacks comes before the same ones.
_LOST_LETTERS = {
    "œ": re.compile(rf"{UNKNOWN}(?=u[fvrd]|il\b)"),
    "Ö": re.compile(rf"(?<!\w){UNKNOWN}(?=ff|st|ko|l\b|lp|rtl)"),
    "Ä": re.compile(rf"(?<!\w){UNKNOWN}(?=nder|hn|rzt|rg|u[ßs]|gy|th|lt|ra\b|qu|mt|ng|pf)"),
}


def respelt(text: str) -> str:
    for letter, lost in _LOST_LETTERS.items() if UNKNOWN in text else ():
        text = lost.sub(letter, text)
    return text


def mended(word: Word, source: str, language: str = "") -> Word:
    """Take characters that the model cannot write from the source, if the word stands there."""
    if UNKNOWN not in word.text:
        return word
    text = word.text.replace(f" {UNKNOWN} ", " - ") if " - " in source else word.text
    if text.startswith(f"{UNKNOWN} ") and base_language(language) == "fr":
        text = f"À{text[1:]}"
    core = text.split()[-1]
    pattern = r"[^\s\x00-\x7f]{1,4}".join(map(re.escape, core.split(UNKNOWN)))
    found = re.search(rf"(?<!\w){pattern}(?!\w)", source)
    return word._replace(text=text.removesuffix(core) + (found[0] if found else respelt(core)))


def distinct_rivals(first: Word, others: list[Word]) -> list[Word]:
    """Leave out single letters, and words that differ only in case or in their apostrophe."""
    found = {_plain(first): first}
    for word in others:
        if len(word.text.strip()) > 1:
            found.setdefault(_plain(word), word)
    return list(found.values())[1:]


def _plain(word: Word) -> str:
    return word.text.casefold().replace("\u2019", "'")
