import asyncio
import threading

import pytest

from foreword_models.catalog.card import T5_PROMPTS
from foreword_models.engines.scheduler import Job
from foreword_models.prediction.reading.aids import ReadingAids
from tests.support.models import T5
from tests.support.tags import tagged
from tests.support.translating import loaded, spied

SOURCE = tagged("The <1>government</1> has promised {2} to act quickly, while wages remain low.")
FRENCH = tagged(
    "Le <1>gouvernement</1> a promis à {2} d'agir rapidement, tandis que les salaires restent bas."
)
GERMAN = "Die Regierung hat versprochen, schnell zu handeln, während die Löhne niedrig bleiben."


@pytest.fixture(scope="module")
def model(shelf):
    with loaded(shelf.folder(T5)) as model:
        yield model


@pytest.fixture(scope="module")
def aids(model):
    return {pair: ReadingAids(model, prompt) for pair, prompt in T5_PROMPTS.items()}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("Le <1>gouvernement</1> a promis", "The government has promised"),
        ("Les salaires", "wages"),
    ],
)
def test_source_words_are_covered_as_they_are_translated(aids, text, expected):
    spans = asyncio.run(aids["en-fr"].covered(SOURCE, tagged(text)))
    assert " ".join(SOURCE[start:end] for start, end in spans).endswith(expected)
    assert len(spans) <= len(text.split())


@pytest.mark.parametrize(
    ("pair", "text", "word", "expected"),
    [
        ("en-fr", "", "while", {"tandis que", "alors que"}),
        ("en-fr", FRENCH, "low", {"bas", "faibles"}),
        ("en-fr", "Le gouvern", "government", {"gouvernement"}),
        ("en-de", "", "quickly", {"schnell", "rasch"}),
    ],
)
def test_a_source_word_has_its_translations(aids, pair, text, word, expected):
    found = asyncio.run(aids[pair].translations(SOURCE, text, SOURCE.index(word) + 1))
    assert SOURCE[found.start : found.end] == word
    assert expected <= {option for option, _ in found.options}
    probabilities = [probability for _, probability in found.options]
    assert probabilities == sorted(probabilities, reverse=True)


@pytest.mark.parametrize(
    ("pair", "text", "word", "best"),
    [("en-fr", FRENCH, "restent", "demeurent"), ("en-de", GERMAN, "niedrig", "gering")],
)
def test_a_target_word_has_alternatives_that_fit(aids, pair, text, word, best):
    found = asyncio.run(aids[pair].alternatives(SOURCE, text, text.index(word)))
    options = [option for option, _ in found.options]
    assert (text[found.start : found.end], options[0]) == (word, best)
    assert not {word, "weiterhin", "ne"} & set(options)


def test_a_set_phrase_is_given_whole(aids):
    source = "The government has promised to implement the reforms."
    found = asyncio.run(aids["en-fr"].translations(source, "", source.index("implement")))
    assert found.options[0][0] == "mettre en œuvre"


def test_an_elided_word_stays(aids):
    found = asyncio.run(aids["en-fr"].alternatives(SOURCE, FRENCH, FRENCH.index("agir")))
    assert FRENCH[found.start : found.end] == "agir"


def test_there_is_nothing_to_say_without_a_word_or_past_the_models_limit(aids):
    french = aids["en-fr"]
    assert asyncio.run(french.translations("a , b", "", 2)) is None
    assert asyncio.run(french.alternatives(SOURCE, "", 7)) is None
    assert asyncio.run(french.covered("word " * 1000, "mot")) == []


def test_an_answer_is_remembered(aids, model):
    first = asyncio.run(aids["en-fr"].translations(SOURCE, FRENCH, SOURCE.index("wages")))
    with spied(model.engine, "decode") as decoded, spied(model.engine, "attention") as aligned:
        again = asyncio.run(aids["en-fr"].translations(SOURCE, FRENCH, SOURCE.index("wages") + 2))
    assert (again, decoded, aligned) == (first, [], [])


def test_a_typist_goes_first_and_a_cancelled_question_costs_nothing(aids, model):
    async def run(calls):
        busy, seen = threading.Event(), []
        model.scheduler.submit(Job(lambda _: busy.wait(10), live=True))
        tasks = [asyncio.create_task(aids["en-fr"].covered(SOURCE, text)) for text in ("Un", "Ce")]
        await asyncio.sleep(0)
        model.scheduler.submit(Job(lambda _: seen.append(len(calls)), live=True))
        tasks[0].cancel()
        await asyncio.sleep(0.01)
        busy.set()
        await tasks[1]
        return seen, len(calls)

    with spied(model.engine, "attention") as calls:
        assert asyncio.run(run(calls)) == ([0], 1)
