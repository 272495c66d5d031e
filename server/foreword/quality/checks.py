"""The checks that run when a segment is confirmed. They warn, and never bar it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from foreword.quality.finding import Finding, listed
from foreword.quality.marks import check_marks, wording
from foreword.quality.numbers import check_numbers
from foreword_models.catalog.language_tags import variety
from foreword_models.prediction.request import Term

__all__ = ["Finding", "check"]


class Uses(Protocol):
    def __call__(self, target_text: str, term_text: str, loosely: bool = True) -> bool:
        """Whether a translation has a term in some form, or `loosely` even a related word."""


SENTENCE_WEIGHT = 5
"""A word counts 1, and one in lower case also its letters. A name seldom comes to so much."""
_IN_NAMES = re.compile("v[ao]n|d[aeiu]|de[lnr]|dos|l[ae]|bin|et|al")
_CONTENT_WORD = re.compile(r"[\w-]{4,}")
_DRAFT_MARKS = ("\ufffd", "[…]")
"""What the model could not spell, and where it could not go on."""
# Not a part of an address, a file's name or an identifier, nor a gloss in brackets.
_PLAIN_WORD = re.compile(r"(?<![\w./@\\=(-])[^\W\d_]{2,}(?![\w/@\\=-]|\.\w)")


def check(
    source: str,
    target: str,
    tags: Mapping[str, str],
    terms: Sequence[Term],
    uses: Uses,
    source_lang: str,
    target_lang: str,
) -> list[Finding]:
    """`tags` has each tag's markup as it is shown, and `terms` are those found in the source."""
    if not target.strip():
        return [Finding("empty", "The translation is empty.")] if source.strip() else []
    said, rendered = wording(source), wording(target)
    marks = list(check_marks(source, target, tags))
    if not rendered.strip() and any(map(str.isalnum, said)):
        return [Finding("empty", "The translation has no text, only tags.")]
    if _is_untranslated(said, rendered, source_lang, target_lang):
        return [Finding("untranslated", "The translation is the same as the source."), *marks]
    gaps = [mark for mark in _DRAFT_MARKS if target.count(mark) > source.count(mark)]
    return [
        *([Finding("unfinished", f"The draft still has {listed(gaps)}.")] if gaps else []),
        *marks,
        *check_numbers(said, rendered, source_lang, target_lang),
        *_check_terms(source, target, terms, uses),
    ]


def _is_untranslated(source: str, target: str, source_lang: str, target_lang: str) -> bool:
    """Names, codes and single words are often the same in both languages."""
    languages = variety(source_lang), variety(target_lang)
    if source.split() != target.split() or languages[0].language == languages[1].language:
        return False
    words = [word for word in _PLAIN_WORD.findall(source) if not word.isupper()]
    if any(word.lower() == word.upper() for word in words):  # A script without capitals.
        return languages[0].script != languages[1].script or len(words) > 2
    words = [word for word in words if not _IN_NAMES.fullmatch(word)]
    weight = len(words) + sum(len(word) for word in words if word.islower())
    return len(words) > 1 and weight >= SENTENCE_WEIGHT


def _check_terms(source: str, target: str, terms: Sequence[Term], uses: Uses) -> Iterator[Finding]:
    wordings = {(term.targets, term.forbidden): term for term in terms}
    wanted = {each for targets, _ in wordings for each in targets}
    allowed = {each for each in wanted if uses(target, each)}
    for term in wordings.values():
        name = listed([wording(source[term.start : term.end])])
        # A forbidden word may be part of a term that is rightly used.
        barred = [
            word
            for word in term.forbidden
            if uses(target, word, loosely=False) and not any(uses(each, word) for each in allowed)
        ]
        if barred:
            instead = f" Use {listed(term.targets)}." if term.targets else ""
            yield Finding("terms", f"The glossary forbids {listed(barred)} for {name}.{instead}")
        elif term.targets and not any(
            each in allowed or _is_spread(target, each, uses) for each in term.targets
        ):
            yield Finding("terms", f"The glossary has {listed(term.targets)} for {name}.")


def _is_spread(target: str, term: str, uses: Uses) -> bool:
    """Grammar may part or reorder a term's words: "cas confirmés de COVID-19"."""
    words = _CONTENT_WORD.findall(term)
    return len(words) > 1 and all(uses(target, word) for word in words)
