"""Which system is better, and how surely: mixed models of the scores."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from foreword_studies.rating.results import modelling
from foreword_studies.rating.results.ballots import Scored, scores_of
from foreword_studies.rating.results.criteria import STANDARDISED, is_lower_better
from foreword_studies.rating.results.material import Material, Rows
from foreword_studies.reporting.choosing import Model, NoModel, too_few
from foreword_studies.reporting.fitting import Settled, settle
from foreword_studies.statistics.errors import CannotFitError
from foreword_studies.statistics.inference import Estimate, holm
from foreword_studies.store.rating_tables import Item

Row = dict[str, Any]
MOST_SYSTEMS, MOST_PAIRED_SYSTEMS = 30, 12
MOST_ROWS = 20_000
"""Past this, each text's or pair's ratings are averaged first."""


def analyse(material: Material) -> Rows:
    task, systems = material.scheme.task, {item.system for item in material.items} - {None}
    most = MOST_PAIRED_SYSTEMS if task == "pairwise" else MOST_SYSTEMS
    rows: list[Row] = []
    for criterion, scored in scores_of(material).items() if len(systems) > 1 else ():
        if (task, criterion) == ("mqm", STANDARDISED):  # The model has the raters' severity.
            continue
        if len(systems) > most:
            found = iter([{"doubt": f"{most} systems can be compared, and there are more."}])
        elif task == "pairwise":
            found = _by_preference(material, scored)
        else:
            found = _by_score(material, scored, is_lower_better(task, criterion))
        rows += (row | {"criterion": criterion} for row in found)
    tested = [row for row in rows if "p" in row]
    for row, corrected in zip(tested, holm([row["p"] for row in tested]), strict=True):
        row["holm_p"] = corrected
    return [("system_differences", row) for row in rows]


def _by_score(material: Material, scored: list[Scored], is_lower_better: bool) -> Iterator[Row]:
    rated = [(item, *each) for each in scored if (item := material.item[each.answer.item]).system]
    if len({item.system for item, *_ in rated}) < 2:
        return
    rows = [
        {"condition": item.system, "text": str(item.item), **_origins(item)}
        | {"rater": answer.rater, "score": score}
        for item, answer, score in rated
    ]
    columns = _columns(rows)
    model = _too_few_people([item for item, *_ in rated]) or modelling.for_scores(columns)
    if isinstance(model, Model) and len(rows) > MOST_ROWS:  # Only now, so that a confound shows.
        columns = _columns(_averaged(rows, "text"))
        model = modelling.for_scores(columns)
    if isinstance(settled := _settled(model, columns), str):
        yield {"doubt": settled}
        return
    for each in settled.fit.contrasts("condition"):
        is_ahead = (each.difference.estimate < 0) == is_lower_better
        yield _row(each.level, each.baseline, each.difference, is_ahead, settled)


def _by_preference(material: Material, scored: list[Scored]) -> Iterator[Row]:
    meetings: dict[tuple[str, str], list[Row]] = defaultdict(list)
    items: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for answer, lead in scored:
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
        columns = _columns(_averaged(rows, "pair") if len(rows) > MOST_ROWS else rows)
        groups = {name: values for name, values in columns.items() if name != "score"}
        model = _too_few_people(items[sides]) or modelling.for_pairs(groups)
        if isinstance(settled := _settled(model, columns), str):
            yield {"system": sides[0], "other_system": sides[1], "doubt": settled}
        else:
            [mean] = settled.fit.fixed.values()
            yield _row(*sides, mean, mean.estimate >= 0, settled)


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


def _averaged(rows: list[Row], unit: str) -> list[Row]:
    by_unit = defaultdict(list)
    for row in rows:
        del row["rater"]
        by_unit[row[unit]].append(row)
    return [own[0] | {"score": fmean(row["score"] for row in own)} for own in by_unit.values()]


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


def _row(one: str, other: str, found: Estimate, is_ahead: bool, settled: Settled) -> Row:
    """The better system comes first."""
    sign = 1 if is_ahead else -1
    low, high = sorted((sign * found.low, sign * found.high))
    return {
        **dict(zip(("system", "other_system")[::sign], (one, other), strict=True)),
        "difference": sign * found.estimate,
        "low": low,
        "high": high,
        "df": found.df,
        "p": found.p,
        "formula": settled.model.formula,
    }
