"""What the server sends to the process that asks the model."""

from msgspec import Struct

from foreword_studies.store.maps import ModelMap


class Sentence(Struct):
    blank: ModelMap
    """Its row, to be filled in."""
    prompt: str
    source: str
    text: str
    focus: tuple[int, int]


class Batch(Struct):
    folder: str
    sentences: list[Sentence]
