"""Which of a person's rules hold for a segment. Pure."""

from collections.abc import Iterable
from functools import lru_cache

from foreword_models.learning.rules import Rule, Rules
from foreword_models.matching.terms import Glossary, GlossaryEntry


class Rulebook:
    """All of one person's rules in a project, of which some are tied to words of a source."""

    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        rules = list(rules)
        self._general = Rules(rule for rule in rules if not rule.source)
        # Of two about one text the later counts, which is then the one with the longer tie.
        self._tied = sorted((r for r in rules if r.source), key=lambda rule: len(rule.source))
        self._ties = lru_cache(8)(self._index)
        self._joined = lru_cache(32)(lambda tied: Rules([*self._general, *tied]))
        self.within = lru_cache(32)(self._within)

    def _within(self, source: str, language: str) -> Rules:
        """A tied rule comes before a general one about the same text."""
        if not (self._tied and source):
            return self._general
        met = {entry.source for entry in self._ties(language).entries_in(source)}
        tied = tuple(rule for rule in self._tied if rule.source in met)
        return self._joined(tied) if tied else self._general

    def _index(self, language: str) -> Glossary:
        return Glossary((GlossaryEntry(rule.source, ()) for rule in self._tied), language, "")
