"""Which OPUS-MT repository translates a language pair.

Over a thousand are named after their pair, so the hub is asked for that name. The table holds the
pairs that are published otherwise, or only in a model for a group of languages.
"""

import re

from foreword_models.catalog.language_tags import variety

OWNER = "Helsinki-NLP/"
_NAMED = re.compile(r"opus-(?:mt|tatoeba)(?:-tc(?:-bible)?-(?:big|base))?-(\w+)-(\w+)\Z")
_HUB_CODES = {"nb": "no", "fil": "tl"}

_BALTIC = "lt lv"
_EAST_SLAVIC = "be ru uk"
_NORDIC = "da nb sv"
_ROMANCE = "ca es fr gl it pt ro"
_SERBO_CROATIAN = "bs hr sr"
_SOUTH_SLAVIC = "bg hr mk sl sr"
_WEST_SLAVIC = "cs pl"

# Each repository's source and target languages. The first that has a pair is taken.
_IRREGULAR = {
    "opus-tatoeba-en-ja": ("en", "ja"),  # opus-mt-en-jap learnt from the Bible alone.
    "opus-mt-tc-big-en-ko": ("en", "ko"),
    "opus-mt-tc-big-en-lt": ("en", "lt"),
    "opus-mt-tc-big-en-lv": ("en", "lv"),
    "opus-mt-tc-big-en-pt": ("en", "pt"),
    "opus-mt-tc-big-en-tr": ("en", "tr"),
    "opus-mt-tc-big-en-gmq": ("en", "nb nn"),
    "opus-mt-tc-base-en-sh": ("en", _SERBO_CROATIAN),
    "opus-mt-en-sla": ("en", "be pl sl"),
    "opus-mt-tc-bible-big-deu_eng_fra_por_spa-iir": ("en", "bn fa"),
    "opus-mt-en-mul": ("en", "th"),
    "opus-mt-ROMANCE-en": ("pt ro", "en"),
    "opus-mt-swc-en": ("sw", "en"),
    "opus-mt-tc-big-el-en": ("el", "en"),
    "opus-mt-tc-big-he-en": ("he", "en"),
    "opus-mt-tc-big-lt-en": ("lt", "en"),
    "opus-mt-tc-big-gmq-en": ("nb nn", "en"),
    "opus-mt-tc-big-sh-en": (_SERBO_CROATIAN, "en"),
    "opus-mt-tc-big-zls-en": ("sl", "en"),
    "opus-mt-tc-big-zle-en": ("be", "en"),
    "opus-mt-tc-bible-big-iir-en": ("fa", "en"),
    "opus-tatoeba-de-ro": ("de", "ro"),
    "opus-tatoeba-es-zh": ("es", "zh"),
    "opus-tatoeba-fr-it": ("fr", "it"),
    "opus-mt-tc-big-zh-ja": ("zh", "ja"),
}
# Some of their pairs have a smaller model of their own, which is asked for first.
_GROUPS = {
    "opus-mt-tc-big-itc-itc": (_ROMANCE, _ROMANCE),
    "opus-mt-tc-big-itc-tr": (_ROMANCE, "tr"),
    "opus-mt-tc-big-itc-bat": (_ROMANCE, _BALTIC),
    "opus-mt-tc-big-gmq-gmq": (_NORDIC, _NORDIC),
    "opus-mt-tc-big-gmq-itc": (_NORDIC, _ROMANCE),
    "opus-mt-tc-big-gmq-zlw": (_NORDIC, _WEST_SLAVIC),
    "opus-mt-tc-big-de-gmq": ("de", _NORDIC),
    "opus-mt-tc-big-de-zle": ("de", _EAST_SLAVIC),
    "opus-mt-tc-big-it-zle": ("it", _EAST_SLAVIC),
    "opus-mt-tc-big-pt-zle": ("pt", _EAST_SLAVIC),
    "opus-mt-tc-big-zlw-zle": (_WEST_SLAVIC, _EAST_SLAVIC),
    "opus-mt-tc-big-zle-de": (_EAST_SLAVIC, "de"),
    "opus-mt-tc-big-zle-it": (_EAST_SLAVIC, "it"),
    "opus-mt-tc-big-zle-pt": (_EAST_SLAVIC, "pt"),
    "opus-mt-tc-big-zle-zlw": (_EAST_SLAVIC, _WEST_SLAVIC),
    "opus-mt-tc-big-zls-de": (_SOUTH_SLAVIC, "de"),
    "opus-mt-tc-big-zls-itc": (_SOUTH_SLAVIC, "es fr it pt ro"),
}


def is_opus(name: str) -> bool:
    return name.startswith(f"{OWNER}opus-")


def repositories(source_lang: str, target_lang: str) -> list[str]:
    """The names to ask the hub for, in order."""
    source, target = variety(source_lang).language, variety(target_lang).language
    if source == target:
        return []

    def first_in(table: dict[str, tuple[str, str]]) -> list[str]:
        return [
            OWNER + name
            for name, (sources, targets) in table.items()
            if source in sources.split() and target in targets.split()
        ][:1]

    codes = "-".join(_HUB_CODES.get(language, language) for language in (source, target))
    return first_in(_IRREGULAR) or [f"{OWNER}opus-mt-{codes}", *first_in(_GROUPS)]


def languages(name: str) -> tuple[list[str], list[str]]:
    """The source and target languages that a model's name tells of. A group's code tells none."""
    if listed := (_IRREGULAR | _GROUPS).get(name.removeprefix(OWNER)):
        return listed[0].split(), listed[1].split()
    named = _NAMED.search(name)
    return (single_languages(named[1]), single_languages(named[2])) if named else ([], [])


def single_languages(codes: str) -> list[str]:
    """`cat_oci_spa` names three. A group, such as `zle`, has no usual script."""
    return [code for code in re.split("[_+]", codes) if code and variety(code).script]
