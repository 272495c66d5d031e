"""Repeated corrections, summed up as rules. Pure."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from msgspec import Struct
from msgspec.structs import replace
from rapidfuzz.distance import Prefix

from foreword_models.learning.comments import first_term
from foreword_models.learning.erasures import item_digest
from foreword_models.learning.rules import Key, Rule, Rules, key_of
from foreword_models.learning.tied_rules import Rulebook
from foreword_models.matching.tokens import tokens
from foreword_models.words import WORD
from foreword_studies.training.example import Example
from foreword_studies.training.gathering.gathered import Correction
from foreword_studies.training.teaching.telling_words import telling_words

LEAST_WEIGHT = 1.5
"""Of all its corrections together, so that careless ones propose nothing."""
LEAST_SHARE = 0.75
CHANCE = 0.07
"""How likely it may still be that the person keeps X as often as not: 3 of 3 pass, and 5 of 6."""
LONGEST = 4
"""In words. More is a rewriting, and no habit."""
QUOTED = 3
QUOTED_CHARACTERS = 120

Place = tuple[str, int, str]


class Evidence(Struct, frozen=True):
    document: str
    segment: int
    source: str
    before: str


class Proposal(Struct, frozen=True):
    rule: Rule
    changed: int
    chances: int
    """With the times that the person kept X, or changed it to something else."""
    evidence: list[Evidence]


def digest(rule: Rule) -> int:
    """Without the tie, or a rejected rule could return with another."""
    return item_digest(f"{' '.join(key_of(rule.unwanted))} > {' '.join(key_of(rule.wanted))}")


def propose(
    corrections: Iterable[Correction], examples: Sequence[Example], language: str, written: str
) -> list[Proposal]:
    """From one pair of languages, the source's first. In writing that one is empty."""
    made = _by_unwanted(filter(_counts, map(_narrowed, corrections)))
    passed = _by_unwanted(_passed_over(examples, written))
    texts = defaultdict[str, list[Example]](list)
    for text in examples:
        for word in set(key_of(text.before + text.chosen)) if text.kind == "text" else ():
            texts[word].append(text)
    found: list[Proposal] = []
    for key in made | passed:
        # Most words that are typed past were only bad guesses, so those have the second say.
        for changes in (made.get(key, {}), passed.get(key, {}) | made.get(key, {})):
            if proposals := _about(list(changes.values()), texts[key[0]], language):
                found += proposals
                break
    return sorted(found, key=lambda proposal: (-proposal.changed, proposal.rule))


def _narrowed(correction: Correction) -> Correction:
    """To the words that differ. What was marked as bad runs on past them."""
    x, y = correction.unwanted, correction.wanted
    old, new = tokens(x), tokens(y)
    if not (old and new):
        return correction
    for end in (0, -1):
        while old[1:] and new[1:] and old[end].text == new[end].text:
            del old[end], new[end]
    before = f"{correction.before} {x[: old[0].start]}".strip()
    x, y = x[old[0].start : old[-1].end], y[new[0].start : new[-1].end]
    if correction.way == "flag" and len(old) > len(new):
        x = first_term(x, y)
    return replace(correction, unwanted=x, wanted=y, before=before)


def _counts(correction: Correction) -> bool:
    """Deleting a word says little against it."""
    is_meant = bool(correction.wanted) or correction.way in ("flag", "comment")
    is_short = all(
        len(text.split()) <= LONGEST for text in (correction.unwanted, correction.wanted)
    )
    return is_meant and is_short and correction.way != "rule"


def _by_unwanted(corrections: Iterable[Correction]) -> dict[Key, dict[Place, Correction]]:
    """One for each place, which is a segment or a spot in a text: the last that names a Y."""
    found: dict[Key, dict[Place, Correction]] = {}
    for each in sorted(corrections, key=lambda each: bool(each.wanted)):
        if each.weight > 0 and (key := key_of(each.unwanted)):
            place = each.document, each.segment, "" if each.source else each.before.strip()
            found.setdefault(key, {})[place] = each
    return found


def _passed_over(examples: Iterable[Example], language: str) -> Iterator[Correction]:
    """The word at which a suggestion and the person parted, if both are telling ones."""
    for each in examples:
        if each.kind != "preference":
            continue
        texts = [each.before + each.rejected, each.before + each.chosen]
        shared = texts[0][: Prefix.similarity(*texts)]
        start = max(map(shared.rfind, " \n'\u2019")) + 1
        x, y = ((word[0] if (word := WORD.match(text, start)) else "") for text in texts)
        if all(map(telling_words(language).carries_meaning, (x, y))) and key_of(x) != key_of(y):
            place = each.person, each.origin, each.segment
            yield Correction("taken", x, y, "", each.source, shared[:start], *place, each.weight)


def _about(changes: list[Correction], texts: list[Example], language: str) -> list[Proposal]:
    """All that can be said of one X. A rule is tied to its source word if that loses little."""
    by_wanted = defaultdict[Key, list[Correction]](list)
    for each in changes:
        by_wanted[key_of(each.wanted)].append(each)
    found = []
    for own in by_wanted.values():
        if not _is_habit(len(own), 0):
            continue
        general = Rule(_usual(each.unwanted for each in own), _usual(each.wanted for each in own))
        ties = Counter(each.source_words.lower() for each in own if each.source_words)
        rules = [
            general._replace(
                source=_usual(e.source_words for e in own if e.source_words.lower() == tie)
            )
            for tie, _ in ties.most_common(2)
        ]
        fits = [p for rule in (*rules, general) if (p := _weighed(rule, changes, texts, language))]
        most = max((each.changed for each in fits), default=0)
        found += [each for each in fits if each.changed >= LEAST_SHARE * most][:1]
    # A rule for everywhere must not stand beside another about the same words.
    return [each for each in found if each.rule.source or len(found) == 1]


def _weighed(
    rule: Rule, changes: list[Correction], texts: list[Example], language: str
) -> Proposal | None:
    book, wanted = Rulebook([rule]), key_of(rule.wanted)
    here = [each for each in changes if book.within(each.source, language)]
    made = [each for each in here if key_of(each.wanted) == wanted]
    # Turning X down without naming anything speaks for no Y, and against none.
    others = sum(key_of(each.wanted) not in (wanted, ()) for each in here) if wanted else 0
    kept = sum(_uses(book.within(text.source, language), text) for text in texts)
    is_weighty = sum(each.weight for each in made) >= LEAST_WEIGHT
    if not (is_weighty and rule.unwanted != rule.wanted and _is_habit(len(made), kept + others)):
        return None
    evidence = [
        Evidence(each.document, each.segment, each.source, _tail(each.before))
        for each in made[-QUOTED:]
    ]
    return Proposal(rule, len(made), len(made) + kept + others, evidence)


def _uses(rules: Rules, text: Example) -> int:
    count = len(rules.breaches(text.before + text.chosen, len(text.before)))
    return min(count, 1) if text.source else count


@cache
def _is_habit(changed: int, kept: int) -> bool:
    if changed < LEAST_SHARE * (changed + kept):
        return False
    # The mass below a half of Beta(changed + 1, kept + 1), which is a binomial tail.
    tosses = changed + kept + 1
    return bool(sum(math.comb(tosses, n) for n in range(kept + 1)) / 2**tosses <= CHANCE)


def _usual(texts: Iterable[str]) -> str:
    """Without the capital of a sentence's start, if it ever has none."""
    counts = Counter(texts)
    return max(counts, key=lambda text: (not text[:1].isupper(), counts[text]))


def _tail(text: str) -> str:
    is_long = len(text) > QUOTED_CHARACTERS
    return "…" + text[-QUOTED_CHARACTERS:].split(" ", 1)[-1] if is_long else text
