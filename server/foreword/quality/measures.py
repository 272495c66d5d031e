"""English measures that a translator may convert: 40 miles may become 64 km."""

import re
from decimal import Decimal

# Into each metric unit that is commonly used for it.
_FACTORS = {
    r"miles?|mph": (1.609,),
    r"yards?|yds?": (0.914,),
    r"feet|foot|ft": (0.305, 30.5),
    r"inch(?:es)?|in\.": (2.54, 25.4),
    r"pounds?|lbs?": (0.454, 454),
    r"ounces?|oz": (28.35,),
    r"stone": (6.35,),
    r"gallons?": (3.785, 4.546),
    r"acres?": (0.405, 4047),
    r"(?:square|sq\.?) (?:feet|foot|ft)": (0.0929,),
    r"(?:square|sq\.?) miles?": (2.59,),
}
_RANGE = r"(?:\s?(?:to|and|or|-|–)\s?[\d.,]+)?[\s-]?"
_UNITS = [(re.compile(rf"{_RANGE}(?:{unit})(?![a-z])"), each) for unit, each in _FACTORS.items()]
_FAHRENHEIT = re.compile(rf"{_RANGE}(?:degrees?(?!s? (?:c\b|celsius|centigrade))|°\s?f|[fs]\b)")
_HEIGHT = re.compile(r"[\s-]?(?:foot|feet|ft)[\s-]?(\d\d?)\b")
INCHES_OF_A_HEIGHT = re.compile(r"\d[\s-]?(?:foot|feet|ft)[\s-]?$")
_SMALL = "one two three four five six seven eight nine ten eleven twelve"
_WORDED = {"half an": 0.5, "half a": 0.5, "an": 1, "a": 1} | {
    word: number for number, word in enumerate(_SMALL.split(), 1)
}
_WORDED_NUMBER = re.compile(rf"\b(?:{'|'.join(_WORDED)})\b")
ROUNDING = 0.1


def in_metric(value: float, following: str) -> list[float]:
    """`following` is the text after the number, in lower case."""
    if height := _HEIGHT.match(following):
        metres = (value * 12 + int(height[1])) * 0.0254
        return [metres, metres * 100]
    if _FAHRENHEIT.match(following):
        return [abs(value - 32) / 1.8, value / 1.8]  # A temperature, or a difference of two.
    return [value * factor for unit, each in _UNITS if unit.match(following) for factor in each]


def worded_in_metric(text: str) -> list[float]:
    """For `two miles` and `half an inch`."""
    return [
        converted
        for found in _WORDED_NUMBER.finditer(text)
        for converted in in_metric(_WORDED[found[0]], text[found.end() : found.end() + 20])
    ]


def is_rounding(value: Decimal, exact: float) -> bool:
    return abs(float(value) - exact) <= exact * ROUNDING or abs(float(value) - exact) <= 0.5
