"""The tables that the Results tab offers as CSV, each with its items' own names."""

from typing import NamedTuple, get_args

from foreword.store.database import literal
from foreword_models.aggregation.methods import Method
from foreword_studies.rating.scheme import Task

VOTED: tuple[Task, ...] = ("scales", "categories", "pairwise", "facts")
SCORED: tuple[Task, ...] = ("scales", "facts", "mqm")
_UNIT = """named AS (
    SELECT items.name AS task, other.name AS other_task, own.*
    FROM {} own JOIN rating_items items USING (round_id, item)
    LEFT JOIN rating_items other ON other.round_id = own.round_id AND other.item = other_item
    WHERE own.round_id = $round
)"""


class Download(NamedTuple):
    title: str
    query: str
    tasks: tuple[Task, ...] = get_args(Task)

    def sql(self, round_id: str, method: Method) -> str:
        return self.query.replace("$method", literal(method)).replace("$round", literal(round_id))


def _whole(table: str, order: str, by_item: bool = False) -> str:
    columns, source = f"{table}.* EXCLUDE (round_id)", table
    if by_item:
        columns = f"name AS task, system, {columns}"
        source += " JOIN rating_items USING (round_id, item)"
    return f"SELECT {columns} FROM {source} WHERE round_id = $round ORDER BY {order}"


DOWNLOADS = {
    "labels": Download(
        "Each item’s label, by the chosen method",
        f"""WITH {_UNIT.format("item_labels")}
        SELECT task, label, share, ties IS NOT NULL AS tied, correct, criterion, other_task, fact,
            method
        FROM named WHERE method = $method ORDER BY criterion, item, other_item, fact""",
        VOTED,
    ),
    "votes": Download(
        "Each item’s votes, as soft labels",
        f"""WITH {_UNIT.format("item_votes")}
        SELECT task, unnest(labels) AS label, unnest(counts) AS votes,
            unnest(counts) / named.votes AS share, entropy, margin, criterion, other_task, fact
        FROM named ORDER BY criterion, item, other_item, fact, label""",
        VOTED,
    ),
    "items": Download("Each item’s score", _whole("item_scores", "criterion, item", True), SCORED),
    "strengths": Download(
        "Each item’s strength",
        _whole("item_strengths", "criterion, strength DESC", True),
        ("pairwise",),
    ),
    "systems": Download("Means by system", _whole("system_scores", "ALL"), SCORED),
    "differences": Download(
        "Differences between systems", _whole("system_differences", "ALL"), (*VOTED, "mqm")
    ),
    "errors": Download("Errors by category", _whole("mqm_categories", "ALL"), ("mqm",)),
    "agreement": Download("Agreement", _whole("round_agreement", "ALL"), (*VOTED, "mqm")),
    "raters": Download(
        "Raters’ reliability",
        """SELECT * EXCLUDE (round_id)
        FROM rater_reliability LEFT JOIN rater_abilities USING (round_id, rater)
        WHERE round_id = $round ORDER BY rater, criterion""",
    ),
    "confusions": Download("Raters’ confusions", _whole("rater_confusions", "ALL"), VOTED),
    "ratings": Download("Every rating that counts", _whole("ratings", "rater, turn, criterion")),
}
