"""Votes on a glossary's terms, and what they come to under Pl@ntNet's weighting. Pure."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Literal, NamedTuple

import numpy as np

from foreword.errors import BadInputError
from foreword.limits import NAME_CHARACTERS
from foreword.references.sources import translations
from foreword_models.aggregation.plantnet import plantnet, trust
from foreword_models.aggregation.votes import Votes
from foreword_models.matching.memory import composed
from foreword_models.matching.terms import GlossaryEntry, term_key
from foreword_models.tags import without_tags

FILE = ""
"""Stands for the imported entries among the voters."""
FILE_WEIGHT = float(trust(np.array([8.0]))[0])
"""Just enough to validate alone. If it grew with the file's size, nobody could overrule it."""
DIGITS = 6

State = Literal["imported", "challenged", "validated", "proposed", "disputed"]


class Vote(NamedTuple):
    term: str
    owner: str
    candidate: str
    source: str
    target: str
    note: str
    created_at: datetime


class Verdict(NamedTuple):
    """On a term that has votes. All but `votes` is about its leading candidate."""

    term: str
    source: str
    state: State
    candidate: str
    target: str
    as_imported: bool
    note: str
    weight: float
    agreement: float
    votes: int

    @property
    def is_valid(self) -> bool:
        return self.state in ("validated", "challenged")

    @property
    def outcome(self) -> tuple[str, bool, float, float]:
        return self.candidate, self.is_valid, self.weight, self.agreement

    @property
    def effect(self) -> tuple[str, str] | None:
        """On the projects that have the glossary attached. None where the file has its way."""
        if self.state == "proposed" or (self.is_valid and self.as_imported):
            return None
        return (self.target, self.note) if self.state == "validated" else ("", "")


class Trust(NamedTuple):
    owner: str
    votes: int
    known: int
    weight: float


class Tally(NamedTuple):
    verdicts: dict[str, Verdict]
    trust: dict[str, Trust]


Imported = Mapping[str, GlossaryEntry]
Ballots = Mapping[str, Mapping[str, Vote]]
"""By term and then by voter. A term's first voter is its author."""


def by_term(entries: Iterable[GlossaryEntry]) -> dict[str, GlossaryEntry]:
    """Entries with one source merge, as they do when a text is searched for terms."""
    merged: dict[str, GlossaryEntry] = {}
    for entry in entries:
        if (first := merged.setdefault(term := term_key(entry.source), entry)) is not entry:
            allowed = tuple(dict.fromkeys(first.targets + entry.targets))
            others = (it for it in first.forbidden + entry.forbidden if it not in allowed)
            note = "\n".join(dict.fromkeys(filter(None, (first.note, entry.note))))
            merged[term] = GlossaryEntry(first.source, allowed, (*dict.fromkeys(others),), note)
    return merged


def cast(imported: Imported, owner: str, typed: tuple[str, str, str], now: datetime) -> Vote:
    """`typed` is a source, a target and a note. The file's synonyms are all one candidate."""
    source, target, note = (composed(" ".join(without_tags(text).split())) for text in typed)
    if not (any(map(str.isalnum, source)) and any(map(str.isalnum, target))):
        raise BadInputError("A term needs words in both languages.")
    if any(unicodedata.category(it) == "Cc" for it in source + target):
        raise BadInputError("A term cannot have a control character. Type it anew.")
    entry = imported.get(term := term_key(source), GlossaryEntry(source, ()))
    allowed = set(map(_folded, entry.targets))
    named = (target,) if _folded(target) in allowed else translations(target)
    keys = set(map(_folded, named))
    for forbidden in entry.forbidden:
        if _folded(forbidden) in keys - allowed:
            raise BadInputError(
                f"This glossary forbids “{forbidden}” for “{entry.source}”. Ask its sharer."
            )
    candidate = file_candidate(entry) if keys <= allowed else "; ".join(sorted(keys))
    if len(target := "; ".join(named)) > NAME_CHARACTERS:  # Nobody could second it.
        raise BadInputError(f"A translation may have {NAME_CHARACTERS} characters.")
    return Vote(term, owner, candidate, source, target, note, now)


def file_candidate(entry: GlossaryEntry) -> str:
    return _folded(entry.targets[0])


def spelling(votes: Iterable[Vote]) -> str:
    """Of one candidate: the commonest, and of equals the first."""
    targets = [vote.target for vote in votes]
    return targets[0] if len(set(targets)) == 1 else Counter(targets).most_common(1)[0][0]


def tally(imported: Imported, ballots: Ballots, earlier: Mapping[str, Verdict] = {}) -> Tally:
    """`earlier` has verdicts on terms whose votes and entries have not changed since."""
    files = {
        term: file_candidate(entry)
        for term in ballots
        if (entry := imported.get(term)) and entry.targets
    }
    every = [vote for votes in ballots.values() for vote in votes.values()]
    owners = [vote.owner for vote in every]
    cast_by = Counter(owners)
    votes = Votes.from_columns(
        [vote.term for vote in every] + [*files],
        owners + [FILE] * len(files),
        [vote.candidate for vote in every] + [*files.values()],
    )
    authors = {term: FILE if term in files else next(iter(ballots[term])) for term in ballots}
    found = plantnet(votes, authors, fixed={FILE: FILE_WEIGHT})
    assert found.weight is not None
    assert found.known_labels is not None
    assert found.valid is not None
    assert found.confidence is not None
    figures = (found.confidence.round(DIGITS).tolist(), found.top_share.round(DIGITS).tolist())
    verdicts = {}
    for (term, winner), is_valid, weight, agreement in zip(
        found.answers().items(), found.valid.tolist(), *figures, strict=True
    ):
        if (old := earlier.get(term)) and old.outcome == (winner, is_valid, weight, agreement):
            verdicts[term] = old
            continue
        all_votes, entry = ballots[term], imported.get(term)
        behind = [vote for vote in all_votes.values() if vote.candidate == winner]
        source = (entry or next(iter(all_votes.values()))).source
        state: State = "validated" if is_valid else "proposed" if agreement == 1 else "disputed"
        if entry and files.get(term) == winner:
            leading = ("; ".join(entry.targets), True, "")
            state = "challenged" if is_valid and not behind else state
        else:
            leading = (spelling(behind), False, next((it.note for it in behind if it.note), ""))
        counts = (weight, agreement, len(all_votes))
        verdicts[term] = Verdict(term, source, state, winner, *leading, *counts)
    weights = zip(votes.raters, found.known_labels.tolist(), found.weight.tolist(), strict=True)
    return Tally(
        verdicts,
        {it: Trust(it, cast_by[it], int(n), weight) for it, n, weight in weights if it != FILE},
    )


def _folded(translation: str) -> str:
    return term_key(translation).casefold()
