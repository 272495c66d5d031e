"""A targeted edit: a correction is trained in, while other sentences are held as they were."""

import random
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from foreword_models.words import first_word
from foreword_studies.training.example import Example
from foreword_studies.training.fitting.fit import Report, fit
from foreword_studies.training.fitting.lessons import Languages
from foreword_studies.training.fitting.recipe import EDIT

HELD_TEXTS = 48
HELD_CHARACTERS = 300
"""Of each text in writing, where a text is a whole document."""
STEM_LETTERS = 4


def edit(
    checkpoint: Path,
    served: Path,
    languages: Languages,
    corrections: Sequence[Example],
    others: Sequence[Example],
    work: Path,
    report: Report = lambda *_: None,
    parent: Path | None = None,
    threads: int = 1,
) -> Path:
    """As `fit`. Some of the `others`, which are any texts in these languages, are held."""
    recipe, held = replace(EDIT, threads=threads), to_hold(corrections, others)
    return fit(checkpoint, served, languages, corrections, recipe, work, report, held, parent)


def to_hold(corrections: Sequence[Example], others: Sequence[Example]) -> list[Example]:
    """What leads up to each correction, and other texts that it is not about."""
    leads = [Example("text", each.source, "", each.before) for each in corrections if each.before]
    texts = [each for each in others if each.kind == "text" and each.weight > 0]
    random.Random(0).shuffle(texts)
    unrelated = (text for text in texts if not any(_is_about(each, text) for each in corrections))
    return [
        Example("text", text.source, "", (text.before + text.chosen)[-HELD_CHARACTERS:])
        if not text.source
        else replace(text, weight=1.0)
        for text in (*leads, *islice(unrelated, HELD_TEXTS))
    ]


def _is_about(correction: Example, text: Example) -> bool:
    """It has the correction's word, either way, and in translation a like source."""
    words = _stems(first_word(correction.rejected)) | _stems(first_word(correction.chosen))
    is_alike = not text.source or _stems(text.source) & _stems(correction.source)
    return bool(is_alike and words & _stems(text.chosen))


def _stems(text: str) -> set[str]:
    return {word[:STEM_LETTERS] for word in re.findall(r"\w{4,}", text.casefold())}
