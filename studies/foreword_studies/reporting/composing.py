"""From the evidence to the report's page."""

from collections.abc import Iterator
from importlib.metadata import version

from jinja2 import Environment, FileSystemLoader

from foreword.clock import real_now
from foreword_frontend import TEMPLATES
from foreword_studies.design.checking.findings import counted
from foreword_studies.reporting.charts.plots import Easel
from foreword_studies.reporting.comparing import Analysis, analyse
from foreword_studies.reporting.evidence import Evidence
from foreword_studies.reporting.parts import Block, Section, Text
from foreword_studies.reporting.sections import (
    answers,
    coding,
    considers,
    delivery,
    effects,
    measures,
    methods,
    people,
    ratings,
    sources,
)


def compose(evidence: Evidence, is_whole: bool) -> str:
    """A whole file, or else only the article, for the study's own page."""
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    return templates.get_template(
        f"studies/results/{'file' if is_whole else 'article'}.html"
    ).render(
        sections=list(_sections(evidence)),
        evidence=evidence,
        made_at=real_now(),
        software=version("foreword"),
        is_whole=is_whole,
    )


def _sections(evidence: Evidence) -> Iterator[Section]:
    rounds, easel = ratings.rounds_of(evidence), Easel("Rehearsal" * evidence.is_rehearsal)
    rated = Section(
        "ratings", "Ratings", list(ratings.blocks(rounds, easel)) or [Text("None yet.")]
    )
    if not evidence.has_design:
        yield rated
        yield _checklist(evidence)
        yield Section("sources", "Repeating it", list(sources.queries(evidence)))
        return
    analysis = analyse(evidence)
    yield Section("summary", "Summary", [*_summary(evidence, analysis), *ratings.summary(rounds)])
    yield Section(
        "participants", "Participants", [*people.blocks(evidence), *delivery.blocks(evidence)]
    )
    if evidence.people:
        yield Section("primary", "Primary outcome", list(effects.primary(analysis.primary, easel)))
        explored = list(effects.exploratory(analysis.exploratory, easel))
        yield Section("exploratory", "Exploratory outcomes", explored)
        yield Section("measures", "Measures by condition", list(measures.blocks(evidence)))
        yield Section("questionnaires", "Questionnaires", list(answers.blocks(evidence)))
        if evidence.has_codes:
            yield Section("themes", "What people said", list(coding.blocks(evidence)))
    if rounds:
        yield rated
    if evidence.people:
        yield Section("methods", "Methods", list(methods.blocks(evidence, analysis)))
    yield _checklist(evidence)
    yield Section("sources", "Repeating it", list(sources.blocks(evidence, analysis)))


def _checklist(evidence: Evidence) -> Section:
    return Section("considers", "ConSiDERS checklist", list(considers.blocks(evidence)))


def _summary(evidence: Evidence, analysis: Analysis) -> Iterator[Block]:
    yield from effects.verdict(analysis.primary)
    if evidence.imported:
        yield Text(
            "Imported logs record no design. Unless their conditions were assigned "
            "at random, a difference between them need not be their effect.",
            "caution",
        )
    yield from delivery.cautions(evidence)
    planned = evidence.study.participants or 0
    if 0 < evidence.people < planned and not evidence.is_rehearsal:
        yield Text(
            f"It analyses {evidence.people:,} of the planned {planned:,} people. To stop as soon "
            "as a difference shows makes false alarms far more likely than 5 in 100.",
            "caution",
        )
    if pairs := [each for found in analysis.exploratory for each in found.comparisons]:
        clear = sum(each.stands_out for each in pairs)
        titles = "; ".join(
            found.observed.outcome.title
            for found in analysis.exploratory
            if any(each.stands_out for each in found.comparisons)
        )
        passed = f"{clear or 'none'} passed the correction{': ' * bool(clear)}{titles}"
        yield Text(f"Of {counted(len(pairs), 'exploratory comparison')}, {passed}.")
