"""How much a translation model relies on each source word for one word of a translation."""

from typing import NamedTuple

from rapidfuzz.distance import Prefix

from foreword_models.engines.translator import TranslatorEngine
from foreword_models.errors import ModelError, TooMuchTextError
from foreword_models.tags import without_tags
from foreword_models.words import WORD, Span

MAX_WORDS, MAX_CHARACTERS = 150, 1500
"""The source is read once for each of its words, so time grows with the square of its length."""


class Reliance(NamedTuple):
    log_probability: float
    """Of the word, after the words before it."""
    falls: list[float]
    """For each source word, how much lower that is without it."""


def reliance(
    engine: TranslatorEngine, prompt: str, source: str, text: str, focus: Span
) -> Reliance:
    spans = [word.span() for word in WORD.finditer(source)]
    if len(spans) > MAX_WORDS or max(len(source), focus[1]) > MAX_CHARACTERS:
        raise TooMuchTextError(
            f"The model maps up to {MAX_WORDS} source words, and {MAX_CHARACTERS:,} characters "
            "on either side. Use single sentences."
        )
    before, path = (engine.vocabulary.encode(_plain(text[:end])) for end in focus)
    # A token that begins before the word and reaches into it counts as the word's.
    start = Prefix.similarity(before, path)
    if start == len(path):
        raise ModelError("The focus holds nothing that the model reads.")
    sources = [source, *(source[:begin] + source[end:] for begin, end in spans)]
    whole, *without = engine.score_sources([prompt + _plain(s) for s in sources], path, start)
    return Reliance(whole, [whole - each for each in without])


def _plain(text: str) -> str:
    return " ".join(without_tags(text).split())
