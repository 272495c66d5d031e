"""Languages as people label them: `EN_us`, `German`, `Français (Canada)`."""

import re
import unicodedata
from functools import cache

from babel import Locale, localedata
from babel.core import get_global

from foreword.languages import LANGUAGES
from foreword_models.catalog.card import base_language

_CODE = re.compile(r"([a-z]{2,3})(?:[-_ ]([a-z]{4}))?(?:[-_ ]([a-z]{2}|\d{3}))?")
_TAG = re.compile("[a-z]{2,3}(?:-[A-Za-z0-9]{1,8})*")
_OTHER_NAMES = {"farsi": "fa", "mandarin": "zh", "jp": "ja", "cn": "zh", "cz": "cs", "dk": "da"}


def tidy_code(code: str) -> str:
    """In the usual letter case, as `zh-Hant-TW`."""
    first, *rest = re.split("[-_]", code.strip().lower())
    cased = ({2: part.upper(), 4: part.title()}.get(len(part), part) for part in rest)
    return "-".join([first, *cased])


def is_exact_code(label: str) -> bool:
    """A code of any language, with any subtags, in just the letter case that programs use."""
    known = label.partition("-")[0] in Locale("en").languages
    return known and _TAG.fullmatch(label) is not None and label == tidy_code(label)


def language_code(label: str) -> str | None:
    """For a label that is a code."""
    found = _CODE.fullmatch(label.lower())
    if not found or not (base := _bases().get(found[1])):
        return None
    english = Locale("en")
    if found[2] and found[2].title() not in english.scripts:
        return None
    region = "GB" if found[3] == "uk" else (found[3] or "").upper()
    if region and region not in english.territories:
        return None
    return tidy_code("-".join(filter(None, [base, found[2], region])))


def language_of(words: list[str]) -> str | None:
    """For the words of a code, or of a name in any of the languages that Foreword lists."""
    label = " ".join(words)
    if found := language_code(label) or _names().get(_bare(label)):
        return found
    if len(words) < 2 or not (base := _names().get(_bare(words[0]))):
        return None
    rest = " ".join(words[1:])
    if (code := language_code(rest)) and base_language(code) == base:
        return code
    if region := _regions(base).get(_bare(rest)):
        return f"{base}-{region}"
    return language_code(f"{base} {rest}")


def _bare(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if letter.isalnum())


@cache
def _bases() -> dict[str, str]:
    """Most three-letter codes are also words, so only those of major languages count."""
    bases = {code: code for code in map(str, Locale("en").languages) if len(code) == 2}
    aliases = get_global("language_aliases")
    bases |= {
        str(old): str(new)
        for old, new in aliases.items()
        if len(str(old)) == 3 and new in LANGUAGES
    }
    return bases | {code: code for code in ("fil", "yue", "ckb")}


@cache
def _names() -> dict[str, str]:
    names = dict(_OTHER_NAMES)
    for speaker in ["en", *LANGUAGES]:
        for code, name in Locale(speaker).languages.items():
            if code.split("_")[0] in _bases():
                names.setdefault(_bare(name), tidy_code(code))
    return names


@cache
def _regions(language: str) -> dict[str, str]:
    regions = {"simplified": "Hans", "traditional": "Hant", "usa": "US"}
    for speaker in filter(localedata.exists, ["en", language]):
        regions |= {_bare(name): code for code, name in Locale(speaker).territories.items()}
    return regions
