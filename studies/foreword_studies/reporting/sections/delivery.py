"""Whether people got what their conditions promised."""

from collections.abc import Iterator

from foreword_studies.design.checking.findings import counted
from foreword_studies.reporting.evidence import Evidence, Row
from foreword_studies.reporting.parts import Block, Table, Text

SHORTFALLS = """
WITH {people}, given AS (
    SELECT id, document_id, if(choice = 'failed', 'unavailable', shortfall) AS kind
    FROM answers WHERE done AND choice != 'found'
)
SELECT coalesce(condition, conditions ->> 0) AS condition, count(*) AS answers,
    count(*) FILTER (kind = 'shortened') AS shortened,
    count(*) FILTER (kind = 'withheld') AS withheld, count(*) FILTER (kind = 'late') AS late,
    count(*) FILTER (kind = 'unavailable') AS unavailable, count(kind) AS short,
    count(DISTINCT participant_id) FILTER (kind IS NOT NULL) AS people
FROM with_condition(given) JOIN task_runs USING (document_id)
WHERE position IS NOT NULL AND participant_id IN (SELECT id FROM people)
GROUP BY 1 ORDER BY 1"""
COUNTS = ("answers", "shortened", "withheld", "late", "unavailable")
NOTABLE_SHARE = 0.01


def blocks(evidence: Evidence) -> Iterator[Block]:
    found = {row["condition"]: row for row in evidence.ask("shortfalls", SHORTFALLS)}
    if not any(row["short"] for row in found.values()):
        if found and not evidence.imported:
            said = "The log has no answer that was less than its condition promised."
            yield Text(said, queries=["shortfalls"])
        return
    names = evidence.in_order(found)
    yield Table(
        "Answers that were less than their condition promised",
        ("Condition", *map(str.capitalize, COUNTS), "Share", "People"),
        [
            [name, *(f"{found[name][k]:,}" for k in COUNTS), f"{_share(found[name]):.1%}",
             f"{found[name]['people']:,}"]
            for name in names
        ],
        ["shortfalls"],
        "A busy server shortens and withholds. Late: the person typed on without an answer. "
        "Unavailable: there was no model, worker or wizard. The view shortfalls has each moment.",
    )  # fmt: skip


def cautions(evidence: Evidence) -> Iterator[Block]:
    for row in evidence.ask("shortfalls", SHORTFALLS):
        if _share(row) >= NOTABLE_SHARE:
            said = (
                f"In {row['condition']}, {_share(row):.1%} of answers fell short, for "
                f"{counted(row['people'], 'participant')}. Its effect is that of less help than "
                "the study file describes."
            )
            yield Text(said, "caution", ["shortfalls"])


def _share(row: Row) -> float:
    return float(row["short"] / row["answers"])
