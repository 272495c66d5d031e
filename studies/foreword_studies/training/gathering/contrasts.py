"""What was written against what was offered: preferences and corrections. Pure."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from foreword_models.learning.comments import read_comment
from foreword_models.learning.rules import Rule, Rules, has_words
from foreword_models.matching.differences import differences
from foreword_models.words import WORD, count_words, first_word, inside_word
from foreword_studies.training.example import Example, Kind
from foreword_studies.training.gathering.gathered import Way
from foreword_studies.training.gathering.passages import Passage
from foreword_studies.training.gathering.witness import CONTEXT, Sighting

HESITATION = 1.5
"""A look is a pause of so many of the person's own gaps between keys, and then `GLANCE_MS`."""
GLANCE_MS = 50
"""For each word, up to the one that they did not want."""
LOCAL_WORDS = 6
"""A longer change is a rewriting, and no correction."""
PLACES_A_RULE = 5


class Contrast(NamedTuple):
    passage: Passage
    example: Example
    signals: frozenset[str]
    way: Way | None = None
    """Only a correction has one."""
    unwanted: str = ""
    wanted: str = ""


def contrasts_in(passage: Passage) -> list[Contrast]:
    """One for each kind, place and first unwanted word: the one that says the most."""
    best: dict[tuple[str, tuple[int, str]], Contrast] = {}
    for sighting in passage.sightings:
        for each in _of(passage, sighting):
            example = each.example
            key = example.kind, (len(example.before), first_word(example.rejected))
            best[key] = max(best.get(key, each), each, key=_force)
    return [
        each
        for (kind, place), each in best.items()
        if kind == "correction"
        or "post-edited" in each.signals
        or ("correction", place) not in best
    ]


def by_rules(rules: list[Rule], passages: list[Passage]) -> Iterator[Contrast]:
    """Where the person has written a rule's Y, its X is what they would not have."""
    reverse = Rules(Rule(rule.wanted, rule.unwanted, rule.source) for rule in rules if rule.wanted)
    left = dict.fromkeys((rule.unwanted for rule in rules), PLACES_A_RULE)
    for passage in passages if rules else ():
        for start, end, rule in reverse.breaches(passage.text):
            wanted, before = passage.text[start:end], passage.text[:start]
            # An X that is in the source is a term, and not something that the model writes.
            is_term = has_words(passage.source, rule.wanted)
            holds = not rule.source or has_words(passage.source, rule.source)
            if left[rule.wanted] and holds and not is_term:
                left[rule.wanted] -= 1
                unwanted = rule.wanted_after(before)
                example = _example(passage, before, wanted, unwanted)
                yield Contrast(passage, example, frozenset(["rule"]), "rule", unwanted, wanted)


def _force(contrast: Contrast) -> tuple[bool, bool]:
    return "flagged" in contrast.signals, "dismissed" in contrast.signals


def _of(passage: Passage, sighting: Sighting) -> Iterator[Contrast]:
    typed = passage.row.text[: sighting.offset]
    offered = passage.read(typed + sighting.text).rstrip()
    start = _word_start(offered, len(passage.read(typed)))
    if sighting.way == "flag":
        yield from _flagged(passage, sighting, offered, start)
    elif not passage.is_final or (parting := _parting(offered, passage.text)) is None:
        return
    elif sighting.way == "passed":
        words = count_words(offered[start:parting]) + 1
        if sighting.dismissed or sighting.pause >= HESITATION * passage.key_gap + GLANCE_MS * words:
            noted = {"dismissed": sighting.dismissed, "overloaded": sighting.overloaded}
            signals = frozenset(["passed over", *filter(noted.get, noted)])
            yield from _preference(passage, offered, parting, signals)
    else:
        if sighting.way == "draft":
            rest = passage.text[parting:], offered[parting:]
            example = _example(passage, offered[:parting], *rest, is_local=False, ends=True)
            yield Contrast(passage, example, frozenset(["post-edited"]))
        yield from _changes(passage, sighting, offered, parting)


def _preference(
    passage: Passage, offered: str, parting: int, signals: frozenset[str]
) -> Iterator[Contrast]:
    rejected = offered[parting:].partition("\n")[0]
    chosen = _words(passage.text[parting:], count_words(rejected))
    ends = bool(passage.source) and parting + len(chosen) == len(passage.text)
    if rejected.strip() and (chosen or ends):  # A piece of writing may yet go on.
        example = _example(passage, offered[:parting], chosen, rejected, is_local=False, ends=ends)
        yield Contrast(passage, example, signals)


def _changes(passage: Passage, sighting: Sighting, offered: str, place: int) -> Iterator[Contrast]:
    """Each stretch of what was taken that now reads otherwise."""
    is_draft, left = sighting.way == "draft", len(offered) - place
    old = offered[place:] + passage.read("." + (sighting.after or ""))[1:]
    new = passage.text[place : None if is_draft else place + len(old) + CONTEXT]
    removed = added = ""
    for change, text in [*differences(old, new), ("same", "")]:
        if change != "same":
            removed, added = (text, added) if change == "removed" else (removed, text)
            continue
        unwanted, wanted = removed[: max(0, left)], added
        if not (is_draft or WORD.search(text)) or len(removed) > left:  # It has no visible end.
            wanted = _words(added, count_words(unwanted))
        is_local = max(count_words(unwanted), count_words(wanted)) <= LOCAL_WORDS
        if is_local and WORD.search(unwanted):
            following = "" if wanted.strip() else first_word(passage.text[place + len(wanted) :])
            ends = bool(passage.source) and not (wanted + following).strip()
            example = _example(
                passage, passage.text[:place], wanted + following, unwanted, ends=ends
            )
            way: Way = "draft" if is_draft else "taken"
            pair = unwanted.strip(), wanted.strip()
            yield Contrast(passage, example, frozenset(["taken and changed"]), way, *pair)
        left -= len(removed) + len(text)
        place += len(added) + len(text)
        removed = added = ""


def _flagged(passage: Passage, flag: Sighting, offered: str, start: int) -> Iterator[Contrast]:
    marked = offered[start:].lstrip()
    lead, better = offered.removesuffix(marked), passage.read(flag.correction).strip()
    way: Way = "flag"
    if not better and (said := read_comment(flag.comment, marked, passage.source)):
        for begins, ends, rule in Rules([said.rule._replace(source="")]).breaches(marked)[:1]:
            lead, marked, way = lead + marked[:begins], marked[begins:ends], "comment"
            better = rule.wanted and rule.wanted_after(lead)
    offered = lead + marked
    parting = _parting(offered, passage.text)
    signals = frozenset(["flagged", *["kept after all"] * (passage.is_final and parting is None)])
    if better:
        if lead + better == offered:
            return
        parting = _parting(offered, lead + better)
        parting = len(lead) if parting is None else max(parting, len(lead))
        parting = parting if parting < len(lead + better) else len(lead)
        chosen = (lead + better)[parting:]
    elif way == "flag" and passage.is_final and parting is not None:
        chosen = _words(passage.text[parting:], count_words(offered[parting:]))
    else:
        parting, chosen = len(lead), ""
    if marked:
        example = _example(passage, offered[:parting], chosen, offered[parting:])
        yield Contrast(passage, example, signals, way, offered[parting:].strip(), chosen.strip())


def _example(
    passage: Passage,
    before: str,
    chosen: str,
    rejected: str,
    is_local: bool = True,
    ends: bool = False,
) -> Example:
    """A word's space goes with the word, as it does in the model's tokens."""
    lead = before.rstrip(" ")
    chosen, rejected = (text and before[len(lead) :] + text for text in (chosen, rejected))
    kind: Kind = "correction" if is_local else "preference"
    return passage.example(kind, lead, chosen.rstrip(), rejected.rstrip(), ends)


def _parting(offered: str, written: str) -> int | None:
    """Where the first word or mark that differs begins. None if all of the offer came true."""
    same = Prefix.similarity(offered, written)
    if same == len(offered) and not inside_word(written, same):
        return None
    return min(_word_start(offered, same), _word_start(written, same))


def _word_start(text: str, offset: int) -> int:
    while inside_word(text, offset):
        offset -= 1
    return offset


def _words(text: str, count: int) -> str:
    """So many from its start, and at least one."""
    found = list(islice(re.finditer(rf"{WORD.pattern}|\S\Z", text), max(1, count)))
    return text[: found[-1].end()] if found else text
