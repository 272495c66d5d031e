"""What is said of many systems, and of many rounds."""

import duckdb

from foreword.store.schema import bring_up_to_date
from foreword_studies.rating.results.telling import verdicts
from foreword_studies.rating.results.telling.digest import QUERIES, Digest
from foreword_studies.rating.scheme import Scheme


def test_a_leader_is_not_ahead_of_all_if_one_comparison_could_not_be_tested():
    rows = [
        {"system": one, "other_system": other, "criterion": "Ease", "formula": None}
        | ({"doubt": "Too few.", "holm_p": None} if other == "d" else {"doubt": None, "holm_p": 0})
        for one, other in ("ab", "ac", "ad", "bc", "bd", "cd")
    ]
    made = {"excluded_items": 0, "is_open": False}
    said, *_ = verdicts.answer(Digest({"differences": rows, "rounds": [made]}, Scheme("pairwise")))
    assert "clearly ahead of 2 of the 3 others, but not of d" in said.words


def test_one_rounds_errors_do_not_crowd_out_anothers():
    with duckdb.connect() as db:
        bring_up_to_date(db)
        db.execute(
            """INSERT INTO mqm_categories (round_id, system, category, errors, penalty)
            SELECT if(n = 0, 'last', 'first'), n, 'Style', 1, 1 FROM range(6000) AS each(n)"""
        )
        assert db.execute(f"FROM ({QUERIES['errors']}) WHERE round_id = 'last'").fetchall()
