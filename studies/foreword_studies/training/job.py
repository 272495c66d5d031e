"""All that a run's child process needs. It lies in the work folder, so a run can be resumed."""

from msgspec import Struct

from foreword_studies.training.example import Example
from foreword_studies.training.fitting.recipe import Recipe
from foreword_studies.training.keys import Text

JOB = "job.json"
MODEL = "model"
"""The converted model's folder, in the work folder."""
LEARNED = "learned.json"
"""In a trained model's folder: the segments and passages that it was trained on, by their ids."""


class Edit(Struct, frozen=True):
    others: list[Example]
    """Texts to leave as they are."""
    trial: list[Example]
    """Places that call for the correction, and are not trained on."""


class Job(Struct, frozen=True):
    base: str
    in_use: str
    """Both are converted models' folders."""
    source_lang: str
    target_lang: str
    recipe: Recipe
    examples: list[Example]
    theirs: list[Text]
    general: list[Text]
    held_out: list[Example] = []
    """These are among the examples. The child takes them out, with their twins, which is slow."""
    by_document: bool = False
    edit: Edit | None = None
    """Then the examples are one correction, to be learned on top of the model in use."""
