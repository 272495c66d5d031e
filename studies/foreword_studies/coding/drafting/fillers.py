"""Remarks that say nothing. They are alike, and would otherwise make the largest theme."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from foreword_models.engines.embedder import Vectors
from foreword_models.words import WORD

_WORDS = """
    a ah aha alright all and anyway comment comments er erm eh hm huh i i'm just know let let's like
    me mean mhm m n na no none nope nothing now oh ok okay right see so then uh uhm um well yeah yep
    yes you
    alors bah ben bon bref d'accord donc euh hein non ouais oui rien voilà
    ach äh ähm also genau ja naja nein nichts tja
    bem bueno este nada pues sí sim vale allora boh ehm niente sì
"""
_ALIKE = ("Um.", "Okay.", "Yes.", "No.", "Hmm, well.", "All right.", "Let me see.", "Nothing.")
ALIKE_SIMILARITY = 0.8
SHORT_CHARACTERS = 20
_REPEATED = re.compile(r"(.)\1+")


def _sounds(text: str) -> set[str]:
    """`Ummm` is `um`."""
    plain = _REPEATED.sub(r"\1", text.casefold().replace("’", "'").replace("-", " "))
    return set(WORD.findall(plain))


FILLERS = _sounds(_WORDS)


def find(
    texts: Sequence[str], vectors: Vectors, embed: Callable[[Sequence[str]], Vectors]
) -> list[bool]:
    """By a list of words, and for other languages by being short and meaning what one does."""
    is_alike = np.max(vectors @ embed(_ALIKE).T, axis=1) >= ALIKE_SIMILARITY
    return [
        _sounds(text) <= FILLERS or (alike and len(text) <= SHORT_CHARACTERS and not text.isascii())
        for text, alike in zip(texts, is_alike.tolist(), strict=True)
    ]
