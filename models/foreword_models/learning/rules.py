"""A person's rules: "never suggest X" and "write Y for X". Pure."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from foreword_models.matching.tokens import Token, tokens

Key = tuple[str, ...]

_SENTENCE_OPENS = re.compile(r"(?:\A|[.!?\n])\W*\Z")


class Rule(NamedTuple):
    unwanted: str
    wanted: str = ""
    """Empty if nothing takes its place."""
    source: str = ""
    """It holds only where a segment's source has these words, in any form. See `Rulebook`."""

    def wanted_after(self, before: str) -> str:
        """With a capital at a sentence's start, unless it has its own, as `iPhone` has."""
        opens = self.wanted.partition(" ")[0].islower() and _SENTENCE_OPENS.search(before[-20:])
        return self.wanted[0].upper() + self.wanted[1:] if opens else self.wanted


class Breach(NamedTuple):
    start: int
    end: int
    rule: Rule


def key_of(text: str) -> Key:
    """Texts with one key are the same to a rule: case, hyphens, spaces and tags do not count."""
    return _key(tokens(text))


def has_words(text: str, words: str) -> bool:
    whole, part = key_of(text), key_of(words)
    return bool(part) and any(whole[n : n + len(part)] == part for n in range(len(whole)))


class Rules:
    """Those that are in force."""

    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self._by_key = {key: rule for rule in rules if (key := key_of(rule.unwanted))}
        self._by_opening: dict[Key, list[Rule]] = {}
        for key, rule in self._by_key.items():
            for length in range(1, len(key)):
                self._by_opening.setdefault(key[:length], []).append(rule)
        self._longest = max(map(len, self._by_key), default=0)
        self.reach = 20 + max((len(a) + len(b) for a, b, _ in self._by_key.values()), default=0)
        """How many characters before a suggestion can bear on it."""

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._by_key.values())

    def __len__(self) -> int:
        return len(self._by_key)

    def allows(self, suggestion: str, before: str = "") -> bool:
        """Whether a suggestion neither holds an unwanted text nor completes one after `before`."""
        before = before[-self.reach :]
        return not self.breaches(before + suggestion, len(before))

    def applied(self, suggestion: str, before: str = "") -> str | None:
        """The suggestion with each Y for its X, or None if it would still break a rule."""
        before = before[-self.reach :]
        rewritten = self.rewritten(suggestion, before)
        return rewritten if self.allows(rewritten, before) else None

    def rewritten(self, suggestion: str, before: str = "") -> str:
        """With each Y for its X. What has no Y, or has begun in `before`, stays."""
        text = before + suggestion
        for start, end, rule in reversed(self.breaches(text, len(before))):
            if rule.wanted and start >= len(before):
                text = text[:start] + rule.wanted_after(text[:start]) + text[end:]
        return text[len(before) :]

    def breaches(self, text: str, past: int = 0) -> list[Breach]:
        """The unwanted texts that end after `past`. Of two that overlap, the earlier and longer."""
        words = tokens(text) if self._by_key else []
        key, found = _key(words), list[Breach]()
        for first, word in enumerate(words):
            if found and word.start < found[-1].end:
                continue
            last = first + 1
            while last < len(key) and key[first:last] in self._by_opening:
                last += 1
            for stop in range(last, first, -1):
                rule, end = self._by_key.get(key[first:stop]), words[stop - 1].end
                if rule and end > past and not _is_wanted(text, Breach(word.start, end, rule)):
                    found.append(Breach(word.start, end, rule))
                    break
        return found

    def openings(self, text: str) -> Iterator[tuple[Breach, str]]:
        """Each unwanted text whose first words end this one, with the rest of it."""
        words = tokens(text)[-self._longest :] if self._by_opening else []
        for first, word in enumerate(words):
            for rule in self._by_opening.get(_key(words[first:]), ()):
                reached = tokens(rule.unwanted)[len(words) - first - 1].end
                yield Breach(word.start, len(text), rule), rule.unwanted[reached:]


def _key(words: list[Token]) -> Key:
    return tuple(word.text.casefold() for word in words)


def _is_wanted(text: str, breach: Breach) -> bool:
    """Y may have X in it, or differ from it only by a capital or a hyphen."""
    start, end, rule = breach
    return any(
        text.startswith(rule.wanted_after(text[:place]), place)
        for place in range(max(0, end - len(rule.wanted)), start + 1)
    )
