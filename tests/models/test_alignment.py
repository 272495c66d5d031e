import pytest

from foreword_models.catalog.card import T5_PROMPTS, Card
from foreword_models.engines.loading import load_engine
from foreword_models.prediction.alignment import align
from tests.support.models import T5


@pytest.fixture(scope="module")
def engine(shelf):
    engine = load_engine(shelf.folder(T5), Card.read(shelf.folder(T5)))
    yield engine
    engine.close()


def rendering(engine, source, target, word):
    start = source.index(word)
    span = align(engine, T5_PROMPTS["en-fr"], source, target).target_of(start, start + len(word))
    return span and target[slice(*span)]


def test_words_are_followed_when_their_order_changes(engine):
    assert engine.card.aligns
    source, target = "She bought a red car.", "Elle a acheté une voiture rouge."
    assert rendering(engine, source, target, "red") == "rouge"
    assert rendering(engine, source, target, "car") == "voiture"
