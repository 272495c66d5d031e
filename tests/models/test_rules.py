"""Checking any suggestion against a person's rules."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword_models.learning.rules import Rule, Rules
from foreword_models.learning.tied_rules import Rulebook
from foreword_models.tags import tag_character

RULES = Rules(
    [
        Rule("utilize", "use"),
        Rule("in order to", "to"),
        Rule("Smith", "Dr Smith"),
        Rule("iphone", "iPhone"),
        Rule("synergy"),
        Rule("ordinateur", "machine"),
        Rule("\u2014"),
    ]
)
BOLD = tag_character("open", 1)


@pytest.mark.parametrize(
    ("before", "suggestion", "applied"),
    [
        ("We", " utilize it in  order to win", " use it to win"),
        ("Stop. ", "Utilize it", "Use it"),
        ("", "utilizes", "utilizes"),
        ("We uti", "lize it", None),
        ("We utilize", " it", " it"),
        ("in order", " to", None),
        ("Ask", " Smith and Dr Smith", " Dr Smith and Dr Smith"),
        ("", "Iphone or iPhone", "iPhone or iPhone"),
        ("", f"SYN{BOLD}ERGY", None),
        ("Voici l", "\u2019ordinateur", "\u2019machine"),
        ("Well", "\u2014yes", None),
    ],
)
def test_a_suggestion_is_kept_rewritten_or_refused(before, suggestion, applied):
    assert RULES.applied(suggestion, before) == applied
    assert RULES.allows(suggestion, before) == (applied == suggestion)


@given(st.lists(st.sampled_from(["in", "order", "to", "utilize", "Dr", "Smith", "synergy", "."])))
def test_what_comes_out_has_nothing_unwanted(words):
    applied = RULES.applied(" ".join(words))
    assert applied is None or "synergy" not in words
    assert not any(text in (applied or "") for text in ("in order to", "utilize"))


def test_a_tied_rule_holds_where_the_source_has_its_words_and_comes_first():
    book = Rulebook(
        [Rule("banque", "berge", "river bank"), Rule("banque", "rive", "river"), Rule("banque")]
    )
    sources = ["Rivers flood.", "On the river banks.", "A driver at the bank.", ""]
    applied = [book.within(source, "en").applied("la banque") for source in sources]
    assert applied == ["la rive", "la berge", None, None]
