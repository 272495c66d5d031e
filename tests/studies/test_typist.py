import pytest

from foreword_models.policy.utility import Costs
from foreword_studies.simulation.typist import Tally, Typist, plain


@pytest.mark.parametrize(
    ("grey", "action", "text"),
    [
        ("the cats", "accept", "the cats"),
        ("the dog", "accept", "the"),
        ("the cat", "accept", "the"),
        ("th", "type", "t"),
        ("", "type", "t"),
    ],
)
def test_it_takes_only_what_is_right_and_ends_a_word(grey, action, text):
    key = Typist("the cats sat", Tally()).press(grey)
    assert (key.action, key.text) == (action, text)


def test_a_run_worked_out_by_hand():
    tally = Tally()
    typist = Typist("a big cat sat", tally)
    # "a" is too short to take, and " big dog" is left of a suggestion that has been read.
    keys = [typist.press(grey) for grey in ("a big dog", " big dog", " dog", "dog", "at sat")]
    assert [key.text for key in keys] == ["a", " big", " ", "c", "at sat"]
    assert typist.finished
    assert tally.keys_saved == 1 - 5 / 13
    assert tally.time_saved(Costs()) == 1 - (3 * 200 + 2 * 300 + 2 * 100 + 5 * 50) / (13 * 200)


def test_apostrophes_and_spaces_are_made_plain():
    assert plain("l’eau\u00a0:  oui\r") == "l'eau : oui"
