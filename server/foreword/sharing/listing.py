"""A shared glossary's terms as members see them: who is behind what, and what it needs. Pure."""

import math
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

from foreword.formats.content import Variant
from foreword.references.sources import translations
from foreword.sharing.voting import (
    FILE_WEIGHT,
    Ballots,
    Imported,
    State,
    Tally,
    Vote,
    file_candidate,
    spelling,
)
from foreword_models.aggregation.plantnet import CONFIDENCE, NEWCOMER, SHARE
from foreword_models.matching.terms import GlossaryEntry, term_key

PAGE_TERMS = 50
Filter = State | Literal["all", "open"]
"""Terms are `open` while they are challenged, proposed or disputed."""
Pair = tuple[str, str]
Namer = Callable[[str], str]
_NO_ENTRY = GlossaryEntry("", ())


class Voter(Struct):
    id: str
    name: str
    weight: float
    note: str


class Candidate(Struct):
    target: str
    vote_as: str
    """The `target` to send, in order to vote for it."""
    is_imported: bool
    voters: list[Voter]
    weight: float
    agreement: float = 1
    is_valid: bool = False
    needs_weight: float = 0
    needs_newcomers: int = 0


class Term(Struct):
    source: str
    state: State
    note: str
    forbidden: tuple[str, ...]
    candidates: list[Candidate]


class Page(Struct):
    source_lang: str
    target_lang: str
    terms: list[Term]
    total: int
    page: int
    pages: int


class Board(NamedTuple):
    """One language pair of a shared glossary. A vote makes a new one, so threads may read it."""

    pair: Pair
    imported: Imported
    """In the order of its terms."""
    ballots: Ballots
    tally: Tally

    def page(self, query: str, wanted: Filter, number: int, name: Namer) -> Page:
        verdicts, text = self.tally.verdicts, term_key(query).casefold()
        if wanted == "imported":
            terms = [term for term in self.imported if term not in verdicts]
        elif wanted == "all":
            terms = [*self.imported, *(term for term in verdicts if term not in self.imported)]
        else:
            states = ("challenged", "proposed", "disputed") if wanted == "open" else (wanted,)
            terms = [term for term, verdict in verdicts.items() if verdict.state in states]
        terms = sorted((it for it in terms if not text or self._has(it, text)), key=str.casefold)
        if text:
            terms.sort(key=lambda term: term.casefold() != text)
        pages = max(1, math.ceil(len(terms) / PAGE_TERMS))
        number = min(max(number, 1), pages)
        shown = terms[(number - 1) * PAGE_TERMS :][:PAGE_TERMS]
        return Page(*self.pair, [self.term(it, name) for it in shown], len(terms), number, pages)

    def term(self, term: str, name: Namer) -> Term:
        entry, verdict = self.imported.get(term, _NO_ENTRY), self.tally.verdicts.get(term)
        in_file = file_candidate(entry) if entry.targets else None
        groups: dict[str, list[Vote]] = {in_file: []} if in_file else {}
        for vote in self.ballots.get(term, {}).values():
            groups.setdefault(vote.candidate, []).append(vote)
        candidates = {}
        for key, votes in groups.items():
            voters = [
                Voter(it.owner, name(it.owner), self.tally.trust[it.owner].weight, it.note)
                for it in votes
            ]
            weight = sum(voter.weight for voter in voters) + FILE_WEIGHT * (key == in_file)
            targets = entry.targets if key == in_file else (spelling(votes),)
            candidates[key] = Candidate(
                "; ".join(targets), targets[0], key == in_file, voters, weight
            )
        total = sum(each.weight for each in candidates.values())
        for key, each in candidates.items():
            each.agreement = each.weight / total
            each.is_valid = not verdict or (verdict.is_valid and verdict.candidate == key)
            if not each.is_valid:
                for_agreement = (SHARE * total - each.weight) / (1 - SHARE)
                each.needs_weight = max(CONFIDENCE - each.weight, for_agreement, 0)
                each.needs_newcomers = math.floor(each.needs_weight / NEWCOMER + 1e-9) + 1
        source, state = (verdict.source, verdict.state) if verdict else (entry.source, "imported")
        ranked = sorted(candidates.values(), key=lambda each: -each.weight)
        return Term(source, state, entry.note, entry.forbidden, ranked)

    def in_force(self) -> Iterator[Variant]:
        """What steers, as a glossary that can be imported."""
        source_lang, target_lang = self.pair
        for number, term in enumerate(sorted({*self.imported, *self.ballots})):
            entry, verdict = self.imported.get(term, _NO_ENTRY), self.tally.verdicts.get(term)
            source, allowed, note = (verdict or entry).source, entry.targets, entry.note
            if verdict and verdict.effect:
                allowed, note = translations(verdict.effect[0]), f"{note}\n{verdict.effect[1]}"
            if allowed or entry.forbidden:
                yield Variant(number, source_lang, source, note=note.strip())
                for text in (*allowed, *entry.forbidden):
                    yield Variant(number, target_lang, text, forbidden=text not in allowed)

    def _has(self, term: str, text: str) -> bool:
        entry, votes = self.imported.get(term, _NO_ENTRY), self.ballots.get(term, {}).values()
        texts = (term, *entry.targets, *entry.forbidden, *(vote.candidate for vote in votes))
        return text in "\n".join(texts).casefold().replace("’", "'")
