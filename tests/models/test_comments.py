"""The rule that a comment states."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword_models.learning.comments import read_comment
from foreword_models.learning.rules import Rule

MARKED, SOURCE = "la tumeur est bénigne", "The tumour is benign."


@pytest.mark.parametrize(
    ("comment", "rule"),
    [
        ("Here it is always masse.", ("tumeur", "masse")),
        ("here it\u2019s always « une masse »!", ("la tumeur", "une masse")),
        ("No, we always say 'l'excroissance'", ("la tumeur", "l'excroissance")),
        ("Ici c'est toujours masse", ("tumeur", "masse")),
        ("use anodine instead of bénigne", ("bénigne", "anodine")),
        ("anodine, not bénigne", ("bénigne", "anodine")),
        ("not bénigne but anodine", ("bénigne", "anodine")),
        ("never use bénigne, write anodine", ("bénigne", "anodine")),
        ("bénigne -> anodine", ("bénigne", "anodine")),
        ("tumour is always masse", ("tumour", "masse")),
        ("translate tumour as masse", ("tumour", "masse")),
        ('write "not so bad" for "never ever"', ("never ever", "not so bad")),
        ("always masse when the source has tumour", ("tumeur", "masse", "tumour")),
        ("If the source says “tumour”, never tumeur", ("tumeur", "", "tumour")),
        ("Never suggest this again", (MARKED,)),
    ],
)
def test_a_rule_is_read(comment, rule):
    reading = read_comment(comment, MARKED, SOURCE)
    assert (reading.rule, reading.is_standing) == (Rule(*rule), True)


@pytest.mark.parametrize(
    "comment",
    [
        *("", "always", "never mind", "It is always wrong", "always too long", "not sure"),
        *("The client prefers it.", "it always does this", "always the same mistake"),
        *("Is it always masse?", "it is not always masse", "always masse or grosseur"),
        *("always masse, except in titles", "should be plural", "use the glossary"),
        *("never suggest such long things", "always tumeur", "good, not great"),
        *("always masse when the source has a, and so on", "always " + "x" * 600),
    ],
)
def test_other_comments_state_none(comment):
    assert read_comment(comment, MARKED, SOURCE) is None


def test_here_and_once_are_told_from_always():
    assert read_comment("always masse here", MARKED)[1:] == (True, True)
    assert read_comment("it should be masse", MARKED)[1:] == (False, False)


def test_words_that_were_picked_count_whole():
    assert read_comment("always polype", "tumeur bénigne", whole=True).rule[0] == "tumeur bénigne"
    assert read_comment("always appareil", "L'ordinateur est").rule[0] == "ordinateur"
    assert read_comment("always USA", "United States of America").rule[0] == "United States"


PIECES = ["always", "never", "not", "here", "use", "tumeur", "masse", '"', ",", "->", "\0", "1"]


@given(st.lists(st.sampled_from(PIECES), max_size=6).map(" ".join))
def test_a_rule_has_no_words_but_the_persons_and_the_suggestions(comment):
    if reading := read_comment(comment, MARKED):
        assert reading.rule.wanted in comment
        assert reading.rule.unwanted in comment or reading.rule.unwanted in MARKED
