"""Every analysis of a round. Each is imported only in the child process that runs it."""

from typing import NamedTuple

from foreword_studies.rating.scheme import Task


class Analysis(NamedTuple):
    module: str
    """Under `foreword_studies.rating`. Its `analyse(material: Material) -> Rows` is pure."""
    tables: tuple[str, ...]
    """Those that it alone fills. Each has a `round_id`, which is put in for it."""
    tasks: tuple[Task, ...] | None = None
    """The rounds that it is for, if not all."""
    reads: tuple[str, ...] = ()
    """Further stored tables with a `round_id`, for `Material.records`."""
    version: int = 1
    """Raise it when the same answers would give other rows."""
    is_slow: bool = False
    """The study report does not wait for it, and so cannot read its tables."""


ANALYSES: tuple[Analysis, ...] = (
    # The quick ones come first.
    Analysis("results.agreement", ("round_agreement", "rater_reliability")),
    Analysis(
        "results.scores",
        ("judgement_scores", "item_scores", "system_scores", "mqm_categories"),
    ),
    Analysis("results.strengths", ("item_strengths", "system_strengths"), ("pairwise",)),
    Analysis(
        "results.labels",
        ("item_labels", "item_votes", "label_methods", "rater_confusions", "rater_abilities"),
        ("scales", "categories", "pairwise", "facts", "mqm"),
    ),
    Analysis("results.differences", ("system_differences",)),
    Analysis(
        "fairness.analysis",
        ("fairness_gaps", "fairness_summary"),
        ("scales", "categories"),
        ("labelled_texts", "fairness_notices"),
    ),
    Analysis(
        "importance.analysis",
        ("importance_items", "importance_words", "importance_alignment"),
        ("importance",),
        ("model_reliance",),
    ),
    Analysis(
        "viewpoints.analysis",
        ("viewpoint_maps", "viewpoint_items", "viewpoint_raters", "viewpoints", "shortlists"),
        ("pairwise",),
        is_slow=True,
    ),
)
