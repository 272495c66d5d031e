"""The checks that run when a segment is confirmed. They warn, and never bar it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from foreword.quality.finding import Finding, listed
from foreword.quality.marks import check_marks, wording
from foreword.quality.numbers import check_numbers
from foreword_models.catalog.language_tags import variety
from foreword_models.prediction.request import Term

__all__ = ["Finding", "check"]

Uses = Callable[[str, str], bool]
"""Whether a translation has a term in some form."""

# Not a part of an address, a file's name or an identifier.
_PLAIN_WORD = re.compile(r"(?<![\w./@\\=-])[^\W\d_]{2,}(?![\w/@\\=-]|\.\w)")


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
        return [Finding("empty", "The translation has no text, only tags."), *marks]
    if _is_untranslated(said, rendered, source_lang, target_lang):
        return [Finding("untranslated", "The translation is the same as the source."), *marks]
    return [
        *marks,
        *check_numbers(said, rendered, source_lang, target_lang),
        *_check_terms(source, target, terms, uses),
    ]


def _is_untranslated(source: str, target: str, source_lang: str, target_lang: str) -> bool:
    """Names, codes and single words are often the same in both languages."""
    languages = variety(source_lang), variety(target_lang)
    if source.split() != target.split() or languages[0].language == languages[1].language:
        return False
    words = _PLAIN_WORD.findall(source)
    if any(word.lower() == word.upper() for word in words):  # A script without capitals.
        return languages[0].script != languages[1].script or len(words) > 2
    return len(words) > 1 and any(word.islower() and len(word) > 2 for word in words)


def _check_terms(source: str, target: str, terms: Sequence[Term], uses: Uses) -> Iterator[Finding]:
    wordings = {(term.targets, term.forbidden): term for term in terms}
    allowed = {wanted for targets, _ in wordings for wanted in targets if uses(target, wanted)}
    for term in wordings.values():
        name = listed([wording(source[term.start : term.end])])
        # A forbidden word may be part of a term that is rightly used.
        barred = [
            word
            for word in term.forbidden
            if uses(target, word) and not any(uses(wanted, word) for wanted in allowed)
        ]
        if barred:
            instead = f" Use {listed(term.targets)}." if term.targets else ""
            yield Finding("terms", f"The glossary forbids {listed(barred)} for {name}.{instead}")
        elif term.targets and allowed.isdisjoint(term.targets):
            yield Finding("terms", f"The glossary has {listed(term.targets)} for {name}.")
