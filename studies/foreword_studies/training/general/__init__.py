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
"""In the data folder, for source languages that have no file here."""
FEWEST_LINES, MOST_LINES, LONGEST_LINE = 20, 60, 300
_HERE = Path(__file__).parent


def general_text(source_lang: str, target_lang: str, data: Path) -> list[Text]:
    """Where the target language has no file, each `text` is empty: see `sampling.py`."""
    if not source_lang:
        return [Text("", line) for line in _lines(_HERE / "writing.txt")]
    source, target = (f"{variety(tag).language}.txt" for tag in (source_lang, target_lang))
    shipped = {path.name for path in _HERE.glob("??.txt")}
    if {source, target} <= shipped:
        pairs = zip(_lines(_HERE / source), _lines(_HERE / target), strict=True)
        return [Text(*pair) for pair in pairs]
    path = (_HERE if source in shipped else data / OWN_FOLDER) / source
    lines = _lines(path, source_lang) if path.is_file() else []
    if len(lines) < FEWEST_LINES:
        raise BadInputError(
            "A trained model is also tried on general text, and Foreword has none in this source "
            f"language. Put {FEWEST_LINES} or more everyday sentences of up to {LONGEST_LINE} "
            f"characters, one to a line, in {OWN_FOLDER}/{source} in the data folder."
        )
    return [Text(line, "") for line in lines[:MOST_LINES]]


def _lines(path: Path, language: str | None = None) -> list[str]:
    lines = map(plain, decode(path.read_bytes(), language).text.replace("\ufeff", "").splitlines())
    return [line for line in lines if 0 < len(line) <= LONGEST_LINE]
