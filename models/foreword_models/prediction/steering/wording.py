"""Telling a term in a translation, in any of its forms, and fitting one into a sentence."""

import re
from dataclasses import dataclass
from functools import lru_cache

from foreword_models.matching.inflection import Inflection
from foreword_models.matching.tokens import tokens
from foreword_models.prediction.request import Term
from foreword_models.prediction.steering.renderings import Rendering
from foreword_models.words import WORD

Stems = tuple[str, ...]

_ELISIONS = {
    "fr": {"le": "l'", "la": "l'", "de": "d'", "que": "qu'", "du": "de l'", "au": "à l'"},
    "it": {"il": "l'", "la": "l'", "lo": "l'", "del": "dell'", "della": "dell'", "una": "un'"},
    "ca": {"el": "l'", "la": "l'", "de": "d'"},
}
_VOWEL = re.compile("[aeiouhàâäéèêëîïôöûüœæ]", re.I)
_ARTICLE = re.compile(r"(?<![\w'])(\w+)( |['\u2019])\Z")
_LONGEST_ENDING = 3


@dataclass(frozen=True, eq=False)
class Entry:
    """A glossary's entry, with all the places where this source has it."""

    targets: tuple[str, ...]
    forbidden: tuple[str, ...]
    renderings: tuple[Rendering, ...]

    @property
    def count(self) -> int:
        return len(self.renderings)


def entries(terms: tuple[Term, ...], renderings: list[Rendering]) -> list[Entry]:
    grouped: dict[tuple[tuple[str, ...], ...], list[Rendering]] = {}
    for term, rendering in zip(terms, renderings, strict=True):
        sides = (tuple(filter(None, map(str.strip, side))) for side in term[2:])
        grouped.setdefault(tuple(sides), []).append(rendering)
    return [Entry(key[0], key[1], tuple(found)) for key, found in grouped.items()]


class Wording:
    def __init__(self, language: str) -> None:
        self.language = language
        self._stem = lru_cache(1024)(Inflection(language).stem)
        self._stems = lru_cache(256)(self._stems_of)
        self.uses = lru_cache(256)(self._uses)

    def is_form_of(self, word: str, term: str) -> bool:
        """The stemmer also joins derived words, which differ by more than an ending."""
        near = abs(len(word) - len(term)) <= _LONGEST_ENDING
        return near and self._stems(word) == self._stems(term)

    def has(self, text: str, term: str) -> bool:
        return self._count(text, (term,)) > 0

    def has_forbidden(self, terms: tuple[Term, ...], text: str) -> bool:
        return any(
            self._count(text, (phrase,)) and not self._within(phrase, term.targets)
            for term in terms
            for phrase in term.forbidden
        )

    def forbids(self, entry: Entry, text: str) -> bool:
        """Whether the text's last word completes a forbidden term."""
        return any(
            self._stems(text)[-len(self._stems(phrase)) :] == self._stems(phrase)
            and not self._is_allowed(entry, phrase, text)
            for phrase in entry.forbidden
        )

    def renders(self, entry: Entry, before: str, word: str) -> bool:
        """Whether the word is the model's way to say the term, and not some other source word."""
        if entry.targets[0].lower() in word.lower():
            return False  # A compound that has the term in it.
        if self._stems(word) in map(self._stems, entry.forbidden):
            return True
        for rendering in entry.renderings:
            known = self._within(word, rendering.words[:1] + rendering.unsteered[:1])
            known = known or self._stems(word) == self._stems(" ".join(rendering.words))
            if known and self._count(before, (word, *entry.targets)) >= self._count(
                rendering.earlier, (word,)
            ):
                return True
        return False

    def repeats(self, entry: Entry, before: str, word: str) -> bool:
        """Whether the model, not knowing the term just written, says it again in its own words."""
        own = tuple(word for rendering in entry.renderings for word in rendering.words)
        recent = self._stems(before)
        return self._within(word, own) and any(
            recent[-len(stems) :] == stems for stems in map(self._stems, entry.targets)
        )

    def may_elide(self, word: str, entry: Entry) -> bool:
        """Whether the word is an article that must shrink if the term comes next."""
        elisions = _ELISIONS.get(self.language, ())
        return word.lower() in elisions and opens_with_vowel(entry.targets[0])

    def _is_allowed(self, entry: Entry, phrase: str, text: str) -> bool:
        """A forbidden word may be part of an allowed term, or differ from it in spelling alone."""
        spelled = text.lower().endswith(phrase.lower())
        return self._within(phrase, entry.targets) and not (
            spelled and all(phrase.lower() not in target.lower() for target in entry.targets)
        )

    def _uses(self, entry: Entry, text: str) -> int:
        return self._count(text, entry.targets)

    def _within(self, phrase: str, texts: tuple[str, ...]) -> bool:
        return any(self._count(text, (phrase,)) for text in texts)

    def _count(self, text: str, phrases: tuple[str, ...]) -> int:
        stems, wanted = self._stems(text), set(filter(None, map(self._stems, phrases)))
        return sum(
            any(stems[place : place + len(phrase)] == phrase for phrase in wanted)
            for place, stem in enumerate(stems)
            if any(stem == phrase[0] for phrase in wanted)
        )

    def _stems_of(self, text: str) -> Stems:
        return tuple(self._stem(token.text.casefold()) for token in tokens(text))


def opens_with_vowel(word: str) -> bool:
    return _VOWEL.match(word) is not None


def capitalised(term: str, before: str) -> str:
    """At a sentence's start, unless the term has capitals of its own, as `iPhone` has."""
    opens = WORD.search(before) is None and WORD.findall(term)[:1] == WORD.findall(term.lower())[:1]
    return term[0].upper() + term[1:] if opens else term


def joined(before: str, term: str, language: str) -> list[str]:
    """The ways in which `before` may end, with its last word elided or not as the term needs."""
    elisions, article = _ELISIONS.get(language, {}), _ARTICLE.search(before)
    if article is None:
        return [before]
    if opens_with_vowel(term):
        forms = [elisions[article[1].lower()]] if article[1].lower() in elisions else []
    else:
        short = f"{article[1].lower()}'" if article[2] != " " else ""
        forms = [f"{full} " for full, elided in elisions.items() if elided == short]
    cased = (form.capitalize() if article[1][0].isupper() else form for form in forms)
    return [before[: article.start()] + form for form in cased] or [before]
