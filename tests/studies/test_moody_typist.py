from collections import Counter
from dataclasses import replace

import pytest

from foreword_models.policy.utility import Costs
from foreword_models.words import first_word
from foreword_studies.simulation.typist import Tally, Typist
from tests.support.moody_typist import Mood, MoodyTypist, Temperament

TEXT = "The council promised three new lines. Nobody believed it, and nothing was built. " * 20
MOODY = Temperament(
    Mood(2, 0.02, 0.1), Mood(0.5, 0.6, 0.3), Mood(3, dismisses=0.5), 10, 4, 0.3, 2, 8
)


def sometimes_right(place, showing):
    return showing or ("zebra", first_word(TEXT[place:]), "")[place % 3]


def typed(temperament, suggest, seed=0):
    kinds = Counter()
    person = MoodyTypist(temperament, Costs(), seed, lambda kind, *_: kinds.update([kind]))
    person.type_out(TEXT, 0, suggest)
    return person.time_saved, kinds


def test_without_a_temperament_it_is_the_plain_typist():
    typist, showing = Typist(TEXT, tally := Tally()), ""
    while not typist.finished:
        key = typist.press(grey := sometimes_right(typist.position, showing))
        showing = "" if key.leaves_grey_text else grey[len(key.text) :]
    saved, kinds = typed(Temperament(), sometimes_right)
    assert saved == pytest.approx(tally.time_saved(Costs()))
    assert kinds == {"type": tally.typed, "accept": tally.accepts}


@pytest.mark.parametrize("seed", range(3))
def test_silence_saves_nothing_whatever_the_mood(seed):
    saved, kinds = typed(MOODY, lambda *_: "", seed)
    assert saved == pytest.approx(0, abs=1e-9)
    assert set(kinds) == {"type", "delete", "pause"}


def test_wrong_suggestions_overload_it_and_it_dismisses_them():
    patient = typed(replace(MOODY, patience=1000), lambda *_: "zebra")
    saved, kinds = typed(MOODY, lambda *_: "zebra")
    assert saved < patient[0] < 0
    assert kinds["dismiss"] > patient[1]["dismiss"] == 0
