"""The ConSiDERS checklist (Elangovan et al. 2024)."""

from collections.abc import Iterator

from foreword_studies.reporting.checklist.points import QUERY, Point, by_pillar, summary
from foreword_studies.reporting.evidence import Evidence
from foreword_studies.reporting.parts import Block, Table, Text

COLUMNS = ("Point", "Status", "Evidence, and remedy")


def blocks(evidence: Evidence) -> Iterator[Block]:
    points = [Point(**row) for row in evidence.ask("considers", QUERY)]
    if not points:
        yield Text("There is no study file and no rating round to check.")
        return
    yield Text(
        f"{summary(points)} They follow the six pillars of Elangovan et al. (2024), and are filled "
        "in from the latest study file, all rating rounds and the models' probes, which the plan "
        "page runs. The thresholds are Foreword's own.",
        queries=["considers"],
    )
    for pillar, own in by_pillar(points).items():
        rows = [
            [
                it.statement,
                it.status.capitalize().replace(" met", "\u00a0met"),
                it.evidence + f"\n→ {it.remedy}" * bool(it.remedy),
            ]
            for it in own
        ]
        yield Table(pillar, COLUMNS, rows, ["considers"], worded=len(COLUMNS))
