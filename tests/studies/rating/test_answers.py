"""Answers against their schemes, and what screens are made of."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword.errors import BadInputError
from foreword_models.revision.changes import PIECE
from foreword_studies.rating.judging.changes import changes
from foreword_studies.rating.judging.checking import checked
from foreword_studies.rating.judging.screens import differences, screen_of, spelled_out
from foreword_studies.rating.scheme import NO_ERROR, Criterion, Mark, Scheme
from foreword_studies.store.rating_tables import Item

ITEM = Item("r", 1, "one", "😀 Un chat", source="😀 猫だ قِطَّة", facts=("It is a cat", "It is black"))
CRITERIA = (Criterion("sense", options=("bad", "good")), Criterion("style", options=("a", "b")))


@pytest.mark.parametrize(
    ("task", "marks", "cause"),
    [
        ("scales", [("sense", "1")], "“style” has no answer"),
        ("scales", [("sense", "3"), ("style", "1")], "“3” is not an answer.*1, 2"),
        ("scales", [("sense", "1"), ("sense", "2")], "answered twice"),
        ("scales", [("sense", "1"), ("sense", "1")], "same mark twice"),
        ("scales", [("beauty", "1")], "“beauty” is not a criterion"),
        ("scales", [("sense", "1", "text", 0, 1)], "no `side`"),
        ("categories", [("sense", "1")], "bad, good"),
        ("pairwise", [("sense", "good")], "first, second, tie"),
        ("facts", [("1", "supported")], "fact “2” has no answer"),
        ("facts", [("3", "supported")], "“3” is not a fact"),
        ("mqm", [], "Mark an error"),
        ("mqm", [(NO_ERROR, NO_ERROR), ("sense", "major", "text", 0, 1)], "stands alone"),
        ("mqm", [("beauty", "major", "text", 0, 1)], "not a category"),
        ("mqm", [("sense", "awful", "text", 0, 1)], "not a severity"),
        ("mqm", [("sense", "major")], "needs its `side`"),
        ("mqm", [("sense", "major", "text", 5, 10)], "has 9 code points"),
        ("mqm", [("sense", "major", "source", 2, 2)], "is empty"),
        ("mqm", [("sense", "major", "source", -1, 2)], "outside the source"),
        ("mqm", [("sense", "major", "text", 0, n) for n in range(501)], "500"),
        ("importance", [("word", "猫", "source", 3, 4)], "not a word of the source"),
        ("importance", [("word", "猫だ", "source", 2, 4)], "not a word of the source"),
        ("importance", [("word", "Un", "text", 2, 4)], "not a word of the source"),
    ],
)
def test_an_answer_that_does_not_fit_is_refused_with_its_cause(task, marks, cause):
    with pytest.raises(BadInputError, match=cause):
        checked(Scheme(task, CRITERIA), ITEM, [Mark(*mark) for mark in marks])


@pytest.mark.parametrize(
    ("task", "marks", "words"),
    [
        ("scales", [("sense", "2"), ("style", "1")], ["sense: good", "style: a"]),
        ("categories", [("sense", "bad"), ("style", "b")], ["sense: bad", "style: b"]),
        (
            "pairwise",
            [("sense", "second"), ("style", "tie")],
            ["sense: Text 2", "style: Neither is better"],
        ),
        (
            "facts",
            [("1", "supported"), ("2", "missing")],
            ["It is a cat: The text says so", "It is black: The text does not say"],
        ),
        ("mqm", [(NO_ERROR, NO_ERROR)], ["No errors"]),
        (
            "mqm",
            [("sense", "major", "text", 2, 9), ("style", "minor", "text", 5, 9)],
            ["“Un chat”: sense, major", "“chat”: style, minor"],
        ),
        (
            "importance",
            [("word", "猫", "source", 2, 3), ("word", "قِطَّة", "source", 5, 11)],
            ["“猫”", "“قِطَّة”"],
        ),
        ("importance", [], ["No word does"]),
    ],
)
def test_an_answer_that_fits_gets_one_order_and_can_be_put_in_words(task, marks, words):
    scheme, marks = Scheme(task, CRITERIA), tuple(Mark(*mark) for mark in marks)
    assert checked(scheme, ITEM, marks[::-1]) == marks
    assert spelled_out(scheme, screen_of(scheme, ITEM), marks) == words


TEXTS = st.lists(st.sampled_from(["a", "bc", " ", " ", "猫", "😀", ","]), max_size=12).map("".join)


@given(TEXTS, TEXTS)
def test_differences_favour_no_side_and_leave_the_same_words_on_both(first, second):
    def unmarked(text, spans):
        pieces = PIECE.finditer(text)
        return [it[0] for it in pieces if not any(a <= it.start() < b for a, b in spans)]

    ones, others = differences(first, second)
    assert differences(second, first) == (others, ones)
    assert unmarked(first, ones) == unmarked(second, others)


def test_only_what_differs_is_marked():
    assert differences("😀 the red cat", "😀 the cat!") == ([(6, 9)], [(9, 10)])


def test_changed_guidelines_show_their_changed_lines_alone():
    assert changes("Read.\n\nBe kind.\n\nStop.", "Read.\nBe very kind.\nStop.\nRest.") == [
        ([("Be kind.", False)], [("Be ", False), ("very", True), (" kind.", False)]),
        ([], [("Rest.", True)]),
    ]
