"""Everyday text, on which a trained model must stay as good as it was. A model wrote it.

Line by line, the languages' files are translations of each other.
"""

from pathlib import Path

from foreword.errors import BadInputError
from foreword.formats.encoding import decode
from foreword_models.catalog.language_tags import variety
from foreword_studies.simulation.typist import plain
from foreword_studies.training.keys import Text

OWN_FOLDER = "general-text"
"""In the data folder, for other languages. A source language there is read in place of this one."""
FEWEST_LINES, MOST_LINES, LONGEST_LINE = 20, 200, 300
_HERE = Path(__file__).parent


def general_text(source_lang: str, target_lang: str, data: Path) -> list[Text]:
    """Where the target language has no file, each `text` is empty: see `sampling.py`."""
    if not source_lang:
        return [Text("", line) for line in _lines(_HERE / "writing.txt")]
    source, target = (f"{variety(tag).language}.txt" for tag in (source_lang, target_lang))
    folder = data / OWN_FOLDER if (data / OWN_FOLDER / source).is_file() else _HERE
    lines = _lines(folder / source, source_lang)
    if len(lines) < FEWEST_LINES:
        raise BadInputError(
            "A trained model is also tried on general text, and Foreword has none in this source "
            f"language. Put {FEWEST_LINES} or more everyday sentences, "
            f"one to a line, in {OWN_FOLDER}/{source} in the data folder."
        )
    targets = _lines(folder / target, target_lang) or [""] * len(lines)
    if len(targets) != len(lines):
        raise BadInputError(
            f"In {OWN_FOLDER}, {source} has {len(lines):,} lines and {target} has "
            f"{len(targets):,}. Make each line the translation of the other file's."
        )
    pairs = zip(lines[:MOST_LINES], targets, strict=False)
    return [Text(line[:LONGEST_LINE], text[:LONGEST_LINE]) for line, text in pairs]


def _lines(path: Path, language: str | None = None) -> list[str]:
    text = decode(path.read_bytes(), language).text if path.is_file() else ""
    return [line for line in map(plain, text.replace("\ufeff", "").splitlines()) if line]
