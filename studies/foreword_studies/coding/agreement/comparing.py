"""Alpha for each code and overall, and the coders' merged result."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from foreword.clock import from_milliseconds
from foreword_models.aggregation.alpha import alpha
from foreword_models.aggregation.consensus import TIE
from foreword_models.aggregation.dawid_skene import dawid_skene
from foreword_models.aggregation.votes import Votes
from foreword_models.aggregation.voting import majority
from foreword_studies.coding.agreement import units
from foreword_studies.coding.agreement.units import Code, Unit, Work

YES, NO = "yes", ""
WEIGHED_CODERS = 3
"""With two, nothing tells which of them is right."""
Row = dict[str, Any]
Labels = dict[int, dict[str, str]]
"""By a unit's number, each coder's."""


def compare(work: Work) -> dict[str, list[Row]]:
    figures: list[Row] = []
    merged: list[Row] = []
    for name, cut in (("remark", units.remarks), ("slice", units.slices)):
        found = [unit for sheet in work.sheets for unit in cut(sheet)]
        for about in ("themes", "codes"):
            labels = _whole_sets(found, work.codes, about == "themes")
            figures += _figure(found, labels, unit=name, about=about)
        used = {code for unit in found for codes in unit.codes.values() for code in codes}
        for code in work.codes:
            family = [each for each in work.codes if code.id in (each.id, each.parent)]
            if any(each.id in used for each in family):
                labels = _presence(found, family)
                figures += _figure(found, labels, unit=name, about="code", code=code.id)
                merged += _merged(found, labels, unit=name, code=code.id)
    return {"coding_agreement": figures, "merged_codings": merged}


def _presence(found: list[Unit], family: list[Code]) -> Labels:
    """A coder who was done before the code existed did not leave it out."""
    ids, since = {code.id for code in family}, min(code.since for code in family)
    return {
        number: {
            mark.coder: NO if ids.isdisjoint(unit.codes[mark.coder]) else YES
            for mark in unit.sheet.done
            if mark.at_us >= since
        }
        for number, unit in enumerate(found)
    }


def _whole_sets(found: list[Unit], codes: list[Code], by_theme: bool) -> Labels:
    """Of the codes that all of a unit's coders could have given."""
    names = {code.id: (by_theme and code.parent) or code.id for code in codes}
    births = defaultdict(list)
    for code in codes:
        births[names[code.id]].append(code.since)
    since = {id: min(births[name]) for id, name in names.items()}
    labels = {}
    for number, unit in enumerate(found):
        first_done = min(mark.at_us for mark in unit.sheet.done)
        labels[number] = {
            coder: " ".join(sorted({names[id] for id in given if since[id] <= first_done}))
            for coder, given in unit.codes.items()
        }
    return labels


def _votes(labels: Labels) -> Votes:
    return Votes.of((str(n), *vote) for n, given in labels.items() for vote in given.items())


def _figure(found: list[Unit], labels: Labels, **names: str) -> Iterator[Row]:
    if not (shared := {number: given for number, given in labels.items() if len(given) > 1}):
        return
    votes = _votes(shared)
    value, low, high = alpha(votes, groups={str(n): found[n].block for n in shared})
    yield names | {
        "coders": len(votes.raters),
        "units": len(shared),
        "coded": sum(any(given.values()) for given in shared.values()),
        "disputed": sum(len(set(given.values())) > 1 for given in shared.values()),
        "alpha": value,
        "alpha_low": low,
        "alpha_high": high,
    }


def _merged(found: list[Unit], labels: Labels, **names: str) -> Iterator[Row]:
    """A row for each unit to which anybody gave the code."""
    weighed = {n: given for n, given in labels.items() if len(given) >= WEIGHED_CODERS}
    counted = {n: given for n, given in labels.items() if n not in weighed and any(given.values())}
    for method, run, part in (
        ("dawid-skene", dawid_skene, weighed),
        ("majority", majority, counted),
    ):
        if not any(any(given.values()) for given in part.values()):
            continue
        shares = {item: share for item, label, share in run(_votes(part)).shares() if label == YES}
        for number, given in part.items():
            if not any(given.values()):
                continue
            share, (sheet, place, _) = shares.get(str(number), 0), found[number]
            yield names | {
                "participant_id": sheet.participant_id,
                "material": sheet.id,
                "remark": place.remark,
                "began_at": None if place.began_ms is None else from_milliseconds(place.began_ms),
                "ended_at": None if place.ended_ms is None else from_milliseconds(place.ended_ms),
                "given_by": [coder for coder, label in given.items() if label],
                "withheld_by": [coder for coder, label in given.items() if not label],
                "method": method,
                "probability": share,
                "applies": None if abs(share - 0.5) < TIE else share > 0.5,
            }
