"""How a language writes numbers: its separators, its months, its words. All from Unicode's CLDR."""

import re
import unicodedata
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol
from unicode_rbnf import RbnfEngine
from unicode_rbnf.engine import RbnfError

from foreword_models.catalog.language_tags import variety

LARGEST_SPELT = 10**12
# Where words are not spaced, or take prefixes, a number's word may start anywhere.
_JOINING_SCRIPTS = {"Arab", "Hans", "Hant", "Hebr", "Jpan", "Kore", "Thai"}
_UNSPACED_SCALES = {
    character: 10**power
    for characters, power in (("百백", 2), ("千천", 3), ("万萬만", 4), ("億亿억", 8), ("兆조", 12))
    for character in characters
}
# Words that other languages often put in digits.
_ENGLISH_IDIOMS = {
    "half": (0.5, 1.5, 6, 30, 50),
    "quarter": (0.25, 4, 15, 25),
    "tripl|thrice|trio": (3,),
    "decade": (10, 20, 30),
    "teen": (10,),
    "dozen": (6, 10, 12),
    "noon|midday|midnight": (0, 12, 24),
    "fortnight": (14, 15),
    "centur|hundred": (100,),
}
_DROPPED = re.compile(r"[\u00ad\u0300-\u036f\u064b-\u065f]")
_ENDING = re.compile(r"(?<=\w{3})(?:[aeiouyаеиоья]|[ةي]|ون|ان)$")


def folded(text: str) -> str:
    """Without case and accents, which spellings of one number differ in."""
    bare = _DROPPED.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare)


class NumberWords:
    def __init__(self, tag: str) -> None:
        self.language, script, region = variety(tag)
        self._start = "" if script in _JOINING_SCRIPTS else r"(?<![^\W\d])"
        names = [f"{self.language}_{part}" for part in (region, script) if part] + [self.language]
        supported = RbnfEngine.get_supported_languages()
        self._engines = [RbnfEngine.for_language(name) for name in names if name in supported]
        self.decimal: str | None = None
        self.scales: dict[str, int] = {}
        """Words such as `million`, `Mrd` and `万`."""
        self._months: dict[float, set[str]] = {}
        for name in names:
            with suppress(UnknownLocaleError, ValueError):
                self._read(Locale.parse(name))
                break
        if self.language == "en":
            self.scales |= {"mn": 10**6, "bn": 10**9, "tn": 10**12}
        self.unspaced_scales = _UNSPACED_SCALES if script in _JOINING_SCRIPTS else {}
        self._pattern = lru_cache(4096)(self._compile)

    def spells(self, text: str, value: Decimal) -> bool:
        """Whether a folded text has the number as a word, as the start of one, or as a month."""
        if value > LARGEST_SPELT:
            return False
        pattern = self._pattern(int(value) if value % 1 == 0 else float(value))
        return bool(pattern and pattern.search(text))

    def _read(self, locale: Locale) -> None:
        self.decimal = get_decimal_symbol(locale)
        for context in locale.months.values():
            for number, name in (*context["wide"].items(), *context["abbreviated"].items()):
                self._months.setdefault(number, set()).add(folded(name).rstrip("."))
        for forms in locale.compact_decimal_formats.values():
            for size, form in (each for plural in forms.values() for each in plural.items()):
                word = re.sub(r"^0+\s*|'?\.'?|[\u200e\u200f]", "", form.pattern)
                if word.isalpha() and (zeros := form.pattern.count("0")):
                    self.scales[folded(word)] = int(size) // 10 ** (zeros - 1)

    def _compile(self, number: float) -> re.Pattern[str] | None:
        words = set()
        for engine in self._engines if number % 1 == 0 else ():
            for ruleset in (name for name in engine.rulesets if name.startswith("spellout")):
                with suppress(RbnfError):
                    words.add(folded("".join(engine.iter_format_number(number, ruleset))))
        forms = [
            r"[\s-]*".join(map(re.escape, re.split(r"[\s-]+", _ENDING.sub("", word))))
            for word in words
            if word and not re.search(r"\d", word)
        ]
        forms += (word for word, scale in self.scales.items() if scale == number and len(word) > 3)
        if self.language == "en":
            forms += (word for word, numbers in _ENGLISH_IDIOMS.items() if number in numbers)
        forms += [rf"{re.escape(month)}(?![a-z])" for month in self._months.get(number, ())]
        return re.compile(f"{self._start}(?:{'|'.join(forms)})") if forms else None


number_words = lru_cache(64)(NumberWords)
