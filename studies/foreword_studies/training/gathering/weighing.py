"""Weak signals vote on each example, and a person's record decides how far they are trusted."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from foreword.languages import same_language
from foreword_models.aggregation.votes import Votes
from foreword_models.aggregation.voting import weighted
from foreword_models.words import count_words, first_word
from foreword_studies.training.gathering.contrasts import Contrast
from foreword_studies.training.gathering.gathered import TELLING_WORDS
from foreword_studies.training.gathering.material import Rating
from foreword_studies.training.gathering.passages import Passage

SAY = {
    "confirmed": 1.0,
    "reworked": 1.0,
    "rated well": 1.0,
    "unread": -9.0,
    "hasty": -0.5,
    "overloaded": -0.5,
    "untranslated": -4.0,
    "odd length": -2.0,
    "rated badly": -1.0,
    "passed over": 1.0,
    "post-edited": 1.0,
    "taken and changed": 2.0,
    "dismissed": 1.0,
    "flagged": 3.0,
    "rule": 9.0,
    "a matter of taste": -0.5,
    "kept after all": -27.0,
    "others wrote it": -1.0,
}
"""For or against an example, and how strongly. These are assumptions."""
UNREAD_SHARE, OVERLOADED_SHARE = 0.5, 0.25
TYPED_SHARE = 0.1
"""Whoever has typed so much of a text was choosing, however fast they took the rest."""
ODD_LENGTH = 2.0
"""Times the usual length for its source, or that much shorter."""
GOODWILL = 5
"""Each person's record starts with so many sound examples."""
TOLERATED, DAMNING = 0.2, 0.6
"""Shares of a person's texts, or of their thumbs-down, that the vote goes against."""
LEAST_TRUST = 0.02
_COMPLAINTS = {
    "unread": "were mostly suggested text, taken too fast to have been read",
    "untranslated": "only repeat their source",
    "odd length": "are far too long or too short for their source",
    "rated badly": "were rated badly",
}
Ballot = list[str]


class Doubt(NamedTuple):
    trust: float
    reason: str


class Weights(NamedTuple):
    """Before trust."""

    texts: dict[Passage, float]
    contrasts: list[float]
    doubts: dict[str, list[Doubt]]


def weigh(texts: list[Passage], contrasts: list[Contrast], ratings: list[Rating]) -> Weights:
    ballots = list(_on_texts(texts, contrasts, ratings))
    shares = dict(zip(texts, _shares(ballots), strict=True))
    votes = _shares(list(_on_contrasts(contrasts, shares)))
    records, flags = defaultdict(list), defaultdict(list)
    for text, ballot in zip(texts, ballots, strict=True):
        records[text.paper.owner].append((shares[text], ballot))
    for each, share in zip(contrasts, votes, strict=True):
        if "flagged" in each.signals:
            flags[each.example.person].append(share)
    doubts = {
        person: [*_doubt_texts(records[person]), *_doubt_flags(flags[person])]
        for person in {*records, *flags}
    }
    # What is written against a suggestion is no better than the text that it is part of.
    weights = [share * shares.get(c.passage, 1) for c, share in zip(contrasts, votes, strict=True)]
    return Weights(shares, weights, doubts)


def trust_at(share: float, tolerated: float = TOLERATED, damning: float = DAMNING) -> float:
    return float(np.interp(share, (tolerated, damning), (1, LEAST_TRUST)))


def _shares(ballots: Sequence[Ballot]) -> list[float]:
    """For each ballot, the share of the weighted vote that is in favour."""
    cast = [(str(n), name, str(SAY[name] > 0)) for n, names in enumerate(ballots) for name in names]
    found = [0.0] * len(ballots)
    if cast:
        consensus = weighted(Votes.of(cast), {name: abs(say) for name, say in SAY.items()})
        for item, label, share in consensus.shares():
            found[int(item)] += share * (label == "True")
    return found


def _on_texts(
    texts: list[Passage], contrasts: list[Contrast], ratings: list[Rating]
) -> Iterator[Ballot]:
    long = {text for text in texts if count_words(text.source) >= TELLING_WORDS}
    usual = median([len(text.text) / len(text.source) for text in long] or [1])
    attentive = {"taken and changed", "post-edited", "dismissed"}
    reworked = {each.passage for each in contrasts if each.signals & attentive}
    rated = defaultdict(list)
    for rating in ratings:
        rated[rating.origin, rating.segment].append(
            "rated well" if rating.is_good else "rated badly"
        )
    for text in texts:
        length, size = len(text.text) / (usual * len(text.source) or 1), len(text.row.text)
        paper, has_typed = text.paper, text.row.origins.count("h") >= TYPED_SHARE * size
        is_adaptation = text in long and same_language(paper.source_lang, paper.target_lang)
        noted = {
            "confirmed": True,
            "reworked": text in reworked,
            "hasty" if has_typed else "unread": text.unread >= UNREAD_SHARE * size,
            "overloaded": text.overloaded >= OVERLOADED_SHARE * size,
            "untranslated": text in long and text.text == text.source and not is_adaptation,
            "odd length": text in long and not 1 / ODD_LENGTH < length < ODD_LENGTH,
        }
        opinions = rated.get((paper.id, None), []) + rated.get((paper.id, text.row.id), [])
        yield [*filter(noted.get, noted), *opinions]


def _on_contrasts(contrasts: list[Contrast], shares: dict[Passage, float]) -> Iterator[Ballot]:
    """Others who have the very words for the same source speak against a thumbs-down."""
    rivals: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for text, share in shares.items():
        if text.source and share > 0.5:
            rivals[text.source][text.paper.owner] = text.text
    for each in contrasts:
        example, ballot = each.example, [*each.signals, "a matter of taste"]
        if "flagged" in each.signals:
            words = example.before[-1:] + first_word(example.rejected)
            others = [t for who, t in rivals[example.source].items() if who != example.person]
            keepers = sum(words in text for text in others)
            ballot += ["others wrote it"] * keepers * (2 * keepers > len(others))
        yield ballot


def _doubt_texts(record: list[tuple[float, Ballot]]) -> Iterator[Doubt]:
    trust = trust_at(1 - fmean([share for share, _ in record] + [1] * GOODWILL))
    counts = Counter(name for _, ballot in record for name in set(ballot) & _COMPLAINTS.keys())
    said = (f"{n} of {len(record)} texts {_COMPLAINTS[name]}." for name, n in counts.most_common())
    if trust < 1:
        yield Doubt(trust, " ".join(said) or "Much was taken in haste, or while overloaded.")


def _doubt_flags(shares: list[float]) -> Iterator[Doubt]:
    lost = sum(share < 0.5 for share in shares)
    if (trust := trust_at(lost / (len(shares) + GOODWILL))) < 1:
        reason = "thumbs-down were for words that they or most others went on to write."
        yield Doubt(trust, f"{lost} of {len(shares)} {reason}")
