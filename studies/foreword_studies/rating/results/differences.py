"""Which system is better, and how surely: mixed models of the scores."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress
from typing import Any

import numpy as np

from foreword_models.aggregation.arrays import Codes, Numbers, encode, sums
from foreword_studies.rating.results import modelling
from foreword_studies.rating.results.ballots import Scored, scores_of
from foreword_studies.rating.results.criteria import STANDARDISED, better_first, turned
from foreword_studies.rating.results.few_groups import FewGroups, Spread, allowing_for
from foreword_studies.rating.results.material import Answer, Material, Rows
from foreword_studies.reporting.choosing import Model, NoModel, too_few
from foreword_studies.reporting.fitting import Settled, settle
from foreword_studies.statistics.errors import CannotFitError
from foreword_studies.statistics.inference import Estimate, holm
from foreword_studies.store.rating_tables import Item

Row = dict[str, Any]
MOST_SYSTEMS, MOST_PAIRED_SYSTEMS = 30, 12
MOST_ROWS = 20_000
"""Past this, each text's or pair's ratings are averaged first."""


class Layout:
    """Who rated what, for one model. Criteria that have the same answers share it."""

    def __init__(self, groups: dict[str, list[str]], unit: str) -> None:
        self.groups, self.few = groups, FewGroups(groups)
        self._unit: Codes | None = None
        if len(groups[unit]) > MOST_ROWS:
            _, self._unit = encode(groups[unit])
            firsts = np.unique(self._unit, return_index=True)[1].tolist()
            kept = (name for name in groups if name != "rater")
            self.groups = {name: [groups[name][row] for row in firsts] for name in kept}

    def columns(self, scores: Numbers) -> dict[str, list[Any]]:
        if self._unit is not None:
            scores = sums(self._unit, scores) / np.bincount(self._unit)
        return {**self.groups, "score": scores.tolist()}


def analyse(material: Material) -> Rows:
    task, systems = material.scheme.task, {item.system for item in material.items} - {None}
    if len(systems) < 2:
        return []
    most = MOST_PAIRED_SYSTEMS if task == "pairwise" else MOST_SYSTEMS
    # The model has the raters' severity.
    scores = {k: v for k, v in scores_of(material).items() if (task, k) != ("mqm", STANDARDISED)}
    if len(systems) > most:
        doubt = f"{most} systems can be compared, and there are more."
        rows: list[Row] = [{"criterion": criterion, "doubt": doubt} for criterion in scores]
    elif task == "pairwise":
        rows = [
            row | {"criterion": criterion}
            for criterion, scored in scores.items()
            for row in _by_preference(material, scored)
        ]
    else:
        rows = list(_by_score(material, scores))
    tested = [row for row in rows if "p" in row]
    for plain, name in (("p", "holm_p"), ("own_p", "own_p")):
        for row, corrected in zip(tested, holm([row[plain] for row in tested]), strict=True):
            row[name] = corrected
    return [("system_differences", row) for row in _in_one_order(material, rows)]


def _in_one_order(material: Material, rows: list[Row]) -> Iterator[Row]:
    """Two systems stand in one order throughout: the better first, by the first criterion."""
    places = {each.name: place for place, each in enumerate(material.scheme.criteria)}
    leaders: dict[frozenset[str], str] = {}
    for row in sorted(rows, key=lambda it: ("doubt" in it, places.get(it["criterion"], 0))):
        if "system" in row:
            sides = frozenset((row["system"], row["other_system"]))
            better = better_first(material.scheme.task, row)["system"]
            if leaders.setdefault(sides, better) != row["system"]:
                row = turned(row)
        yield row


def _by_score(material: Material, scores: dict[str, Scored]) -> Iterator[Row]:
    planned: list[Answer] | None = None
    for criterion, (answers, values) in scores.items():
        if answers != planned:
            planned = answers
            is_rated = np.array([bool(material.item[it.item].system) for it in answers], bool)
            plan = _plan(material, list(compress(answers, is_rated)))
        if plan is None:
            continue
        (layout, model), given = plan, np.array(values)[is_rated]
        if isinstance(settled := _settled(model, layout.columns(given)), str):
            yield {"criterion": criterion, "doubt": settled}
            continue
        for each in settled.fit.contrasts("condition"):
            sides = each.level, each.baseline
            spreads = list(layout.few.spreads(given, *sides))
            yield _row(sides, each.difference, spreads, settled) | {"criterion": criterion}


def _plan(material: Material, answers: list[Answer]) -> tuple[Layout, Model | NoModel] | None:
    items = [material.item[number] for number in {answer.item for answer in answers}]
    if len({item.system for item in items}) < 2:
        return None
    about = {
        it.item: {"condition": it.system, "text": str(it.item), **_origins(it)} for it in items
    }
    groups = _columns([about[answer.item] for answer in answers])
    groups["rater"] = [answer.rater for answer in answers]
    layout, model = Layout(groups, "text"), _too_few_people(items) or modelling.for_scores(groups)
    if isinstance(model, Model) and layout.groups is not groups:  # So that a confound has shown.
        model = modelling.for_scores(layout.groups)
    return layout, model


def _by_preference(material: Material, scored: Scored) -> Iterator[Row]:
    meetings: dict[tuple[str, str], list[Row]] = defaultdict(list)
    items: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for answer, lead in zip(*scored, strict=True):
        assert answer.other_item is not None
        one, other = material.item[answer.item], material.item[answer.other_item]
        if not one.system or not other.system or one.system == other.system:
            continue
        if one.system > other.system:
            one, other, lead = other, one, -lead
        sides = str(one.system), str(other.system)
        items[sides] += one, other
        meetings[sides].append(
            {"pair": f"{one.item} {other.item}", **_origins(one), "rater": answer.rater}
            | {"other_author": _origins(other)["author"], "score": lead}
            | {"text": str(one.item), "other_text": str(other.item)}
        )
    for sides, rows in sorted(meetings.items()):
        groups = _columns(rows)
        leads, layout = np.array(groups.pop("score")), Layout(groups, "pair")
        model = _too_few_people(items[sides]) or modelling.for_pairs(layout.groups)
        if isinstance(settled := _settled(model, layout.columns(leads)), str):
            yield {"system": sides[0], "other_system": sides[1], "doubt": settled}
        else:
            [mean] = settled.fit.fixed.values()
            yield _row(sides, mean, list(layout.few.spreads(leads)), settled)


def _origins(item: Item) -> Row:
    """A text without an author is its system's, and one without a family is alone in its own."""
    author = item.participant_id or item.author or f"system {item.system}"
    return {"author": author, "source": f"family {item.family}" if item.family else str(item.item)}


def _too_few_people(items: list[Item]) -> NoModel | None:
    """A study's conditions are compared over its people, as in the rest of its report."""
    if not all(item.participant_id for item in items):
        return None
    meetings = {(item.participant_id, item.system) for item in items}
    people, sizes = {person for person, _ in meetings}, Counter(system for _, system in meetings)
    return NoModel(reason) if (reason := too_few(len(people), sizes)) else None


def _columns(rows: list[Row]) -> dict[str, list[Any]]:
    return {name: [row[name] for row in rows] for name in rows[0]}


def _settled(model: Model | NoModel, columns: dict[str, list[Any]]) -> Settled | str:
    """Or why nothing is claimed."""
    if isinstance(model, NoModel):
        return model.reason
    if len(set(columns["score"])) < 2:
        return "Every rating is the same, which leaves a model no variation to go by."
    try:
        settled = settle(model, columns)
    except CannotFitError as error:
        return f"No model fits. {error}"
    return settled.doubt or settled


def _row(sides: tuple[str, str], found: Estimate, spreads: list[Spread], settled: Settled) -> Row:
    return {
        "system": sides[0],
        "other_system": sides[1],
        "difference": found.estimate,
        "formula": settled.model.formula,
        **allowing_for(found, spreads),
    }
