"""The primary outcome and the exploratory ones: what differs, by how much, and how surely."""

import math
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean, geometric_mean

from markupsafe import Markup

from foreword_studies.design.checking.findings import counted
from foreword_studies.reporting.charts.plots import Easel, Span, strip
from foreword_studies.reporting.comparing import Comparison, Finding
from foreword_studies.reporting.fitting import Settled
from foreword_studies.reporting.parts import Block, Figure, Table, Text
from foreword_studies.reporting.sections.diagnostics import diagnostics
from foreword_studies.reporting.wording import (
    effect,
    in_readers_units,
    number,
    p_is,
    probability,
    titled,
    unit_of_effect,
)
from foreword_studies.statistics.inference import Estimate

STRIP_REACH = 3
ABOUT_D = "d is the difference in standard deviations of one observation, random effects included."
PEOPLE_CAPTION = (
    "A small dot is one person's mean, and a line joins a person's conditions. The large dot and "
    "its bar are the model's mean and its 95% interval, where there is a model to rely on."
)


def verdict(finding: Finding) -> Iterator[Text]:
    outcome, queries = finding.observed.outcome, [finding.observed.query]
    if finding.doubt:
        yield Text(f"{outcome.title}: nothing is claimed. {finding.doubt}", "caution")
    for each in finding.comparisons:
        size, interval = effect(outcome, *_span(each.difference))
        way = "higher" if each.difference.estimate > 0 else "lower"
        found = (
            f"was {size.lstrip('+−')} {way} with {each.level} than with {each.baseline} ("
            if each.stands_out
            else f"did not differ clearly for {each.level} against {each.baseline} ({size}, "
        )
        said = f"{outcome.title} {found}95% CI {interval}, {p_is(each.corrected_p)})."
        yield Text(said, "claim", queries)
    if len(finding.comparisons) > 1:
        yield Text("Each p is corrected for these comparisons by Holm's method. Intervals are not.")
    if not all(each.stands_out for each in finding.comparisons):
        yield Text("An unclear difference may still be real: its interval shows how large.")
    if finding.comparisons and finding.caution:
        yield Text(finding.caution, "caution")


def primary(finding: Finding, easel: Easel) -> Iterator[Block]:
    observed, outcome = finding.observed, finding.observed.outcome
    queries = [observed.query]
    size = counted(len(finding.rows), observed.unit)
    said = f"{outcome.title}: {size} by {counted(finding.people, 'participant')}."
    if missing := len(observed.rows) - len(finding.rows):
        is_segment = observed.unit == "segment"
        why = "were untouched, joined or split, or met two conditions" if is_segment else "lack it"
        said += f" Left out are {missing:,} that {why}."
    yield Text(said, queries=queries)
    if finding.doubt:
        yield Text(f"Nothing is claimed. {finding.doubt}", "caution")
    if not finding.rows:
        return
    charts = [people_chart(finding, easel), *_effects_chart(finding, easel)]
    logged = " Means are geometric, on a logarithmic axis." * outcome.is_logged
    yield Figure(f"{outcome.title}, by condition. {PEOPLE_CAPTION}{logged}", charts, queries)
    if finding.settled and not finding.doubt:
        yield from _estimates(finding, finding.settled)
        yield from diagnostics(finding.settled, easel, queries)


def exploratory(findings: list[Finding], easel: Easel) -> Iterator[Block]:
    pairs = [(finding, each) for finding in findings for each in finding.comparisons]
    queries = list(dict.fromkeys(each.observed.query for each in findings))
    if pairs:
        yield Text(
            "These were not named beforehand: they suggest what to test next, and confirm nothing. "
            f"Each p is corrected for all {counted(len(pairs), 'comparison')} by Holm's method. "
            "The intervals are not, so about one in twenty will miss zero by chance."
        )
    for sides in dict.fromkeys((each.level, each.baseline) for _, each in pairs):
        own = [(f, each) for f, each in pairs if (each.level, each.baseline) == sides]
        yield Table(
            "Exploratory: {} against {}".format(*sides),
            (
                "Outcome",
                "People",
                "Difference",
                "95% CI",
                "d",
                f"d within ±{STRIP_REACH}",
                "p",
                "Holm p",
            ),
            [_explored_row(finding, each) for finding, each in own],
            queries,
            f"{ABOUT_D} Bold: Holm p < .05.",
        )
    notes: dict[str, list[str]] = defaultdict(list)
    for each in findings:
        if note := (f"nothing is claimed. {each.doubt}" if each.doubt else each.caution):
            notes[note].append(each.observed.outcome.title)
    for note, titles in notes.items():
        yield Text(f"{'; '.join(titles)}: {note[0].lower()}{note[1:]}", "caution")
    if charts := [people_chart(each, easel) for each in findings]:
        yield Figure(f"Exploratory outcomes, by condition. {PEOPLE_CAPTION}", charts, queries)
    else:
        yield Text("No other outcome is known in two conditions, so none is compared.")


def people_chart(finding: Finding, easel: Easel) -> Markup:
    outcome = finding.observed.outcome
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in finding.rows:
        values[row["participant"]][row["condition"]].append(row[finding.observed.column])
    mean = geometric_mean if outcome.is_logged else fmean
    people = [{name: mean(each) for name, each in own.items()} for own in values.values()]
    means = _means(finding)
    return easel.people(titled(outcome), finding.conditions, people, means, outcome.is_logged)


def _span(estimate: Estimate) -> Span:
    return Span(estimate.estimate, estimate.low, estimate.high)


def _means(finding: Finding) -> dict[str, Span]:
    if finding.doubt or not finding.settled:
        return {}
    means = {name: _span(each) for name, each in finding.settled.fit.means("condition").items()}
    if finding.observed.outcome.is_logged:
        return {name: Span(*map(math.exp, span)) for name, span in means.items()}
    return means


def _effects_chart(finding: Finding, easel: Easel) -> Iterator[Markup]:
    outcome = finding.observed.outcome
    if effects := [
        (_sides(each), Span(*(in_readers_units(outcome, x) for x in _span(each.difference))))
        for each in finding.comparisons
    ]:
        axis = ", ".join(filter(None, ("Difference", unit_of_effect(outcome).strip())))
        yield easel.effects("Differences, with 95% intervals", axis, effects)


def _sides(comparison: Comparison) -> str:
    return f"{comparison.level} against {comparison.baseline}"


def _explored_row(finding: Finding, each: Comparison) -> list[str]:
    assert finding.settled
    outcome, span = finding.observed.outcome, _span(each.difference)
    standard = Span(*(x / finding.settled.fit.total_sd for x in span))
    corrected = probability(each.corrected_p)
    return [
        outcome.title,
        f"{finding.people:,}",
        *effect(outcome, *span),
        number(standard.middle, True, 1),
        strip(standard, STRIP_REACH),
        probability(each.difference.p),
        Markup("<strong>{}</strong>").format(corrected) if each.stands_out else corrected,
    ]


def _estimates(finding: Finding, settled: Settled) -> Iterator[Block]:
    outcome, fit, queries = finding.observed.outcome, settled.fit, [finding.observed.query]
    rows = []
    for each in finding.comparisons:
        found = each.difference
        sizes = [*effect(outcome, *_span(found)), number(found.estimate / fit.total_sd, True, 1)]
        test = [number(found.t, like=1), number(found.df, like=10), probability(found.p)]
        rows.append([_sides(each), *sizes, *test, probability(each.corrected_p)])
    test_of_all = fit.tests["condition"]
    yield Table(
        f"{outcome.title}: comparisons",
        ("Comparison", "Difference", "95% CI", "d", "t", "df", "p", "Holm p"),
        rows,
        queries,
        f"Condition as a whole: F({test_of_all.df}, {test_of_all.denominator_df:.1f}) = "
        f"{test_of_all.f:.2f}, {p_is(test_of_all.p)}. {ABOUT_D} Intervals are not corrected.",
    )
    means = _means(finding)
    rows = [
        [name, number(mean), f"{number(low, like=mean)} to {number(high, like=mean)}"]
        for name in finding.conditions
        for mean, low, high in [means[name]]
    ]
    caption = f"{titled(outcome)}: the model's {'geometric ' * outcome.is_logged}means"
    yield Table(caption, ("Condition", "Mean", "95% CI"), rows, queries)
