"""What the parts of the Results tab show. Each first brings its own tables up to date."""

from collections import Counter
from typing import Any, NamedTuple

from foreword.errors import NotFoundError
from foreword.store.writer import Writer
from foreword_models.aggregation.methods import Method
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.rating.results.analyses import ANALYSES
from foreword_studies.rating.results.analysing import bring_up_to_date
from foreword_studies.rating.results.criteria import FACTS, PENALTY
from foreword_studies.rating.results.telling import tables, units, verdicts
from foreword_studies.rating.results.telling.digest import Row
from foreword_studies.rating.scheme import Scheme
from foreword_studies.reporting.charts.plots import Easel
from foreword_studies.store import results
from foreword_studies.store.rating_tables import Round

TABLES = [table for each in ANALYSES if each.module.startswith("results.") for table in each.tables]
METHOD_NAMES: dict[Method, str] = {
    "majority": "Majority vote",
    "soft": "Soft vote",
    "weighted": "Weighted vote",
    "dawid-skene": "Dawid-Skene",
    "glad": "GLAD",
    "plantnet": "Pl@ntNet",
}
NO_ROUND = "There is no such round."
CONFUSED_LABELS, TALLIED_LABELS = 8, 12


class Shown(NamedTuple):
    """As much of a round as its heading needs, without its answers, which may be very many."""

    fieldwork: Fieldwork
    round: Round
    is_uploaded: bool

    @property
    def scheme(self) -> Scheme:
        return self.round.scheme

    @property
    def path(self) -> str:
        return f"/studies/{self.fieldwork.id}/rounds/{self.round.id}"

    @property
    def criteria(self) -> list[str]:
        fixed = {"mqm": [PENALTY], "facts": [FACTS], "importance": [""]}
        return fixed.get(self.scheme.task) or [each.name for each in self.scheme.criteria]

    def named(self, criterion: str, label: str) -> str:
        """A scale's point with its words, and a pair's sides as the page numbers them."""
        if self.scheme.task == "pairwise":
            return {"first": "Text 1", "second": "Text 2"}.get(label, "Neither")
        if self.scheme.task == "mqm":
            return f"Penalty {float(label):g}"
        options = next((it.options for it in self.scheme.criteria if it.name == criterion), ())
        words = {str(n): each for n, each in enumerate(options, 1) if each != str(n)}
        return (
            f"{label}: {words[label]}" if self.scheme.task == "scales" and label in words else label
        )


async def answer(shown: Shown) -> dict[str, Any]:
    writer = await _current(shown)
    if (digest := await writer.read(results.digest, shown.round.id)) is None:
        raise NotFoundError(NO_ROUND)
    return {
        "digest": digest,
        "verdicts": [*verdicts.answer(digest), *verdicts.trust(digest)],
        "systems": list(tables.systems(digest, Easel(""))),
        "agreement": list(tables.agreement(digest)),
        "problems": await writer.read(results.problems, shown.round.id),
    }


async def details(
    shown: Shown, criterion: str, method: Method, first_item: int, first_rater: int
) -> dict[str, Any]:
    writer, id = await _current(shown), shown.round.id
    raters = await writer.read(results.raters, id, criterion, first_rater)
    methods = {row["method"]: row for row in await writer.read(results.methods, id, criterion)}
    strongest = await writer.read(results.strongest, id, criterion)
    items = await writer.read(results.ambiguous, id, criterion, method, first_item)
    return {
        "criterion": criterion,
        "method": method,
        "method_names": METHOD_NAMES,
        "methods": [methods[name] for name in METHOD_NAMES if name in methods],
        "items": [row | {"tally": _tally(row)} for row in items],
        "raters": [row | {"matrix": _matrix(row["confusions"] or [])} for row in raters],
        "strongest": strongest,
        "has_systems": await writer.read(results.has_systems, id),
        "first_item": first_item,
        "first_rater": first_rater,
        "a_page": {"first_item": results.ITEMS_A_PAGE, "first_rater": results.RATERS_A_PAGE},
        "tables": tables,
        "units": units,
    }


async def _current(shown: Shown) -> Writer:
    services = shown.fieldwork.services
    await bring_up_to_date(services, TABLES, shown.round.id)
    return services.writer


def _tally(item: Row) -> list[tuple[str, int]]:
    """The commonest labels, which on a scale stand in its order."""
    tally = list(zip(item["labels"], item["counts"], strict=True))[:TALLIED_LABELS]
    return tally if item["spread"] is None else sorted(tally, key=lambda each: float(each[0]))


def _matrix(confusions: list[tuple[str, str, float]]) -> Row:
    """Of the labels that come up most."""
    seen = Counter(label for each in confusions for label in each[:2])
    labels = sorted((each for each, _ in seen.most_common(CONFUSED_LABELS)), key=_naturally)
    shares = {(truth, label): share for truth, label, share in confusions}
    met = {truth for truth, _ in shares}
    rows = {it: [shares.get((it, label), 0) for label in labels] for it in labels if it in met}
    return {"labels": labels, "rows": rows, "is_cut": len(seen) > len(labels)}


def _naturally(label: str) -> tuple[int, str]:
    return len(label) if label.isdigit() else 0, label
