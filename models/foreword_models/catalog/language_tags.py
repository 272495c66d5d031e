"""The many ways to name one language: `no`, `nb_NO`, `nob`, `>>nob<<`, `nob_Latn`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from babel.core import get_global

TARGET_TOKEN = re.compile(r">>\w+<<")
"""OPUS-MT's way to name the target language."""
LANGUAGE_TOKEN = re.compile(r"[a-z]{3}_[A-Z][a-z]{3}|__[a-z]{2,3}__")
"""NLLB's and M2M-100's ways to name either language."""

# Beyond CLDR's aliases. OPUS-MT calls Brazilian Portuguese `pob`.
_ALIASES = {"no": "nb", "nor": "nb", "pob": "pt_BR"}
_SAME_SCRIPTS = {"Hang": "Kore"}


class Variety(NamedTuple):
    language: str
    script: str
    """The usual one, if the tag names none."""
    region: str


@lru_cache(2048)
def variety(tag: str) -> Variety:
    first, *given = re.split("[-_]", tag.strip("<>_").lower())
    alias = _ALIASES.get(first) or get_global("language_aliases").get(first, first)
    language, *implied = alias.split("_")
    parts = [*given, *implied]
    script = next((part.title() for part in parts if len(part) == 4), "")
    region = next((part.upper() for part in parts if len(part) == 2 or part.isdigit()), "")
    likely = get_global("likely_subtags")
    usual = likely.get(f"{language}_{region}") or likely.get(language) or "__"
    return Variety(language, _SAME_SCRIPTS.get(script, script) or usual.split("_")[1], region)


def closest(tag: str, offered: Iterable[str]) -> str | None:
    """The same language, in its script if possible, and then of its region or of none.

    Of two that mean the same, such as `cmn` and `cmn_Hans`, the more explicit is taken.
    """
    wanted = variety(tag)

    def distance(other: str) -> tuple[bool, bool, bool, int]:
        _, script, region = variety(other)
        return script != wanted.script, region != wanted.region, bool(region), -len(other)

    same = (other for other in offered if variety(other).language == wanted.language)
    return min(same, key=distance, default=None)
