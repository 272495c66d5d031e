"""The terms of the model's titles, each of which lasts only while some remark has it."""

from itertools import pairwise

from duckdb import DuckDBPyConnection

from foreword_models.words import WORD

LONGEST_TERM = 30


def terms_of(text: str) -> set[str]:
    """In a script without spaces, where each character stands as a word, they are pairs."""
    words = list(WORD.finditer(text.lower()))
    pairs = {one[0] + other[0] for one, other in pairwise(words) if one.end() == other.start()}
    return pairs | {w[0] for w in words if 2 < len(w[0]) <= LONGEST_TERM and not w[0].isdigit()}


def follow_rewording(db: DuckDBPyConnection, text: str, *key: object) -> None:
    """What a correction takes out may be a name. `key` is as for `forget_remark`."""
    [(remark,)] = db.execute("SELECT md5(?)[:16]", [" ".join(map(str, key))]).fetchall()
    keep_only_terms_of(db, remark, text)


def keep_only_terms_of(db: DuckDBPyConnection, remark: str, text: str) -> None:
    db.execute(
        "DELETE FROM code_terms WHERE remark = ? AND NOT list_contains(?::VARCHAR[], term)",
        [remark, list(terms_of(text))],
    )
