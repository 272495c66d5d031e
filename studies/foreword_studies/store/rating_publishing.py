"""The rating tables of a copy of a snapshot, made ready to be published.

What concerns somebody who did not agree is dropped. Raters and items get new numbers at random,
since the old ones tell in which order people came. Texts are left to the columns' decisions.
"""

from duckdb import DuckDBPyConnection

_RENUMBERING = """
CREATE TEMP TABLE kept_items AS
SELECT round_id, item,
    row_number() OVER (PARTITION BY round_id ORDER BY alias_of(round_id || item))::INTEGER AS number
FROM rating_items WHERE participant_id IS NULL OR participant_id IN (SELECT person FROM people);

CREATE TEMP TABLE kept_raters AS
SELECT round_id, rater,
    'R' || row_number() OVER (PARTITION BY round_id ORDER BY alias_of(round_id || rater)) AS alias
FROM raters WHERE participant_id IS NULL OR participant_id IN (SELECT person FROM people);

-- A lesson in fairness is private, and so are the judgements on either side of it.
CREATE TEMP TABLE kept_turns AS
SELECT own.round_id, rater, turn, alias, one.number AS one, other.number AS other
FROM judgements own JOIN kept_raters USING (round_id, rater)
JOIN kept_items one ON one.round_id = own.round_id AND one.item = own.item
LEFT JOIN kept_items other ON other.round_id = own.round_id AND other.item = other_item
WHERE purpose NOT IN ('before', 'after') AND (other_item IS NULL OR other.item IS NOT NULL);

CREATE OR REPLACE TABLE rating_marks AS
SELECT own.* REPLACE (alias AS rater, if(scheme ->> 'task' = 'importance', '', label) AS label)
FROM rating_marks own JOIN kept_turns USING (round_id, rater, turn)
JOIN rating_rounds ON id = round_id
ORDER BY round_id, alias, turn, mark;

CREATE OR REPLACE TABLE judgements AS
SELECT own.* REPLACE (alias AS rater, one AS item, other AS other_item)
FROM judgements own JOIN kept_turns USING (round_id, rater, turn) ORDER BY round_id, alias, turn;

CREATE OR REPLACE TABLE raters AS
SELECT own.* REPLACE (alias AS rater)
FROM raters own JOIN kept_raters USING (round_id, rater) ORDER BY round_id, alias;

CREATE OR REPLACE TABLE rating_items AS
SELECT own.* REPLACE (number AS item)
FROM rating_items own JOIN kept_items USING (round_id, item) ORDER BY round_id, number;

DROP TABLE kept_items; DROP TABLE kept_raters; DROP TABLE kept_turns"""
_START = "TIMESTAMP '2000-01-01'"
REWRITTEN = {
    ("rating_rounds", "scheme"): """json_merge_patch(scheme, '{"return_url": null}')""",
    ("raters", "excluded"): "if(excluded IS NULL, NULL, 'excluded')",
    ("rating_items", "family"): "if(family = '', '', alias_of('family ' || family))",
    ("rating_items", "author"): "alias_of('author ' || author)",
    ("judgements", "shown_at"): f"if(shown_at IS NULL, NULL, {_START})",
    ("judgements", "answered_at"): f"{_START} + (answered_at - coalesce(shown_at, answered_at))",
}
SOURCES = {"raters": "", "rating_items": "LEFT JOIN people ON person = own.participant_id"}
"""In place of the join that would drop every row that is no participant's."""


def renumber(db: DuckDBPyConnection) -> None:
    """Needs the table `people` and the macro `alias_of`."""
    db.execute(_RENUMBERING)
