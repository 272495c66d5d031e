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


ANALYSES: tuple[Analysis, ...] = (
    # The quick ones come first.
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
    ),
)
