"""Proposed rules, the order to translate in, and a rule's examples."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword.errors import BadInputError
from foreword_models.learning.rules import Rule
from foreword_studies.training.example import Example
from foreword_studies.training.gathering.gathered import Correction
from foreword_studies.training.teaching.ordering import order
from foreword_studies.training.teaching.proposing import propose
from foreword_studies.training.teaching.rule_examples import Material, Sentence, edit_for
from tests.support.models import T5, installed_models


def changes(count, source="The river bank.", words="bank", way="draft", weight=1, y="la rive"):
    return [
        Correction(way, "la banque", y, words, source, "", "", source + y, n, weight)
        for n in range(count)
    ]


def kept(count, source="The river bank."):
    return [Example("text", source, "", "Voici la banque.")] * count


def proposed(corrections, examples=(), languages=("en", "fr")):
    return [(it.rule, it.changed, it.chances) for it in propose(corrections, examples, *languages)]


def test_a_habit_is_proposed_with_its_source_word_and_its_count():
    examples = kept(1) + kept(9, "The lender.")
    assert proposed(changes(5), examples) == [(Rule("banque", "rive", "bank"), 5, 6)]
    assert proposed(changes(3, words="")) == [(Rule("banque", "rive"), 3, 3)]
    assert proposed(changes(3, words="", way="flag", y="")) == [(Rule("la banque"), 3, 3)]


@pytest.mark.parametrize(
    "corrections",
    [
        changes(2),
        changes(1) * 5,
        changes(5, weight=0.1),
        changes(5, way="rule"),
        changes(5, y=""),
        changes(4) + changes(4, y="la berge"),
    ],
    ids=["twice", "in one place", "careless", "from a rule", "deleted", "undecided"],
)
def test_less_than_a_habit_is_not(corrections):
    assert proposed(corrections) == []


@given(st.integers(0, 30), st.integers(0, 30))
def test_nothing_is_proposed_where_the_words_were_as_often_kept(changed, more):
    assert proposed(changes(changed), kept(changed + more)) == []


def test_typing_past_a_word_again_and_again_is_a_habit_too():
    passed = [
        Example("preference", "", f"In {n} we", " employ it", " utilize it") for n in range(3)
    ]
    assert proposed([], passed, ("", "en")) == [(Rule("utilize", "employ"), 3, 3)]
    assert proposed([], [*passed, Example("text", "", "", "Utilize it.")], ("", "en")) == []


SOURCES = [
    "Zebras gallop.",
    "Tighten the flange gasket.",
    "Tighten the flange gasket.",
    "Inspect each flange gasket.",
    "Flange gaskets corrode.",
    "Calibrate the manometer.",
    "Calibrate another manometer.",
    "12.",
]


def places(known=(), doubts=None):
    return [choice.place for choice in order(SOURCES, known, "en", 10, doubts)]


def test_the_typical_comes_first_and_nothing_comes_twice():
    first, second, *rest = places()
    assert "gasket" in SOURCES[first]
    assert {5, 6} & {second, rest[0]}, "The third sentence about gaskets adds less."
    assert sorted([first, second, *rest]) == [0, 1, 3, 4, 5, 6]
    assert rest[-1] == 0


def test_what_is_confirmed_or_sure_falls_back():
    known = ["Tighten the flange gasket.", "A flange gasket leaks."]
    assert 1 not in places(known)
    assert places(known)[0] in (5, 6)
    assert places(doubts=lambda asked: [0.5 if n == 6 else 0.01 for n in asked])[0] == 6


def test_the_model_reads_only_a_shortlist():
    chance, asked = random.Random(0), []
    words = ["".join(chance.choices("bcdfgklmp", k=6)) for _ in range(300)]
    sources = [" ".join(chance.sample(words, 5)) for _ in range(1000)]
    found = order(sources, [], "en", 10, lambda places: asked.extend(places) or [1] * len(places))
    assert (len(found), len(asked)) == (10, 30)


def edit(rule, sources=(), text=""):
    sentences = [Sentence("a", each, "", False) for each in sources] or [
        Sentence("a", "", text, False)
    ]
    languages = ("en", "fr") if sources else ("", "")
    return edit_for(Material(rule, languages, str(installed_models(T5).folder(T5)), sentences))


@pytest.mark.parametrize(
    "rule", [Rule("ordinateur", "appareil", "computer"), Rule("computer", "appareil")]
)
def test_one_sentence_with_the_word_is_enough_to_train_a_rule_in(rule):
    others = ["I bought the bicycle.", "She repairs the engine.", "We sold the furniture."]
    made = edit(rule, ["The computer is new.", *others])
    assert len(made.taught) > 1
    assert all("computer" in it.source and it.chosen.endswith("appareil") for it in made.taught)
    assert all(it.rejected.endswith("ordinateur") for it in made.taught)
    assert made.trial
    assert not {it.source for it in made.trial} & {it.source for it in made.taught}
    assert sorted(it.source for it in made.drafted) == others
    assert not made.written, "The gate must not type the model's own drafts as the person's."


def test_in_writing_the_examples_are_where_either_word_stands():
    made = edit(
        Rule("utilize", "use"), text="We use it. Utilize that.\nNothing here.\nThey use it."
    )
    taught = [(it.before, it.chosen, it.rejected) for it in made.taught]
    assert taught == [("We", " use", " utilize"), ("They", " use", " utilize")]
    assert [(it.before, it.chosen) for it in made.trial] == [("We use it.", " Use")]
    assert [it.chosen for it in made.written] == ["Nothing here."]
    for too_little in ("Nothing here.", "We use it.", "We use it.\nWe utilize that."):
        with pytest.raises(BadInputError, match="one to teach and one to try"):
            edit(Rule("utilize", "use"), text=too_little)


def test_a_rule_draws_only_on_the_documents_that_it_uses_and_is_tried_on_confirmed_text():
    sentences = [
        Sentence("job", "The computer is new.", "", False),
        Sentence("done", "I bought the bicycle.", "J'ai acquis le vélo.", True),
        Sentence("unused", "Too long. " * 40, "", False),
    ]
    rule, folder = Rule("ordinateur", "appareil", "computer"), installed_models(T5).folder(T5)
    made = edit_for(Material(rule, ("en", "fr"), str(folder), sentences))
    assert ([it.chosen for it in made.written], made.drafted) == (["J'ai acquis le vélo."], [])
    assert made.documents == ["done", "job"]
