"""Each rating round: how it was run, what it found, and how far its raters agreed."""

from collections.abc import Iterator

from foreword_studies.design.checking.findings import counted, series
from foreword_studies.rating.results.telling import tables, units, verdicts
from foreword_studies.rating.results.telling.digest import Digest, cited, digests
from foreword_studies.reporting.charts.plots import Easel
from foreword_studies.reporting.evidence import Evidence
from foreword_studies.reporting.parts import Block, Heading, Text

TASKS = {
    "scales": "placed each text on a scale for {}",
    "pairwise": "chose the better of two texts for {}",
    "categories": "chose a category for each item’s {}",
    "mqm": "marked each translation’s errors with MQM categories and severities",
    "facts": "checked each text fact by fact",
    "importance": "marked the source words that justify a word of the translation",
}


def rounds_of(evidence: Evidence) -> list[Digest]:
    """A study without any lists none of these queries."""
    if not evidence.has_rounds:
        return []
    return digests(lambda name, query: evidence.ask(cited(name)[0], query))


def summary(rounds: list[Digest]) -> Iterator[Block]:
    for digest in rounds:
        for said in verdicts.answer(digest):
            if said.style == "claim":
                yield said._replace(
                    words=f"Rated in “{digest.round['title']}”. {said.words}", style=""
                )


def blocks(rounds: list[Digest], easel: Easel) -> Iterator[Block]:
    for digest in rounds:
        yield Heading(digest.round["title"])
        if not digest.raters.get("answers"):
            yield Text("No rating counts yet.", queries=cited("raters"))
            continue
        if simulated := digest.round["simulated_items"]:
            yield Text(f"Of its texts, simulated people wrote {simulated:,}.", "caution")
        yield Text(" ".join(_method(digest)), "copy", cited("rounds", "raters"))
        yield from verdicts.answer(digest)
        yield from verdicts.trust(digest)
        yield from tables.systems(digest, easel)
        yield from tables.agreement(digest)


def _method(digest: Digest) -> Iterator[str]:
    scheme, raters, made = digest.scheme, digest.raters, digest.round
    task = TASKS[scheme.task].format(series(each.name for each in scheme.criteria))
    yield (
        f"{counted(raters['raters'], 'rater')} {task}, giving "
        f"{counted(raters['answers'], 'judgement')} in a round of {counted(made['items'], 'item')}."
    )
    if raters["is_imported"]:
        yield "The ratings were uploaded, so Foreword does not know how they were collected."
    else:
        yield "They were not told which system made a text, and met the texts in shuffled order."
        more = f", and up to {scheme.max_raters} while they differed"
        yield (
            f"Each item was to get {counted(scheme.min_raters, 'rater')}"
            f"{more * (scheme.max_raters > scheme.min_raters)}."
        )
        if (made["guidelines"] or 0) > 1:
            yield f"The guidelines went through {made['guidelines']} versions."
    if raters["tested"]:
        yield (
            f"Of {raters['tested']:,} who took a qualification test with a pass mark of "
            f"{units.percent(scheme.pass_mark)}, {raters['failed']:,} failed."
        )
    if raters["excluded"]:
        yield f"Left out by the experimenter: {counted(raters['excluded'], 'rater')}."
    if raters["seconds"] is not None:
        yield f"The median rater took {units.fixed(raters['seconds'], 1)} s for a judgement."
