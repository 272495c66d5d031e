"""What is said of many systems, and of many rounds."""

from itertools import combinations

import duckdb

from foreword.store.schema import bring_up_to_date
from foreword_studies.rating.results.telling import verdicts
from foreword_studies.rating.results.telling.digest import QUERIES, Digest
from foreword_studies.rating.scheme import Scheme


def test_a_leader_is_not_ahead_of_all_if_one_comparison_could_not_be_tested():
    rows = [
        {"system": one, "other_system": other, "criterion": "Ease", "few": None, "sole": None}
        | ({"doubt": "Too few.", "holm_p": None} if other == "d" else {"doubt": None, "holm_p": 0})
        for one, other in ("ab", "ac", "ad", "bc", "bd", "cd")
    ]
    made = {"excluded_items": 0, "is_open": False}
    said, *_ = verdicts.answer(Digest({"differences": rows, "rounds": [made]}, Scheme("pairwise")))
    assert "clearly ahead of 2 of the 3 others, but not of d" in said.words


def told(*rows):
    plain = {"criterion": "Ease", "doubt": None, "few": None, "sole": None, "holm_p": 0}
    behind = {"difference": -0.4, "low": -0.6, "high": -0.2}
    sided = [plain | behind | {"system": a, "other_system": b} | more for a, b, more in rows]
    rounds = [{"excluded_items": 0, "is_open": False}]
    digest = Digest({"differences": sided, "rounds": rounds}, Scheme("pairwise"))
    return " ".join(each.words for each in verdicts.answer(digest))


def test_the_system_that_stands_first_may_be_the_worse():
    assert "a lost to b, with 30% of the votes" in told(("a", "b", {}))
    assert "d is clearly ahead of all 3" in told(*((*it, {}) for it in combinations("abcd", 2)))


def test_it_is_said_how_far_a_finding_from_few_sources_holds():
    said = told(("a", "b", {"few": "4 sources", "sole": "rater", "holm_p": 0.2, "own_p": 0.01}))
    for words in ("no clear difference", "only 4 sources", "single rater", "others: b over a"):
        assert words in said


def test_one_rounds_errors_do_not_crowd_out_anothers():
    with duckdb.connect() as db:
        bring_up_to_date(db)
        db.execute(
            """INSERT INTO mqm_categories (round_id, system, category, errors, penalty)
            SELECT if(n = 0, 'last', 'first'), n, 'Style', 1, 1 FROM range(6000) AS each(n)"""
        )
        assert db.execute(f"FROM ({QUERIES['errors']}) WHERE round_id = 'last'").fetchall()
