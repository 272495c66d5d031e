"""Whether a translation has its source's numbers, in whatever way each language writes them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from foreword.quality.figures import Figure, figures
from foreword.quality.finding import Finding, listed
from foreword.quality.measures import is_rounding, worded_in_metric
from foreword.quality.number_words import folded, number_words

MAX_FIGURES = 200
"""Beyond this a segment is a table of figures, and they are only compared digit for digit."""
_ROMAN = re.compile(r"(?<![A-Za-z])[IVXL]{1,7}(?=(?:e|er|ème)?(?![^\W\d]))")
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50}
_UNWRITTEN = {"0", "00", "1", "2"}
"""Much else than a numeral can say these: an article, "both", "twice"."""


class _Side:
    def __init__(self, text: str, language: str) -> None:
        self._words, self._text = number_words(language), folded(text)
        self.figures = figures(text, self._words)
        every = [each for figure in self.figures for each in (figure, *figure.parts)]
        self._bare = {value for figure in every if not figure.unscaled for value in figure.values}
        self._bare.update(map(_roman_value, _ROMAN.findall(text)))
        self._values = self._bare.union(*(figure.values for figure in every))
        self._unscaled = {value for figure in every for value in figure.unscaled}
        self._metric = [each for figure in every for each in figure.metric]
        if self._words.language == "en":
            self._metric += worded_in_metric(self._text)

    def has(self, figure: Figure, thorough: bool) -> bool:
        if figure.values & self._values or figure.unscaled & self._bare:
            return True
        if not figure.unscaled and figure.values & self._unscaled:
            return True
        if thorough and self._implies(figure):
            return True
        parts = [part for part in figure.parts if part.text != "00"]
        return bool(parts) and all(self.has(part, thorough) for part in parts)

    def _implies(self, figure: Figure) -> bool:
        # "COVID-19" may become "the virus".
        name = rf"(?<![a-z]){re.escape(figure.name)}(?![a-z])"
        if figure.name and not re.search(name, self._text):
            return True
        rounded = {Decimal(round(each * by)) for each in figure.metric for by in (0.9, 1, 1.1)}
        spelt = figure.values | figure.unscaled | rounded
        return (
            any(self._words.spells(self._text, value) for value in spelt)
            or any(is_rounding(value, each) for each in self._metric for value in figure.values)
            or any(is_rounding(value, each) for each in figure.metric for value in self._values)
        )


def _roman_value(numeral: str) -> Decimal:
    digits = [_ROMAN_DIGITS[letter] for letter in numeral]
    return Decimal(sum(-this if this < after else this for this, after in pairwise([*digits, 0])))


def check_numbers(
    source: str, target: str, source_lang: str, target_lang: str
) -> Iterator[Finding]:
    given, written = _Side(source, source_lang), _Side(target, target_lang)
    thorough = len(given.figures) + len(written.figures) <= MAX_FIGURES
    missing = [figure.text for figure in given.figures if not written.has(figure, thorough)]
    added = [figure.text for figure in written.figures if not given.has(figure, thorough)]
    if copied := [text for text in missing if text in added and re.search("[.,]", text)]:
        yield Finding("numbers", f"{listed(copied)} is another number here. Check its separator.")
    elif missing and added:
        yield Finding("numbers", f"The source has {listed(missing)}; this has {listed(added)}.")
    elif missing:
        yield Finding("numbers", f"Missing from the translation: {listed(missing)}.")
    elif set(added) - _UNWRITTEN:
        yield Finding("numbers", f"Not in the source: {listed(added)}.")
