"""Agreement, with no server."""

import random

import pytest

from foreword_models.aggregation import alpha
from foreword_studies.coding.agreement import units
from foreword_studies.coding.agreement.comparing import compare
from foreword_studies.coding.agreement.units import Code, Given, Mark, Place, Sheet, Work


def sheet(id, codings, remarks=(), coders="ab", length_ms=None):
    marks = [Mark(coder, 10) for coder in coders]
    return Sheet(id, "p", length_ms and 0, length_ms, marks, list(remarks), codings)


def answer(id):
    return Place(id, None, None)


def figures(work, unit="remark"):
    rows = compare(work)["coding_agreement"]
    return {row.get("code") or row["about"]: row for row in rows if row["unit"] == unit}


def test_krippendorffs_binary_example():
    """From `Computing Krippendorff's Alpha-Reliability` (2011): 1 - 19 * 4 / (14 * 6)."""
    given = {"a": "0100000010", "b": "1110010000"}
    codings = [
        Given(str(n), None, None, coder, "x")
        for coder, row in given.items()
        for n, mark in enumerate(row)
        if mark == "1"
    ]
    work = Work([sheet("s", codings, map(answer, "0123456789"))], [Code("x", None, 0)])
    found = figures(work)["x"]
    assert found["alpha"] == pytest.approx(1 - 19 * 4 / (14 * 6))
    assert (found["units"], found["coded"], found["disputed"]) == (10, 5, 4)


def test_planted_agreement_is_recovered_and_merging_beats_the_majority():
    draw, share, slips = random.Random(1), 0.3, {"a": 0.02, "b": 0.25, "c": 0.25, "d": 0.25}
    truth = {str(n): draw.random() < share for n in range(2500)}
    codings = [
        Given(id, None, None, coder, "x")
        for id, is_so in truth.items()
        for coder, slip in slips.items()
        if is_so != (draw.random() < slip)
    ]
    tables = compare(Work([sheet("s", codings, map(answer, truth), "abcd")], [Code("x", None, 0)]))
    [found] = [row for row in tables["coding_agreement"] if row["about"] == "code"]
    pairs = [(one, other) for a, one in slips.items() for b, other in slips.items() if a < b]
    observed = sum(one + other - 2 * one * other for one, other in pairs) / len(pairs)
    given = sum(share + slip - 2 * share * slip for slip in slips.values()) / len(slips)
    expected = 1 - observed / (2 * given * (1 - given))
    assert found["alpha_low"] < expected < found["alpha_high"] < found["alpha_low"] + 0.07

    def mistakes(applies):
        chosen = {row["remark"] for row in tables["merged_codings"] if applies(row)}
        return sum(is_so != (id in chosen) for id, is_so in truth.items())

    by_majority = mistakes(lambda row: len(row["given_by"]) > 2)
    assert mistakes(lambda row: row["applies"]) < 0.7 * by_majority


def test_a_stretch_codes_the_slices_that_it_overlaps_and_remarks_whose_middle_it_covers():
    remarks = [Place("in", 9000, 17_000), Place("out", 19_000, 23_000)]
    it = sheet("s", [Given(None, 12_000, 20_000, "a", "x")], remarks, length_ms=35_000)
    assert [bool(unit.codes["a"]) for unit in units.slices(it)] == [False, True, False, False]
    assert [bool(unit.codes["a"]) for unit in units.remarks(it)] == [True, False]


def test_subthemes_differ_while_their_theme_agrees():
    codes = [Code("theme", None, 0), Code("one", "theme", 0), Code("two", "theme", 0)]
    codings = [Given("0", None, None, "a", "one"), Given("0", None, None, "b", "two")]
    found = figures(Work([sheet("s", codings, map(answer, "012"))], codes))
    assert [found[name]["disputed"] for name in ("theme", "themes", "one", "codes")] == [0, 0, 1, 1]


def test_a_code_that_came_after_a_coder_was_done_is_no_disagreement():
    it = sheet("s", [Given("0", None, None, "b", "new")], map(answer, "01"))
    it.done[1].at_us = 30
    found = figures(Work([it], [Code("new", None, 20)]))
    assert "new" not in found
    assert found["codes"]["disputed"] == 0


def test_an_interval_takes_neighbouring_slices_together():
    draw = random.Random(2)
    codings = [
        Given(None, 60_000 * minute, 60_000 * (minute + 1), coder, "x")
        for minute in range(30)
        for coder in "ab"
        if draw.random() < 0.5
    ]
    work = Work([sheet("s", codings, length_ms=30 * 60_000)], [Code("x", None, 0)])
    found = figures(work, "slice")["x"]
    assert found["alpha_high"] - found["alpha_low"] > 0.5  # 180 independent units give 0.3.


def test_drawing_alike_minutes_together_gives_the_same_figures(monkeypatch):
    draw = random.Random(3)
    codings = [
        Given(None, began, began + draw.randrange(90_000), coder, "x")
        for began in range(0, 150 * 60_000, 200_000)
        for coder in "ab"
    ]
    work = Work([sheet("s", codings, length_ms=150 * 60_000)], [Code("x", None, 0)])
    quick = figures(work, "slice")["x"]
    monkeypatch.setattr(alpha, "MANY_ITEMS", 10**6)
    plain = figures(work, "slice")["x"]
    assert quick["alpha"] == pytest.approx(plain["alpha"])
    assert quick == pytest.approx(plain, abs=0.02)
