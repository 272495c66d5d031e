"""The rows that tell of a round as a whole. None names a rater, or quotes a text."""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from foreword_studies.rating.results.criteria import SUPPORTED
from foreword_studies.rating.scheme import Scheme

Row = dict[str, Any]
SHOWN_SYSTEMS = 50
QUERIES = {
    "rounds": """
SELECT id AS round_id, title, scheme, is_open,
    (SELECT count(*) FROM rating_items WHERE round_id = rounds.id AND role = 'rating') AS items,
    (SELECT count(*) FROM rating_items JOIN participants ON participants.id = participant_id
        WHERE round_id = rounds.id AND role = 'rating' AND simulated) AS simulated_items,
    (SELECT count(*) FROM rating_items JOIN participants ON participants.id = participant_id
        WHERE round_id = rounds.id AND role = 'rating' AND excluded IS NOT NULL) AS excluded_items,
    (SELECT max(version) FROM rating_guidelines WHERE round_id = rounds.id) AS guidelines
FROM rating_rounds AS rounds ORDER BY created_at, id""",
    "raters": """
SELECT round_id, count(*) FILTER (counted > 0) AS raters, coalesce(sum(counted), 0) AS answers,
    count(*) FILTER (status = 'failed') AS failed, count(excluded) AS excluded,
    count(qualification) AS tested, bool_or(status = 'imported') AS is_imported,
    median(seconds) FILTER (counted > 0) AS seconds,
    sum(known) FILTER (counted > 0) AS known,
    weighted_avg(accuracy, if(counted > 0, known, NULL)) AS accuracy,
    sum(repeats) FILTER (counted > 0) AS repeats,
    weighted_avg(self_agreement, if(counted > 0, repeats, NULL)) AS self_agreement
FROM raters LEFT JOIN rater_reliability USING (round_id, rater) GROUP BY ALL ORDER BY ALL""",
    "agreement": """
FROM round_agreement ORDER BY round_id, criterion, NOT is_main, basis DESC, level""",
    "scores": f"""
FROM system_scores
QUALIFY row_number() OVER (PARTITION BY round_id, criterion ORDER BY items DESC, system)
    <= {SHOWN_SYSTEMS}
ORDER BY round_id, criterion, score DESC, system""",
    "strengths": f"""
FROM system_strengths
QUALIFY row_number() OVER (PARTITION BY round_id, criterion ORDER BY strength DESC, system)
    <= {SHOWN_SYSTEMS}
ORDER BY round_id, criterion, league, strength DESC, system""",
    "differences": "FROM system_differences ORDER BY round_id, criterion, system, other_system",
    "errors": f"""
SELECT round_id, system, split_part(category, '/', 1) AS kind, sum(penalty) AS penalty
FROM mqm_categories GROUP BY round_id, system, kind
QUALIFY row_number() OVER (PARTITION BY round_id ORDER BY sum(penalty) DESC, system, kind)
    <= {100 * SHOWN_SYSTEMS}
ORDER BY round_id, sum(penalty) DESC, system, kind""",
}


class Digest(NamedTuple):
    rows: dict[str, list[Row]]
    """By the name of their query."""
    scheme: Scheme

    @property
    def round(self) -> Row:
        return self.rows["rounds"][0]

    @property
    def raters(self) -> Row:
        """Empty before anybody has joined."""
        return next(iter(self.rows["raters"]), {})

    def by_criterion(self, name: str) -> dict[str, list[Row]]:
        """In the scheme's order."""
        named = [each.name for each in self.scheme.criteria] or [SUPPORTED]
        found: dict[str, list[Row]] = {criterion: [] for criterion in named}
        for row in self.rows[name]:
            found.setdefault(row["criterion"], []).append(row)
        return {criterion: rows for criterion, rows in found.items() if rows}


def digests(ask: Callable[[str, str], list[Row]]) -> list[Digest]:
    """`ask` answers a query, given its name too."""
    answers = {name: ask(name, query) for name, query in QUERIES.items()}
    return [
        Digest(
            {
                name: [row for row in rows if row["round_id"] == each["round_id"]]
                for name, rows in answers.items()
            },
            msgspec.json.decode(each["scheme"], type=Scheme),
        )
        for each in answers["rounds"]
    ]


def cited(*names: str) -> list[str]:
    """As the report lists these queries."""
    return [f"rating-{name}" for name in names]
