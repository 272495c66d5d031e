import pytest

from foreword_models.catalog.card import T5_PROMPTS
from foreword_models.prediction.alignment import align
from tests.benchmarks import tags as benchmark
from tests.benchmarks.texts import DATA, half
from tests.support.models import T5
from tests.support.translating import loaded

FRENCH, CAR = T5_PROMPTS["en-fr"], "She bought a red car."


@pytest.fixture(scope="module")
def engine(shelf):
    with loaded(shelf.folder(T5)) as model:
        yield model.engine


def rendering(engine, source, target, word, pair="en-fr"):
    start = source.index(word)
    span = align(engine, T5_PROMPTS[pair], source, target).target_of(start, start + len(word))
    return span and target[slice(*span)]


@pytest.mark.parametrize(
    ("pair", "source", "target", "word", "expected"),
    [
        ("en-fr", CAR, "Elle a acheté une voiture rouge.", "red", "rouge"),
        ("en-fr", CAR, "Elle a acheté une voiture rouge.", "car", "voiture"),
        ("en-fr", CAR, "Elle a acheté", "red", None),
        ("en-de", CAR, "Sie hat ein rotes Auto gekauft.", "car", "Auto"),
        # The tokenizer respells or does not know these characters.
        (
            "en-fr",
            "\ufb01ne… 猫  🙂 the red car",
            "bien… 猫\u00a0🙂 la voiture rouge",
            "red",
            "rouge",
        ),
    ],
)
def test_words_are_followed_when_their_order_changes(engine, pair, source, target, word, expected):
    assert rendering(engine, source, target, word, pair) == expected


def test_the_model_tells_a_finished_translation(engine):
    assert align(engine, FRENCH, "Table of contents", "Table des matières").finished
    assert not align(engine, FRENCH, "Table of contents", "Table des").finished


def test_without_a_model_spelling_and_position_decide():
    source, target = "In 2019 Anna sold seven tractors.", "Anna myi 2019 seitsemän traktoria."
    assert rendering(None, source, target, "Anna") == "Anna"
    assert rendering(None, source, target, "seven") == "seitsemän"
    assert rendering(None, source, target, "tractors") == "traktoria"


@pytest.mark.parametrize(("source", "target"), [("", "a"), ("a", ""), (" ", " "), ("a", "\u200b")])
def test_texts_without_words_have_no_links_to_speak_of(engine, source, target):
    alignment = align(engine, FRENCH, source, target)
    assert alignment.strengths.shape == (len(alignment.target), len(alignment.source))


@pytest.mark.skipif(not DATA.is_dir(), reason="shared/data is missing")
def test_the_error_rate_on_sentences_that_were_not_tuned_on(engine):
    sides = (benchmark.lines(f"alignment/enfr.{side}") for side in ("src-tgt", "gold"))
    pairs = half(list(zip(*sides, strict=True)), tuning=False)
    assert benchmark.error_rate(engine, pairs[::3]) < 0.1
