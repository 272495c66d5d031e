"""A released migration is never edited: add the next one. Views need none."""

import re
from pathlib import Path


def _texts(folder: str) -> list[str]:
    return [path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob(f"{folder}/*"))]


MIGRATIONS = _texts("migrations")
VIEWS = "\n".join(_texts("views"))
HIDDEN_TABLES = ("coder_keys", "recruits", "study_files", "rater_keys")
SHOWN_TABLES = [
    table
    for table in re.findall(r"CREATE TABLE (\w+)", "".join(MIGRATIONS))
    if table not in HIDDEN_TABLES
]
DERIVED_TABLES = (
    "derivations",
    "measured_texts",
    "text_sentences",
    "text_words",
    "suggested_names",
    "translation_pairs",
)
