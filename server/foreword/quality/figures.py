"""The numbers that a text writes in digits, each with all that it may mean."""

import re
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal

from foreword.quality.measures import INCHES_OF_A_HEIGHT, in_metric
from foreword.quality.number_words import NumberWords, folded

LONGEST_MEASURE = 16
_SPACE = " \u00a0\u202f\u2009"
_FIGURE = re.compile(
    rf"[0-9]{{1,3}}(?:[{_SPACE}'’][0-9]{{3}}(?![0-9]))+(?:[.,][0-9]+)?|[0-9]+(?:[.,:][0-9]+)*"
)
_OTHER_DIGIT = re.compile(r"[^\D0-9]|[\u066b\u066c]|(?<=\d)[，．：](?=\d)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([., ])(?:\d{2,3}\1)*\d{3}")
_CLOCK_OR_DATE = re.compile(r"[0-2]?\d\.[0-5]\d")
_HOUR_MARK = re.compile(r"\s?(?:[ap]\.?\s?m\b|h(?![a-z])|heure|uhr|uur|時|点|시)")
_NAME_BEFORE = re.compile(r"(?<![A-Za-z])([A-Za-z]{0,12}[A-Z])[-\u2011]?$")
_WORD_AFTER = re.compile(r"[\s-]?(?:(?:de|di)\s)?([^\W\d_]+)")
_YEAR_BEFORE = re.compile(r"([12][0-9])[0-9]{2}[-–/]$")
_FRACTION = re.compile(r"(?<![0-9/])(?:1/[234]|2/3|3/4)(?![0-9/])")
_CENTS = re.compile(r"\s?(?:euro)?cent(?:s|imes?)?\b")
_PROVISION = re.compile(r"(?i)(?:arti[ck](?:le|el)|art\.|section|rule|§)\s?$")  # 8.3 is 8(3).
_DECADE = re.compile(r"'?s\b|er")


@dataclass
class Figure:
    text: str
    values: set[Decimal]
    parts: list["Figure"] = field(default_factory=list)
    """It may instead be several numbers: a time, a date or a list."""
    unscaled: set[Decimal] = field(default_factory=set)
    """The 2 of `2 million`."""
    metric: list[float] = field(default_factory=list)
    """What it comes to, if it is in miles or the like."""
    name: str = ""
    """What it is a part of, and may go with: the `covid` of `COVID-19`."""


def figures(text: str, words: NumberWords) -> list[Figure]:
    text = _OTHER_DIGIT.sub(lambda found: _ascii(found[0], words), text)
    every: list[Figure] = []
    open_end = -1
    for found in _FIGURE.finditer(text):
        before = text[max(0, found.start() - 14) : found.start()]
        after = folded(text[found.end() : found.end() + 24])
        figure = _read(found[0], words.decimal, is_hour=bool(_HOUR_MARK.match(after)))
        _add_context(figure, before, after, words)
        scale_end = found.end() + _apply_scale(figure, after, words)
        if found.start() == open_end and figure.values:  # 1億2,500万 is one number.
            higher = every.pop()
            total = {max(higher.values) + value for value in figure.values}
            figure = Figure(f"{higher.text}{text[open_end - 1]}{figure.text}", total)
        open_end = scale_end if scale_end > found.end() else -1
        every.append(figure)
    return every


def _add_context(figure: Figure, before: str, after: str, words: NumberWords) -> None:
    if name := _NAME_BEFORE.search(before):
        figure.name = name[1].casefold()
    elif INCHES_OF_A_HEIGHT.search(before):
        figure.name = "foot"
    elif figure.text == "1" and before.rstrip().endswith("No."):  # Often put as "the leader".
        figure.name = "no."
    elif len(figure.text) == 1 and _FRACTION.search(before[-3:] + figure.text + after[:3]):
        figure.name = "/"
    if len(figure.text) == 2 and figure.name.isalpha():  # FY19
        figure.values.add(Decimal(f"20{figure.text}"))
    if words.language == "en" and len(figure.text) < LONGEST_MEASURE:
        figure.metric = [each for value in figure.values for each in in_metric(float(value), after)]
    if _CENTS.match(after):
        figure.values |= {value / 100 for value in figure.values}
    if _PROVISION.search(before) and re.fullmatch("[0-9]+[.][0-9]+", figure.text):
        figure.parts = [Figure(piece, {Decimal(piece)}) for piece in figure.text.split(".")]
    if len(figure.text) == 2 and (year := _YEAR_BEFORE.search(before)):  # 2018-19
        figure.values.add(Decimal(year[1] + figure.text))
    if re.fullmatch("[12][0-9]{2}0", figure.text) and _DECADE.match(after):  # The 1980s, or 80s.
        figure.values.add(Decimal(figure.text[2:]))


def _ascii(character: str, words: NumberWords) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    arabic = {"\u066b": words.decimal or ".", "\u066c": " "}
    return arabic.get(character) or unicodedata.normalize("NFKC", character)


def _read(text: str, decimal: str | None, is_hour: bool) -> Figure:
    plain = re.sub(f"[{_SPACE}'’]", " ", text)
    pieces = re.split("[ .,:]", plain)
    figure = Figure(text, set())
    if _GROUPED.fullmatch(plain) or len(pieces) == 1:
        # Only a language's own convention can tell whether 1,000 is a thousand or one.
        is_ambiguous = len(pieces) == 2 and " " not in plain
        if is_ambiguous and (decimal is None or decimal in plain):
            figure.values.add(Decimal(".".join(pieces)))
        if not (is_ambiguous and decimal and decimal in plain):
            figure.values.add(Decimal("".join(pieces)))
        has_parts = len(pieces) == 2 and " " in plain and pieces[1][0] != "0"  # On May 3 100 left.
    else:
        whole = plain[: -len(pieces[-1]) - 1]
        is_decimal = ":" not in plain and plain[len(whole)] not in whole
        if is_decimal and (whole.isdigit() or _GROUPED.fullmatch(whole)):
            figure.values.add(Decimal(f"{''.join(pieces[:-1])}.{pieces[-1]}"))
        is_usual = figure.values and plain[len(whole)] == decimal
        has_parts = not is_usual or bool(_CLOCK_OR_DATE.fullmatch(plain))
    if has_parts:
        figure.parts = [Figure(piece, {Decimal(piece)}) for piece in pieces]
    hour = figure.parts[0] if figure.parts else figure
    if (is_hour or ":" in plain) and hour.text.isdigit() and len(hour.text) <= 2:
        hour.values |= {Decimal(int(hour.text) % 12 + shift) for shift in (0, 12)}
    return figure


def _apply_scale(figure: Figure, after: str, words: NumberWords) -> int:
    """Returns the length of a scale such as 万, which further digits may follow."""
    length, scale = 0, 1
    while step := words.unspaced_scales.get(after[length : length + 1]):
        length, scale = length + 1, scale * step
    word = following[1] if (following := _WORD_AFTER.match(after)) else ""
    scale = scale if length else words.scales.get(word, 1)
    if scale > 1 and figure.values:
        scaled = {value * scale for value in figure.values}
        if len(word) == 1 and word.isascii():  # An m may be a metre.
            figure.values |= scaled
        else:
            figure.unscaled, figure.values, figure.parts = figure.values, scaled, []
    return length if figure.values else 0
