"""Each outcome's model, and the comparisons that it supports."""

from dataclasses import dataclass, field
from typing import Any

from foreword_studies.design.checking.findings import series
from foreword_studies.reporting.choosing import NoModel, choose_model
from foreword_studies.reporting.evidence import Evidence, Row
from foreword_studies.reporting.fitting import Settled, settle
from foreword_studies.reporting.observations import Observed, known_outcomes, observe, translates
from foreword_studies.reporting.outcomes import default_primary
from foreword_studies.reporting.wording import ALPHA
from foreword_studies.statistics.errors import CannotFitError
from foreword_studies.statistics.inference import Estimate, holm

ALL_PAIRS_UP_TO = 4
"""With more conditions, each is compared with the first."""
COVARIATES = ("segment", "task", "log_length", "position", "version")
SPOKEN = {"log_length": "length", "position": "order"}


@dataclass
class Comparison:
    level: str
    baseline: str
    difference: Estimate
    corrected_p: float = 1

    @property
    def stands_out(self) -> bool:
        return self.corrected_p < ALPHA


@dataclass
class Finding:
    observed: Observed
    rows: list[Row]
    """Those that have the outcome."""
    conditions: list[str]
    settled: Settled | None = None
    doubt: str | None = None
    """Why nothing is claimed."""
    comparisons: list[Comparison] = field(default_factory=list)

    @property
    def people(self) -> int:
        return len({row["participant"] for row in self.rows})

    @property
    def varies(self) -> bool:
        return len({row[self.observed.column] for row in self.rows}) > 1

    @property
    def caution(self) -> str | None:
        if not (self.settled and (hidden := self.settled.model.confounded)):
            return None
        names = series(SPOKEN.get(name, name) for name in hidden)
        return f"The condition is confounded with {names}: a difference may come from either."


@dataclass
class Analysis:
    primary: Finding
    exploratory: list[Finding]

    @property
    def fitted(self) -> list[tuple[Finding, Settled]]:
        return [(each, each.settled) for each in (self.primary, *self.exploratory) if each.settled]


def analyse(evidence: Evidence) -> Analysis:
    outcomes, declared = known_outcomes(evidence), evidence.first.study.analysis
    name = declared.primary or default_primary(translates(evidence), evidence.switches)
    primary = _find(evidence, observe(evidence, outcomes.pop(name)))
    skipped = {"time"} if evidence.switches else {"words"} if translates(evidence) else set()
    explored = [o for o in outcomes.values() if o.role == "explored" and o.name not in skipped]
    found = (_find(evidence, observe(evidence, outcome)) for outcome in explored)
    exploratory = [each for each in found if len(each.conditions) > 1 and each.varies]
    for family in (primary.comparisons, [c for each in exploratory for c in each.comparisons]):
        corrected = holm([each.difference.p for each in family]) if family else []
        for comparison, p in zip(family, corrected, strict=True):
            comparison.corrected_p = p
    return Analysis(primary, exploratory)


def _find(evidence: Evidence, observed: Observed) -> Finding:
    column = observed.column
    rows = [
        row
        for row in observed.rows
        if row[column] is not None and row.get("log_length", 0) is not None
    ]
    finding = Finding(observed, rows, evidence.in_order(row["condition"] for row in rows))
    names = ["participant", "condition", column]
    names += [name for name in COVARIATES if all(row.get(name) is not None for row in rows)]
    columns: dict[str, list[Any]] = {name: [row[name] for row in rows] for name in names}
    model = choose_model(columns, f"log({column})" if observed.outcome.is_logged else column)
    if isinstance(model, NoModel):
        finding.doubt = model.reason
    elif not finding.varies:
        finding.doubt = "It is the same throughout."
    else:
        try:
            finding.settled = settle(model, columns, {"condition": finding.conditions[0]})
            finding.doubt = finding.settled.doubt
        except CannotFitError as error:
            finding.doubt = f"No model fits. {error}"
    if finding.settled and not finding.doubt:
        finding.comparisons = _compared(evidence, finding.settled, finding.conditions)
    return finding


def _compared(evidence: Evidence, settled: Settled, conditions: list[str]) -> list[Comparison]:
    has_baseline = evidence.first.study.analysis.baseline in conditions
    is_all = len(conditions) <= ALL_PAIRS_UP_TO and not has_baseline
    found = [
        Comparison(each.level, each.baseline, each.difference)
        for each in settled.fit.contrasts("condition")
        if is_all or each.baseline == conditions[0]
    ]
    return sorted(found, key=lambda c: (conditions.index(c.baseline), conditions.index(c.level)))
