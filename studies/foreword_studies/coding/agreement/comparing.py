"""Alpha for each code and overall, and the coders' merged result."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foreword.clock import from_milliseconds
from foreword_models.aggregation.alpha import alpha
from foreword_models.aggregation.arrays import Flags, Numbers, sums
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
Texts = NDArray[np.object_]


class Looks:
    """Each coder's look at each unit, in the order of units. A code is then only a mask on them."""

    def __init__(self, found: list[Unit]) -> None:
        self.found = found
        marks = [(n, mark) for n, unit in enumerate(found) for mark in unit.sheet.done]
        self.unit = np.array([number for number, _ in marks], np.int64)
        self.at_us = np.array([mark.at_us for _, mark in marks], np.int64)
        self.coder: Texts = np.array([mark.coder for _, mark in marks], object)
        self.codes = [found[number].codes[mark.coder] for number, mark in marks]
        self.giving: dict[str, list[int]] = defaultdict(list)
        for look, codes in enumerate(self.codes):
            for code in codes:
                self.giving[code].append(look)
        self.blocks = {str(number): unit.block for number, unit in enumerate(found)}
        self.places = [_place(unit) for unit in found]
        self._item: Texts = np.array(list(self.blocks), object)[self.unit]

    def in_unit(self, chosen: Flags) -> Numbers:
        """For each look, how many of its unit's are chosen."""
        return sums(self.unit, chosen)[self.unit]

    def votes(self, labels: Texts, chosen: Flags) -> Votes:
        return Votes(*(each[chosen].tolist() for each in (self._item, self.coder, labels)))


def compare(work: Work) -> dict[str, list[Row]]:
    figures: list[Row] = []
    merged: list[Row] = []
    for name, cut in (("remark", units.remarks), ("slice", units.slices)):
        looks = Looks([unit for sheet in work.sheets for unit in cut(sheet)])
        every = np.ones(len(looks.unit), bool)
        for about in ("themes", "codes"):
            labels = _whole_sets(looks, work.codes, about == "themes")
            figures += _figure(looks, labels, every, unit=name, about=about)
        for code in work.codes:
            family = [each for each in work.codes if code.id in (each.id, each.parent)]
            if giving := [look for each in family for look in looks.giving.get(each.id, ())]:
                labels = np.full(len(every), NO, object)
                labels[giving] = YES
                # A coder who was done before the code existed did not leave it out.
                asked = looks.at_us >= min(each.since for each in family)
                figures += _figure(looks, labels, asked, unit=name, about="code", code=code.id)
                merged += _merged(looks, labels, asked, unit=name, code=code.id)
    return {"coding_agreement": figures, "merged_codings": merged}


def _whole_sets(looks: Looks, codes: list[Code], by_theme: bool) -> Texts:
    """Of the codes that all of a unit's coders could have given."""
    names = {code.id: (by_theme and code.parent) or code.id for code in codes}
    births = defaultdict(list)
    for code in codes:
        births[names[code.id]].append(code.since)
    since = {id: min(births[name]) for id, name in names.items()}
    first_done = [min(mark.at_us for mark in unit.sheet.done) for unit in looks.found]
    labels = [
        " ".join(sorted({names[id] for id in given if since[id] <= first_done[number]}))
        for number, given in zip(looks.unit.tolist(), looks.codes, strict=True)
    ]
    return np.array(labels, object)


def _figure(looks: Looks, labels: Texts, asked: Flags, **names: str) -> Iterator[Row]:
    if not (shared := asked & (looks.in_unit(asked) > 1)).any():
        return
    votes = looks.votes(labels, shared)
    value, low, high = alpha(votes, groups=looks.blocks)
    yield names | {
        "coders": len(set(looks.coder[shared].tolist())),
        "units": len(votes.items),
        "coded": np.count_nonzero(sums(looks.unit, shared & (labels != NO))),
        "disputed": np.count_nonzero(np.bincount(votes.cells.item) > 1),
        "alpha": value,
        "alpha_low": low,
        "alpha_high": high,
    }


def _merged(looks: Looks, labels: Texts, asked: Flags, **names: str) -> Iterator[Row]:
    """A row for each unit to which anybody gave the code."""
    is_given = asked & (labels == YES)
    coded, weighed = asked & (looks.in_unit(is_given) > 0), looks.in_unit(asked) >= WEIGHED_CODERS
    for method, run, part in (
        ("dawid-skene", dawid_skene, asked & weighed),
        ("majority", majority, coded & ~weighed),
    ):
        if not (listed := part & coded).any():
            continue
        sides: dict[int, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        columns = (each[listed].tolist() for each in (looks.unit, looks.coder, is_given))
        for number, coder, has_given in zip(*columns, strict=True):
            sides[number][has_given].append(coder)
        found = run(looks.votes(labels, part))
        is_yes = found.label == found.votes.labels.index(YES)
        items = (found.votes.items[item] for item in found.item[is_yes].tolist())
        shares = dict(zip(items, found.share[is_yes].tolist(), strict=True))
        for number, (withheld_by, given_by) in sides.items():
            share = shares[str(number)]
            yield {
                **names,
                **looks.places[number],
                "given_by": given_by,
                "withheld_by": withheld_by,
                "method": method,
                "probability": share,
                "applies": None if abs(share - 0.5) < TIE else share > 0.5,
            }


def _place(unit: Unit) -> Row:
    sheet, place, _ = unit
    return {
        "participant_id": sheet.participant_id,
        "material": sheet.id,
        "remark": place.remark,
        "began_at": None if place.began_ms is None else from_milliseconds(place.began_ms),
        "ended_at": None if place.ended_ms is None else from_milliseconds(place.ended_ms),
    }
