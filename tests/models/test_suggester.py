"""What the real models suggest."""

import asyncio
import random

import pytest

from foreword_models.engines.scheduler import Scheduler
from foreword_models.policy.scoping import Manner
from foreword_models.prediction.model import Model
from foreword_models.prediction.request import Request
from foreword_models.prediction.suggester import Suggester
from foreword_models.words import inside_word
from tests.support.models import SMOLLM, T5
from tests.support.translating import in_float32

PROMISE = "The government has promised to open three new lines."


@pytest.fixture(scope="module")
def models(shelf):
    scheduler = Scheduler(2)
    loaded = {name: Model.load(shelf.folder(name), scheduler) for name in (T5, SMOLLM)}
    yield loaded
    scheduler.close()
    for model in loaded.values():
        model.engine.close()


@pytest.fixture
def suggest(models):
    """Takes one typist's texts, with | for the caret, and returns the answers to each."""

    async def run(texts, source, pair, scope, options):
        model = models[T5 if source else SMOLLM]
        languages = pair.split("-") if source else (None, None)
        suggester = Suggester(model, model.engine.card.prompt_for(*languages))
        found = []
        for text in texts:
            request = Request(source, *text.split("|"), scope, **options)
            found.append([answer async for answer in suggester.suggest(request)])
        suggester.stop()
        while suggester._lookahead._jobs:
            await asyncio.sleep(0.01)
        return found

    def each(*texts, source="", pair="en-fr", scope="word", **options):
        return asyncio.run(run(texts, source, pair, scope, options))

    return each


@pytest.mark.parametrize(
    ("source", "text", "expected"),
    [
        (PROMISE, "|", "Le"),
        (PROMISE, "Le |", "gouvernement"),
        (PROMISE, "Le gouvernement|", " a"),
        (PROMISE, "Le gouvernement s'est eng|", "agé"),
        (PROMISE, "Le gouvernement a promis d'|", "ouvrir"),
        ("Switch on your computer.", "Allumez votre o|", "rdinateur"),
        (PROMISE, "Le gouvernement a promis d'ouvrir trois nouvelles lignes.|", ""),
        (PROMISE, "Le gouvernement a promis d'ouvrir | nouvelles lignes.", "trois"),
        (PROMISE, "Le gouvernement a promis d'ouvrir tr|nouvelles lignes.", "ois "),
        (PROMISE, "Le gouv|ment a promis d'ouvrir trois lignes.", "erne"),
        (PROMISE, "Le gouvernement| a promis d'ouvrir trois nouvelles lignes.", ""),
        ("", "The president of the United |", "States"),
        ("", "Dear Sir or |", "Madam"),
        ("", "It was an unprece|", "dented"),
        ("", "She said, “Thank you very m|", "uch"),
        ("", "Mr Zbigniewski came in. Then Mr Zbig|", "niewski"),
        ("", "On the other | we have the cost.\nMore.", "hand"),
    ],
)
def test_the_next_word(suggest, source, text, expected):
    assert suggest(text, source=source)[0][-1].decision.text == expected


def test_the_text_that_follows_decides_between_completions(suggest, models, shelf, monkeypatch):
    with in_float32():
        exact = Model.load(shelf.folder(SMOLLM), models[SMOLLM].scheduler)
    monkeypatch.setitem(models, SMOLLM, exact)
    start = "The government has promised to open t|"
    [alone, *_], [plural], [singular] = suggest(
        start, f"{start} of the five lines.", f"{start} the public its files."
    )
    assert alone.decision.text == "he"
    assert (plural.decision.text, singular.decision.text) in [("wo", "o"), ("hree", "o")]


def test_an_ordinals_full_stop_does_not_end_a_translation(suggest):
    [answers] = suggest("Am 3.|", source="On 3 May she left.", pair="en-de")
    assert answers[-1].decision.text == " Mai"


@pytest.mark.parametrize(
    ("source", "text", "scope", "expected"),
    [
        ("The man from Łódź is old.", "|", "sentence", "Der Mann aus Łódź ist alt."),
        ("Austria is a small country.", "|", "sentence", "Österreich ist ein kleines Land."),
        ("Austria is a small country.", "Ö|", "word", "sterreich"),
    ],
)
def test_a_letter_that_the_model_lacks_does_not_end_the_text(
    suggest, source, text, scope, expected
):
    [answers] = suggest(text, source=source, pair="en-de", scope=scope)
    assert answers[-1].decision.text == expected


@pytest.mark.parametrize("text", ["Le |", "Le gouvernement |"])
def test_asking_lists_different_phrases(suggest, text):
    [answers] = suggest(text, source=PROMISE, scope="adaptive", asked=True)
    decision = answers[-1].decision
    phrases = [decision.text, *(text for text, _ in decision.alternatives)]
    assert decision.choice == "list"
    assert len({phrase.split()[0] for phrase in phrases}) == len(phrases) >= 3
    assert all(len(phrase.split()) > 2 for phrase in phrases)


@pytest.mark.parametrize(("scope", "alternatives"), [("sentence", 4), ("sentence", 0), ("word", 0)])
def test_asking_keeps_to_a_fixed_scope(suggest, scope, alternatives):
    terms = {"source": PROMISE, "scope": scope, "manner": Manner(alternatives=alternatives)}
    [answers] = suggest("Le |", asked=True, **terms)
    text = answers[-1].decision.text
    assert text.endswith("lignes.") if scope == "sentence" else text == "gouvernement"


def test_grey_text_that_is_being_typed_through_is_never_replaced(suggest):
    [answers] = suggest("Le g|", source=PROMISE, showing="rand chef", typing_on=True)
    assert {answer.decision.text for answer in answers} == {"rand chef"}


@pytest.mark.parametrize("source", ["", PROMISE, "設定を開く 😀 <extra_id_0>"])
@pytest.mark.parametrize("scope", ["adaptive", "phrase"])
def test_any_text_gets_a_well_formed_answer(suggest, source, scope):
    chance = random.Random(4)
    bits = [
        "le",
        " ",
        "  ",
        "\n",
        "'",
        "-",
        "é",
        "😀",
        "ね",
        "مر",
        "<|endoftext",
        "3.",
        "“",
        "\0",
        "\u00a0",
        "x" * 40,
    ]
    texts = [
        "|".join(
            "".join(chance.choices(bits, k=chance.randrange(n))).replace("|", "") for n in (6, 3)
        )
        for _ in range(15)
    ]
    for answers in suggest(*texts, source=source, scope=scope):
        assert [answer.done for answer in answers] == [False] * (len(answers) - 1) + [True]
        final = answers[-1].decision.text
        assert final.isprintable()
        assert "\ufffd" not in final
        for answer in answers:
            assert final.startswith(answer.decision.text)
            assert not inside_word(final, len(answer.decision.text))
